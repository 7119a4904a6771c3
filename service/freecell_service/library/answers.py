"""What the library answers. These are promised, so they stand apart from the solver's own results."""

import enum
from dataclasses import dataclass

from freecell_service.game import Move, Position, Rules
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
class MoveVerdict:
    move: Move
    verdict: Verdict
    """Of the position after the move."""


@dataclass(frozen=True, kw_only=True)
class Analysis:
    verdict: Verdict
    moves: tuple[MoveVerdict, ...]
    """Every legal move, those that keep the win first."""
    stop_reason: str | None


@dataclass(frozen=True, kw_only=True)
class LosingMove:
    outcome: str
    """One of "found", "still-winnable", "lost-from-start" and "unknown". Only the first has a move."""
    index: int | None
    """The move's place in the game, from 0."""
    move: Move | None
    better: Move | None
    stop_reason: str | None


@dataclass(frozen=True, kw_only=True)
class MoveReview(MoveVerdict):
    moves_to_win: int
    """The length of the shortest win found after the move; 0 if the game is won, lost or undecided."""
    cost: int
    """How many moves it added to the shortest known win."""
    better: Move | None
    """Set if the move has a cost, or loses a game that could be won."""


@dataclass(frozen=True, kw_only=True)
class Review:
    moves: tuple[MoveReview, ...]
    par: int
    """The length of the shortest win found from the start, or 0 if none was."""
    won: bool
    violation: str | None
    """Why the move after the last of `moves` is illegal, if it is."""
    stop_reason: str | None


@dataclass(frozen=True, kw_only=True)
class Pick:
    number: int | None
    """None if no deal was proved to match."""
    score: int | None
    """Set if the deal was picked by its score."""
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
    """It is true only if the certificate proves the loss under the rules that were asked about."""

    holds: bool | None
    """None if the check reached its limit."""
    position: Position
    """What the certificate calls lost. Its variant is one that plays as the certificate says."""
    outlines: int
    rules: Rules
    """The house rules that the certificate itself rests on."""

    def __bool__(self) -> bool:
        return self.holds is True


def word_for(value: enum.Enum | None) -> str | None:
    """As the command line writes it."""
    return None if value is None else value.name.lower().replace("_", "-")
