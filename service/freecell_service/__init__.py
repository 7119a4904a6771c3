"""FreeCell without a server: positions, verdicts, hints, ratings and certificates. See docs/library.md.

>>> position = Position.deal(617).play("1a")
>>> solve(position).verdict is Verdict.SOLVABLE
True

The names here are promised. The packages below, which also hold the server and the command line, are not.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from freecell_service.game import (
        App,
        AutoPlay,
        Build,
        EmptyColumnMove,
        Fill,
        GameError,
        Goal,
        IllegalMoveError,
        Move,
        Numbering,
        Pile,
        Position,
        Rules,
        Supermove,
        Variant,
    )
    from freecell_service.library import (
        Analysis,
        Answer,
        Check,
        Hint,
        LosingMove,
        MoveReview,
        MoveVerdict,
        Pick,
        Proof,
        Rating,
        Review,
        Verdict,
        analyze_moves,
        decide_deals,
        find_losing_move,
        hint,
        pick_deal,
        prove,
        rate,
        review,
        solve,
        verify,
    )

__all__ = [
    "Analysis",
    "Answer",
    "App",
    "AutoPlay",
    "Build",
    "Check",
    "EmptyColumnMove",
    "Fill",
    "GameError",
    "Goal",
    "Hint",
    "IllegalMoveError",
    "LosingMove",
    "Move",
    "MoveReview",
    "MoveVerdict",
    "Numbering",
    "Pick",
    "Pile",
    "Position",
    "Proof",
    "Rating",
    "Review",
    "Rules",
    "Supermove",
    "Variant",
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


def _load(name: str) -> object:
    """Imports a name when it is first used, since only those that search should wait for the solver."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    game = importlib.import_module("freecell_service.game")
    return getattr(
        game if name in game.__all__ else importlib.import_module("freecell_service.library"), name
    )


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # or a type checker would accept any name
    __getattr__ = _load
