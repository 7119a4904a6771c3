"""Decides a position and, if it is lost, writes a certificate of that."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from freecell_service.game import GameError, Position, Variant
from freecell_service.proof.certificate import write_certificate
from freecell_service.solver import Limits, StopReason, Verdict

if TYPE_CHECKING:
    from freecell_service.solver import Solver


class Proof(NamedTuple):
    verdict: Verdict
    certificate: str = ""
    """With `Verdict.UNSOLVABLE` alone, and then always."""
    stop_reason: StopReason | None = None
    simplifying_stopped: StopReason | None = None
    """The limit that left the certificate naming the real game, which may take very long to check."""


def check_provable(position: Position) -> None:
    if position.variant is not Variant.FREECELL:
        raise GameError(f"certificates are for FreeCell, not {position.variant.title}")


def prove_loss(solver: Solver, position: Position, limits: Limits) -> Proof:
    """The verdict and the certificate share the limits. Raises `GameError` for another variant."""
    check_provable(position)
    result, kinds = solver.prove(position, limits)
    if result.verdict is not Verdict.UNSOLVABLE:
        return Proof(result.verdict, stop_reason=result.stop_reason)
    return Proof(result.verdict, write_certificate(position, kinds.cards), simplifying_stopped=kinds.stopped)
