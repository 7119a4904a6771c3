"""Certificates that a position is lost."""

import io
import itertools
from collections.abc import Iterable

from freecell_service.game import (
    RANKS,
    STANDARD_RULES,
    SUITS,
    Build,
    Goal,
    Position,
    Rules,
    Setup,
    Supermove,
    Variant,
    options,
)
from freecell_service.library.answers import Check, Proof
from freecell_service.library.searching import DEFAULT_STATES, checked, limits_of, own_solver
from freecell_service.proof import checker
from freecell_service.proof.proving import prove_loss

_HOLDS = {checker.HOLDS: True, checker.FAILS: False}


def prove(
    position: Position,
    *,
    rules: Rules = STANDARD_RULES,
    max_states: int = DEFAULT_STATES,
    time_limit: float | None = None,
) -> Proof:
    """Decides a position and, if it is lost, gives a certificate that anyone can check."""
    rules = checked(position).rules_or_usual(rules)
    proof = prove_loss(own_solver(), position, rules, limits_of(max_states, time_limit))
    return Proof(
        verdict=proof.verdict,
        certificate=proof.certificate or None,
        stop_reason=proof.stop_reason or proof.simplifying_stopped,
    )


def verify(
    certificate: str, *, rules: Rules = STANDARD_RULES, max_outlines: int = checker.MAX_OUTLINES
) -> Check:
    """Checks, without the solver, that a certificate's text proves its position lost under these rules.

    Raises `ValueError` if it is no certificate.
    """
    if not isinstance(certificate, str):
        raise TypeError(f"expected the text of a certificate, not {type(certificate).__name__}")
    claim = checker.read(io.BytesIO(certificate.encode()))
    setup, stated = options.resolve(options.read_words(checker.flags(claim)))
    position = _position(claim, setup)
    if not _covers(stated, position.rules_or_usual(rules), position.setup):
        return Check(holds=False, position=position, outlines=0, rules=stated)
    status, outlines = checker.check(claim, max_outlines, report=lambda *_: None)
    return Check(holds=_HOLDS.get(status), position=position, outlines=outlines, rules=stated)


def _covers(stated: Rules, asked: Rules, setup: Setup) -> bool:
    """Whether a loss under the stated rules is one under those asked, because these allow nothing more."""
    # By suit no win needs a card back. A run that fits the room can also be moved a card at a time.
    if asked.take_back > (stated.take_back or setup.build is Build.SAME_SUIT):
        return False
    if asked.unlimited_runs > stated.unlimited_runs or not _implies(asked.goal, stated.goal):
        return False
    if not stated.auto_play_can_lose(setup):
        return True
    has_no_longer_runs = asked.supermove is stated.supermove or stated.supermove is Supermove.STANDARD
    return asked.auto_play is stated.auto_play and has_no_longer_runs


def _implies(goal: Goal, other: Goal) -> bool:
    every_way = itertools.product(range(len(RANKS) + 1), repeat=len(SUITS))
    return goal.is_whole_win or all(map(other.is_met, filter(goal.is_met, every_way)))


def _position(claim: checker.Certificate, setup: Setup) -> Position:
    def names(cards: Iterable[int]) -> list[str]:
        return [checker.NAME[card] for card in cards]

    tops = {name[1]: name for name in names(checker.each(claim.home))}  # the highest of each suit stays
    setup = Setup.of(_variant(setup), setup.columns, setup.free_cells, build=setup.build, fill=setup.fill)
    return Position.from_names(map(names, claim.columns), names(claim.in_cells), tops.values(), setup)


def _variant(setup: Setup) -> Variant:
    """The first that usually plays so and has these piles, if there is one. It is never dealt here."""
    game = setup.build, setup.fill, setup.columns, setup.free_cells
    alike = (each for each in Variant if (each.build, each.fill, each.columns, each.free_cells) == game)
    return next(alike, setup.variant)
