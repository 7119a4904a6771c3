import itertools

import pytest

from freecell_service.analysis import SCORES, Score, score_deal
from freecell_service.analysis.scoring import HIGHEST_EFFORTS, score_among
from freecell_service.game import Position
from freecell_service.solver import Limits, StopReason
from freecell_service.solver.simulation.games import effort_bounds
from tests.analysis.searching import AMPLE, LOST_DEAL, SPENT
from tests.solver.supervisors import StopsAfter


def test_every_score_has_efforts_of_its_own():
    assert len(HIGHEST_EFFORTS) == len(SCORES) - 1
    assert all(one < other for one, other in itertools.pairwise(HIGHEST_EFFORTS))


def test_scores_are_spread_evenly_over_deals_outside_the_sample(solver):
    scores = sorted(score_deal(solver, Position.deal(number), AMPLE).value for number in range(1, 201))
    assert [scores[share * 2] for share in (25, 50, 75)] == pytest.approx([25, 50, 75], abs=10)


@pytest.mark.parametrize(
    "number", [-1, -2, LOST_DEAL, 146692, 186216, 455889, 495505, 512118, 517776, 781948]
)
def test_the_player_never_wins_a_lost_deal(compiled, number):
    bounds = list(effort_bounds(Position.deal(number).columns))
    assert len({most for _, most in bounds}) == 1


def test_the_bounds_on_an_effort_close_in_on_it(compiled):
    for number in range(1, 21):
        least, most = zip(*effort_bounds(Position.deal(number).columns), strict=True)
        assert [*least, *reversed(most)] == sorted([*least, *most])
        assert least[-1] == most[-1]


def test_the_order_of_the_columns_makes_no_difference(solver):
    for number in range(1, 11):
        deal = Position.deal(number)
        assert score_deal(solver, Position(deal.columns[::-1]), AMPLE) == score_deal(solver, deal, AMPLE)


def test_any_layout_is_scored(solver):
    in_order = Position((tuple(reversed(range(52))), *[()] * 7))
    assert score_deal(solver, in_order, AMPLE) == Score(1)
    assert score_deal(solver, Position((tuple(range(52)), *[()] * 7)), AMPLE) == Score(65)


def test_a_lost_deal_has_no_score(solver):
    assert score_deal(solver, Position.deal(LOST_DEAL), AMPLE) == Score(None)


@pytest.mark.parametrize(("limits", "reason"), SPENT)
def test_no_score_is_guessed(solver, limits, reason):
    assert score_deal(solver, Position.deal(LOST_DEAL), limits) == Score(None, reason)


def test_the_player_can_be_stopped_between_games(solver):
    deal = Position.deal(1)
    scores = {
        score_among(SCORES, deal, Limits(1, supervisor=StopsAfter(check_ins)))
        for check_ins in (0, 5, 10, 100)
    }
    assert scores == {Score(None, StopReason.STOPPED), score_deal(solver, deal, AMPLE)}


def test_games_end_early_only_for_a_score_that_is_not_wanted(solver):
    for deal in map(Position.deal, range(1, 21)):
        score = score_deal(solver, deal, AMPLE).value
        for wanted in (range(1, score), range(score, score + 1), range(score + 1, 101)):
            if wanted:
                assert score_among(wanted, deal, AMPLE) == Score(score if score in wanted else None)
