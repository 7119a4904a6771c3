"""Every loss gets a certificate, and the checker accepts it."""

import random
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest

from freecell.v1 import search_pb2 as pb
from freecell_service.game import AutoPlay, Position, Rules, Variant
from freecell_service.proof import checker
from freecell_service.proof.proving import prove_loss
from freecell_service.solver import Limits, MemoryBudget, Solver, StopReason, Verdict
from tests.house_positions import CASES
from tests.proof.samples import LOST, small_position
from tests.rpc.calls import call

LIMITS = Limits(5_000_000)


@pytest.fixture(scope="module")
def solver():
    return Solver(MemoryBudget(1 << 30))


def kinds_of(certificate):
    return certificate.splitlines()[3].split()[1:]


def holds(certificate):
    return checker.check(checker.parse(certificate), 200_000, lambda *_: None)[0] == checker.HOLDS


def test_the_certificate_of_deal_11982(solver):
    assert prove_loss(solver, Position.deal(11982), Rules(), LIMITS)[:2] == (Verdict.UNSOLVABLE, LOST)


def test_small_losses_with_any_columns_and_cells_have_certificates_that_hold(solver):
    rng, seen = random.Random(1), Counter()
    for _ in range(60):
        position = small_position(rng, 0, 6, most_columns=7, most_cells=3)
        verdict, certificate, *_ = prove_loss(solver, position, Rules(), LIMITS)
        assert holds(certificate) if verdict is Verdict.UNSOLVABLE else not certificate, position
        seen[verdict] += 1
    assert min(seen[Verdict.SOLVABLE], seen[Verdict.UNSOLVABLE]) >= 10, seen


@pytest.mark.parametrize(("number", "cells", "most"), [(7544615715, 4, 2), (348478513, 4, 3)])
def test_a_certificate_keeps_only_the_kinds_that_it_needs(solver, number, cells, most):
    proof = prove_loss(solver, Position.deal(number, free_cells=cells), Rules(), LIMITS)
    assert 1 <= len(kinds_of(proof.certificate)) <= most


def test_a_budget_that_ends_after_the_verdict_leaves_the_real_game(solver):
    for_the_verdict = solver.solve(Position.deal(11982), Rules(), Limits(30_000)).states
    proof = prove_loss(solver, Position.deal(11982), Rules(), Limits(for_the_verdict + 300))
    assert (proof.verdict, proof.stop_reason) == (Verdict.UNSOLVABLE, None)
    assert (len(kinds_of(proof.certificate)), proof.simplifying_stopped) == (26, StopReason.STATE_LIMIT)


@pytest.mark.parametrize("variant", Variant)
def test_every_game_has_certificates(solver, variant):
    columns = None if variant.dealt_cells else 8  # Thirteen columns are seldom lost.
    starts = (Position.deal(number, variant=variant, columns=columns) for number in range(1, 2000))
    positions = (start if variant.dealt_cells else replace(start, cells=start.cells[:1]) for start in starts)
    proofs = (prove_loss(solver, position, Rules(), LIMITS).certificate for position in positions)
    certificates = list(islice(filter(None, proofs), 2))
    assert list(map(holds, certificates)) == [True, True]
    assert certificates[0].startswith("freecell-loss 1") == (variant.name in ("FREECELL", "CHALLENGE"))


def test_every_loss_under_house_rules_has_a_certificate_that_falls_with_its_rule(solver):
    words = Counter()
    for position, rules, is_won, _ in CASES:
        certificate = prove_loss(solver, position, rules, LIMITS).certificate
        assert not certificate if is_won else holds(certificate), (position, rules)
        claim = checker.parse(certificate) if certificate else None
        if claim and (auto_play := claim.rules & checker.AUTO_PLAYS):
            assert (
                checker.check(claim._replace(rules=claim.rules - auto_play), 20_000, print)[0]
                != checker.HOLDS
            )
        words.update(claim.rules if claim else ())
    assert words.keys() >= {"by-suit", "kings-only", "take-back", "unlimited-runs", "auto-play-all"}


def test_a_loss_that_does_not_turn_on_auto_play_is_written_in_the_first_version(solver):
    assert prove_loss(solver, Position.deal(11982), Rules(auto_play=AutoPlay.ALL), LIMITS).certificate == LOST


def test_the_service_certifies_the_position_after_the_moves(server):
    reply = call(server.stub, "ProveLoss", game={"deal_number": 1, "moves_text": "3a 6d 2b 5c"})
    assert reply.verdict == pb.VERDICT_UNSOLVABLE
    assert len(checker.parse(reply.certificate).in_cells) == 4
    assert holds(reply.certificate)
    won = call(server.stub, "ProveLoss", game={"deal_number": 617})
    assert (won.verdict, won.certificate) == (pb.VERDICT_SOLVABLE, "")


@pytest.mark.parametrize(("number", "cells"), [(138026, 3), (798194, 0), (384243, 2)])
def test_the_famous_certificates_are_those_in_the_docs(solver, number, cells):
    proof = prove_loss(solver, Position.deal(number, free_cells=cells), Rules(), LIMITS)
    assert proof.certificate
    assert proof.certificate in (Path(__file__).parents[2] / "docs" / "proofs.md").read_text()
