"""The library's functions that search, in the caller's own thread. `freecell_service` exports them.

It may import `game`, `solver`, `analysis`, `proof` and the settings.
"""

from freecell_service.analysis import (
    Analysis,
    Hint,
    LosingMove,
    MoveReview,
    MoveVerdict,
    Pick,
    Rating,
    Review,
)
from freecell_service.library.answers import Answer, Check, Proof
from freecell_service.library.certificates import prove, verify
from freecell_service.library.questions import (
    analyze_moves,
    find_losing_move,
    hint,
    pick_deal,
    rate,
    review,
    solve,
)
from freecell_service.library.tables import decide_deals
from freecell_service.solver import Verdict

__all__ = [
    "Analysis",
    "Answer",
    "Check",
    "Hint",
    "LosingMove",
    "MoveReview",
    "MoveVerdict",
    "Pick",
    "Proof",
    "Rating",
    "Review",
    "Verdict",
    "analyze_moves",
    "decide_deals",
    "find_losing_move",
    "hint",
    "pick_deal",
    "prove",
    "rate",
    "review",
    "solve",
    "verify",
]
