"""The analysis assumes nothing of standard FreeCell."""

from collections import Counter

import pytest

from freecell_service.analysis import Difficulty, PickTerms, pick_deal
from freecell_service.game import AutoPlay, GameError, Position, Rules, Setup, Variant
from freecell_service.solver import Verdict
from tests.analysis.searching import AMPLE, fresh, verdict_of, wandered
from tests.analysis.test_hints import follow_hints
from tests.analysis.test_move_verdicts import check_against_single_searches
from tests.analysis.test_picking import candidates

SIBLINGS = list(Variant)[1:]


@pytest.mark.parametrize("variant", SIBLINGS)
def test_hints_lead_to_the_win(solver, variant):
    number = pick_deal(solver, PickTerms("hints", setup=Setup.of(variant)), AMPLE).number
    rules = Rules(auto_play=AutoPlay.MICROSOFT).in_variant(variant)
    assert follow_hints(solver, fresh(number, rules, variant=variant))


@pytest.mark.parametrize("variant", SIBLINGS)
def test_move_verdicts_are_those_of_separate_searches(solver, variant):
    seen = Counter()
    for number in range(1, 9):
        seen += check_against_single_searches(solver, wandered(number, number % 4, variant=variant), AMPLE)
    assert seen[Verdict.SOLVABLE]
    assert not seen[Verdict.UNKNOWN]


def test_a_pick_is_the_first_candidate_that_its_own_game_can_win(solver):
    setup, skipped = Setup.of(Variant.BAKERS_GAME_KINGS_ONLY), 0
    for key in "abcde":
        picked = pick_deal(solver, PickTerms(key, setup=setup), AMPLE).number
        for number in candidates(key, 1_000_000):
            assert (verdict_of(solver, Position.from_deal(number, setup)) is Verdict.SOLVABLE) == (
                number == picked
            )
            if number == picked:
                break
            skipped += 1
    assert skipped


@pytest.mark.parametrize("setup", [Setup.of("forecell"), Setup.of(columns=7), Setup.of(free_cells=3)])
def test_only_standard_deals_are_picked_by_difficulty(solver, setup):
    with pytest.raises(GameError, match="eight columns and four cells"):
        PickTerms("key", Difficulty.EASY, setup=setup)
