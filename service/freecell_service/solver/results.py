"""What goes into a search and what comes out."""

import enum
import math
import threading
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
    """`Limits.stop` was set."""


class SolutionKind(enum.Enum):
    ANY = enum.auto()
    SHORT = enum.auto()
    NONE = enum.auto()


class Limits(NamedTuple):
    """When a search gives up. It looks at the clock and at `stop` every few milliseconds."""

    max_states: int
    seconds: float = math.inf
    stop: threading.Event | None = None


class Result(NamedTuple):
    verdict: Verdict
    states: int
    """The positions that the search stored: what `Limits.max_states` counts."""
    moves: tuple[Move, ...] = ()
    """The player's moves, replayed to a win by `game`. Empty with `SolutionKind.NONE`."""
    notations: tuple[str, ...] = ()
    """The text of each move."""
    stop_reason: StopReason | None = None
