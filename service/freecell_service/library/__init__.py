"""The library's functions that search, in the caller's own thread. `freecell_service` exports them."""

from freecell_service.library.answers import Answer, Check, Hint, Proof, Rating
from freecell_service.library.certificates import prove, verify
from freecell_service.library.questions import hint, rate, solve
from freecell_service.library.tables import decide_deals
from freecell_service.solver import Verdict

__all__ = [
    "Answer",
    "Check",
    "Hint",
    "Proof",
    "Rating",
    "Verdict",
    "decide_deals",
    "hint",
    "prove",
    "rate",
    "solve",
    "verify",
]
