"""Certificates that a position is lost."""

import io
from collections.abc import Iterable

from freecell_service.game import STANDARD_RULES, Position, Rules, Setup, Variant
from freecell_service.library.answers import Check, Proof, word_for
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
    proof = prove_loss(own_solver(), checked(position), rules, limits_of(max_states, time_limit))
    return Proof(
        verdict=proof.verdict,
        certificate=proof.certificate or None,
        stop_reason=word_for(proof.stop_reason or proof.simplifying_stopped),
    )


def verify(certificate: str, *, max_outlines: int = checker.MAX_OUTLINES) -> Check:
    """Checks a certificate's text, without the solver. Raises `ValueError` if it is no certificate."""
    if not isinstance(certificate, str):
        raise TypeError(f"expected the text of a certificate, not {type(certificate).__name__}")
    claim = checker.read(io.BytesIO(certificate.encode()))
    status, outlines = checker.check(claim, max_outlines, report=lambda *_: None)
    return Check(holds=_HOLDS.get(status), position=_position(claim), outlines=outlines, rules=claim.rules)


def _position(claim: checker.Certificate) -> Position:
    def names(cards: Iterable[int]) -> list[str]:
        return [checker.NAME[card] for card in cards]

    tops = {name[1]: name for name in names(checker.each(claim.home))}  # the highest of each suit stays
    setup = Setup.of(_variant(claim), len(claim.columns), claim.cells)
    return Position.from_names(map(names, claim.columns), names(claim.in_cells), tops.values(), setup)


def _variant(claim: checker.Certificate) -> Variant:
    """Of those that play alike, the one that usually has these columns and cells."""
    play, piles = ("by-suit" in claim.rules, "kings-only" in claim.rules), (len(claim.columns), claim.cells)
    alike = [
        each
        for each in Variant
        if (each.builds_by_suit, each.kings_only) == play and piles[0] in each.column_counts
    ]
    return next((each for each in alike if (each.columns, each.free_cells) == piles), alike[0])
