"""Decides a position and, if it is lost, writes a certificate of that."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from freecell_service.game import DECK, Build, GameError, Position, Rules
from freecell_service.proof.certificate import write_certificate
from freecell_service.solver import Limits, Shortcut, SolutionKind, StopReason, Verdict, ruleset_of

if TYPE_CHECKING:
    from freecell_service.solver import Solver


class Proof(NamedTuple):
    verdict: Verdict
    certificate: str = ""
    """With `Verdict.UNSOLVABLE` alone, and then always."""
    stop_reason: StopReason | None = None
    simplifying_stopped: StopReason | None = None
    """The limit that left the certificate naming the real game, which may take very long to check."""
    outlines: int = 0
    """Roughly how many a check visits, or 0 if that is not known."""


def check_provable(rules: Rules) -> None:
    if rules.goal.max_moves is not None:
        raise GameError(
            "a loss within a limit has no certificate, since it rests on the solver's bound: drop the limit"
        )


def prove_loss(solver: Solver, position: Position, rules: Rules, limits: Limits) -> Proof:
    """The verdict and the certificate share the limits.

    A loss without auto-play is a loss with it, and is far quicker to check. So a certificate states
    auto-play only if the loss may turn on it.
    """
    check_provable(rules)
    position, looser = (
        position.begin(rules),
        Rules(take_back=rules.take_back, unlimited_runs=rules.unlimited_runs, goal=rules.goal),
    )
    if Shortcut.IGNORE_AUTO_PLAY in ruleset_of(position.setup, rules).shortcuts:
        return _without_auto_play(solver, position, looser, limits)
    result = solver.solve(position, rules, limits, SolutionKind.NONE)
    if result.verdict is not Verdict.UNSOLVABLE:
        return Proof(result.verdict, stop_reason=result.stop_reason)
    proof = _without_auto_play(solver, position, looser, limits.part(limits.max_states - result.states))
    if proof.certificate and not proof.simplifying_stopped:
        return proof
    return Proof(result.verdict, write_certificate(position, DECK, rules), outlines=result.states)


def _without_auto_play(solver: Solver, position: Position, rules: Rules, limits: Limits) -> Proof:
    result, kinds = solver.prove(position, rules, limits)
    if result.verdict is not Verdict.UNSOLVABLE:
        return Proof(result.verdict, stop_reason=result.stop_reason)
    # By suit a card has only one parent, so forgetting where it lies loses nothing.
    remembered = () if position.build is Build.SAME_SUIT and not rules.unlimited_runs else kinds.cards
    return Proof(
        result.verdict, write_certificate(position, remembered, rules), None, kinds.stopped, kinds.states
    )
