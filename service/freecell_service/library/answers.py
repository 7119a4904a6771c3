"""The answers that only the library gives. The others are those of `analysis`."""

from dataclasses import dataclass

from freecell_service.game import Move, Position, Rules
from freecell_service.solver import StopReason, Verdict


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
    stop_reason: StopReason | None
    """What ended the search or the shortening early."""


@dataclass(frozen=True, kw_only=True)
class Proof:
    verdict: Verdict
    certificate: str | None
    """Set if the position is lost."""
    stop_reason: StopReason | None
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
