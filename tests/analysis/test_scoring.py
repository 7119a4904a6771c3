import itertools
import json

import pytest

from freecell_service.analysis import SCORES, Difficulty, Measure, Pick, pick_deal, rate_deal, score_deal
from freecell_service.analysis.scoring import OPENINGS, PATIENCE, PERCENTILES, measure_effort
from freecell_service.game import GameError, Position, Setup
from freecell_service.solver import Limits, StopReason, Verdict
from tests.analysis.searching import AMPLE, LOST_DEAL, SPENT
from tests.analysis.test_picking import TRAP, candidates
from tests.solver.supervisors import StopsAfter

MARKS = json.loads(PERCENTILES.read_text())


def test_the_percentiles_are_those_of_this_search(solver):
    measured = [
        {**mark, "effort": measure_effort(solver, Position.deal(mark["deal"]), AMPLE).value} for mark in MARKS
    ]
    assert measured == MARKS, "the search has changed: run `python -m training.percentiles`"


def test_every_score_has_deals(solver):
    assert len(MARKS) == len(SCORES) - 1
    assert all(one["effort"] < other["effort"] for one, other in itertools.pairwise(MARKS))
    assert [
        score_deal(solver, Position.deal(MARKS[index]["deal"]), AMPLE).value for index in (0, 49, 98)
    ] == [1, 50, 99]


def test_scores_are_spread_evenly_over_other_deals(solver):
    scores = sorted(score_deal(solver, Position.deal(number), AMPLE).value for number in range(1, 201))
    assert [scores[share * 2] for share in (25, 50, 75)] == pytest.approx([25, 50, 75], abs=10)


def test_a_deal_that_is_lost_after_every_opening_is_proved_winnable_before_it_is_scored(solver):
    assert score_deal(solver, Position.deal(1941), AMPLE) == Measure(100)
    assert [result.verdict is Verdict.SOLVABLE for result in solver.results] == [False] * len(OPENINGS) + [
        True
    ]


def test_a_lost_deal_has_no_score(solver):
    assert score_deal(solver, Position.deal(LOST_DEAL), AMPLE) == Measure(None)
    assert score_deal(solver, Position.deal(LOST_DEAL), Limits(PATIENCE)) == Measure(
        None, StopReason.STATE_LIMIT
    )


@pytest.mark.parametrize(("limits", "reason"), SPENT)
def test_no_score_is_guessed(solver, limits, reason):
    assert score_deal(solver, Position.deal(1), limits) == Measure(None, reason)


def test_limits_can_withhold_a_score_but_not_change_it(solver):
    for number in range(1, 21):
        score = score_deal(solver, Position.deal(number), AMPLE)
        assert score_deal(solver, Position.deal(number), Limits(PATIENCE)) == score
        for max_states in (60, 200, PATIENCE - 1):
            assert score_deal(solver, Position.deal(number), Limits(max_states)) in (
                score,
                (None, StopReason.STATE_LIMIT),
            )
        stopped = Limits(AMPLE.max_states, supervisor=StopsAfter(number))
        assert score_deal(solver, Position.deal(number), stopped) in (score, (None, StopReason.STOPPED))


@pytest.mark.parametrize("scores", [range(1, 6), range(50, 51), range(96, 101)])
def test_a_pick_is_the_first_candidate_with_such_a_score(solver, scores):
    scored = (
        (number, score_deal(solver, Position.deal(number), AMPLE).value)
        for number in candidates(TRAP, 12_000)
    )
    number, score = next((number, score) for number, score in scored if score in scores)
    assert pick_deal(solver, AMPLE, TRAP, max_number=12_000, scores=scores) == Pick(number, score=score)


def test_a_pick_can_have_a_difficulty_too(solver):
    pick = pick_deal(solver, AMPLE, "monday", Difficulty.HARD, scores=range(1, 51))
    assert rate_deal(solver, Position.deal(pick.number), AMPLE).difficulty is Difficulty.HARD
    assert score_deal(solver, Position.deal(pick.number), AMPLE).value == pick.score <= 50


@pytest.mark.parametrize(("limits", "reason"), [*SPENT, (Limits(5000), StopReason.STATE_LIMIT)])
def test_the_caller_s_limits_never_skip_a_candidate(solver, limits, reason):
    assert pick_deal(solver, limits, TRAP, max_number=12_000, scores=SCORES) == Pick(None, reason)


def test_other_games_have_no_scores(solver):
    with pytest.raises(GameError, match="score"):
        pick_deal(solver, AMPLE, setup=Setup.of(free_cells=3), scores=SCORES)
