"""What a search is asked for, and what it finds."""

import enum
from typing import NamedTuple

from freecell_service.game import Move


class Verdict(enum.StrEnum):
    SOLVABLE = enum.auto()
    """A win was found."""
    UNSOLVABLE = enum.auto()
    """A complete search ended without a win."""
    UNKNOWN = enum.auto()


class StopReason(enum.StrEnum):
    """Why a verdict is `UNKNOWN`, or a solution may not be as short as was asked."""

    STATE_LIMIT = "state-limit"
    TIME_LIMIT = "time-limit"
    MEMORY_LIMIT = "memory-limit"
    STOPPED = "stopped"
    """The `Supervisor` said so."""


class SolutionKind(enum.Enum):
    ANY = enum.auto()
    SHORT = enum.auto()
    SHORTEST = enum.auto()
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
    at_least: int = 0
    """No win under the rules has fewer moves. Only `SolutionKind.SHORTEST` proves more than 0."""
    shortening_stopped: StopReason | None = None
    """What ended `SolutionKind.SHORT` or `SHORTEST` early, once a win was known."""

    @property
    def is_shortest(self) -> bool:
        """Of a result with a solution: whether it is proved that none is shorter."""
        return self.at_least == len(self.moves)
