"""What a search is asked for, and what it finds."""

import enum
from typing import NamedTuple

from freecell_service.game import Move


class Verdict(enum.Enum):
    SOLVABLE = enum.auto()
    """A win was found."""
    UNSOLVABLE = enum.auto()
    """A complete search ended without a win."""
    UNKNOWN = enum.auto()


class StopReason(enum.Enum):
    """Why a verdict is `UNKNOWN`."""

    STATE_LIMIT = enum.auto()
    TIME_LIMIT = enum.auto()
    MEMORY_LIMIT = enum.auto()
    STOPPED = enum.auto()
    """The `Supervisor` said so."""


class SolutionKind(enum.Enum):
    ANY = enum.auto()
    SHORT = enum.auto()
    NONE = enum.auto()


class Result(NamedTuple):
    verdict: Verdict
    states: int
    """The positions that the search stored: what `Limits.max_states` counts."""
    moves: tuple[Move, ...] = ()
    """The player's moves, replayed to a win by `game`. Empty with `SolutionKind.NONE`."""
    notations: tuple[str, ...] = ()
    """The text of each move."""
    stop_reason: StopReason | None = None
