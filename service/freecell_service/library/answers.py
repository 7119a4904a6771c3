"""What the library answers. These are promised, so they stand apart from the solver's own results."""

import enum
from dataclasses import dataclass

from freecell_service.game import Move, Position
from freecell_service.solver import Verdict


@dataclass(frozen=True, kw_only=True)
class Answer:
    verdict: Verdict
    moves: tuple[Move, ...]
    """A win, if one was found and asked for."""
    at_least: int
    """No win has fewer moves. Only a search for the shortest proves more than 0."""
    shortest: bool
    """Whether it is proved that no win is shorter than `moves`."""
    states: int
    """The positions searched."""
    stop_reason: str | None
    """What ended the search or the shortening early: "state-limit", "time-limit" or "memory-limit"."""


@dataclass(frozen=True, kw_only=True)
class Hint:
    verdict: Verdict
    move: Move | None
    """Set if the game can be won and is not won yet."""
    moves_to_win: int
    """The length of the win that the move starts."""
    explanation: str
    stop_reason: str | None


@dataclass(frozen=True, kw_only=True)
class Rating:
    cells_at_least: int
    """The deal is proved lost with fewer free cells."""
    exact: bool
    """Whether that many win."""
    difficulty: str | None
    """Once it is proved: "easy", "medium", "hard", "expert" or "impossible"."""
    score: int | None
    """From 1 to 100, how hard a fallible player finds it, once it is proved winnable."""
    stop_reason: str | None


@dataclass(frozen=True, kw_only=True)
class Proof:
    verdict: Verdict
    certificate: str | None
    """Set if the position is lost."""
    stop_reason: str | None
    """Beside a certificate, it means that this is true but may be very slow to check."""


@dataclass(frozen=True, kw_only=True)
class Check:
    """It is true only if the certificate holds."""

    holds: bool | None
    """None if the check reached its limit."""
    position: Position
    """What the certificate calls lost."""
    outlines: int

    def __bool__(self) -> bool:
        return self.holds is True


def word_for(value: enum.Enum | None) -> str | None:
    """As the command line writes it."""
    return None if value is None else value.name.lower().replace("_", "-")
