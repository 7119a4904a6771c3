import hashlib
import itertools

import pytest

from freecell_service.analysis import Difficulty, Pick, PickError, PickTerms, pick_deal, rate_deal, score_deal
from freecell_service.game import LAST_DEAL, Position, Setup
from freecell_service.solver import Limits, Result, StopReason, Verdict
from tests.analysis.searching import AMPLE, LOST_DEAL, SPENT
from tests.solver.supervisors import StopsAfter


def candidates(key, max_number):
    for index in itertools.count():
        digest = hashlib.sha256(key.encode() + index.to_bytes(8, "big")).digest()
        yield 1 + int.from_bytes(digest[:8], "big") % max_number


TRAP = next(key for key in map(str, itertools.count()) if next(candidates(key, 12_000)) == LOST_DEAL)
"""A key whose first candidate is lost."""


@pytest.mark.parametrize("max_number", [1, 1_000_000, LAST_DEAL])
def test_a_key_gives_its_first_winnable_candidate(solver, max_number):
    expected = next(candidates("día 2026-01-01", max_number))
    assert pick_deal(solver, PickTerms("día 2026-01-01", max_number=max_number), AMPLE) == Pick(
        number=expected
    )


@pytest.mark.parametrize("terms", [{}, {"min_score": 1}])
def test_a_lost_candidate_is_skipped(solver, terms):
    _, second = itertools.islice(candidates(TRAP, 12_000), 2)
    assert pick_deal(solver, PickTerms(TRAP, max_number=12_000, **terms), AMPLE).number == second


@pytest.mark.parametrize("terms", [{}, {"difficulty": Difficulty.EXPERT}, {"min_score": 1}])
@pytest.mark.parametrize(("limits", "reason"), [*SPENT, (Limits(500), StopReason.STATE_LIMIT)])
def test_the_caller_s_limits_never_skip_a_candidate(solver, terms, limits, reason):
    pick = pick_deal(solver, PickTerms(TRAP, max_number=12_000, **terms), limits)
    assert pick == Pick(number=None, stop_reason=reason)


@pytest.mark.parametrize("difficulty", [Difficulty.EASY, Difficulty.MEDIUM, Difficulty.HARD])
def test_no_budget_is_so_large_that_an_undecided_candidate_is_skipped(solver, monkeypatch, difficulty):
    terms, solve = PickTerms("monday", difficulty), solver.solve
    hard_to_decide = Position.deal(pick_deal(solver, terms, AMPLE).number).columns

    def weaker(position, *arguments):
        if position.columns == hard_to_decide:
            return Result(Verdict.UNKNOWN, AMPLE.max_states, stop_reason=StopReason.STATE_LIMIT)
        return solve(position, *arguments)

    monkeypatch.setattr(solver, "solve", weaker)
    assert pick_deal(solver, terms, AMPLE) == Pick(number=None, stop_reason=StopReason.STATE_LIMIT)


@pytest.mark.parametrize(
    "difficulty", [Difficulty.EASY, Difficulty.MEDIUM, Difficulty.HARD, Difficulty.EXPERT]
)
def test_a_pick_of_one_difficulty_has_that_rating_and_is_repeatable(solver, difficulty):
    pick = pick_deal(solver, PickTerms("monday", difficulty), AMPLE)
    assert rate_deal(solver, Position.deal(pick.number), AMPLE).difficulty is difficulty
    assert pick_deal(solver, PickTerms("monday", difficulty), Limits(1_000_000)) == pick


@pytest.mark.parametrize(("low", "high"), [(1, 5), (50, 50), (96, 100)])
def test_a_pick_is_the_first_candidate_with_such_a_score(solver, low, high):
    scored = (
        (number, score_deal(solver, Position.deal(number), AMPLE).value)
        for number in candidates(TRAP, 12_000)
    )
    number, score = next((number, score) for number, score in scored if score in range(low, high + 1))
    terms = PickTerms(TRAP, min_score=low, max_score=high, max_number=12_000)
    assert pick_deal(solver, terms, AMPLE) == Pick(number=number, score=score)


def test_a_pick_can_have_a_difficulty_and_a_score(solver):
    pick = pick_deal(solver, PickTerms("monday", Difficulty.HARD, max_score=50), AMPLE)
    assert rate_deal(solver, Position.deal(pick.number), AMPLE).difficulty is Difficulty.HARD
    assert score_deal(solver, Position.deal(pick.number), AMPLE).value == pick.score <= 50


@pytest.mark.parametrize(
    "terms",
    [PickTerms("monday", Difficulty.EASY, min_score=100), PickTerms("monday", Difficulty.EXPERT, 1, 5)],
)
def test_a_difficulty_with_scores_that_it_hardly_ever_has_is_soon_given_up(solver, terms):
    assert pick_deal(solver, terms, Limits(AMPLE.max_states, supervisor=StopsAfter(4000))) == Pick(
        number=None
    )


def test_a_range_without_a_match_is_searched_once(solver):
    assert pick_deal(solver, PickTerms("monday", Difficulty.EXPERT, max_number=5), AMPLE) == Pick(number=None)
    assert len(solver.results) == 5


def test_an_empty_key_is_random(solver):
    assert len({pick_deal(solver, PickTerms(), AMPLE).number for _ in range(5)}) > 1


@pytest.mark.parametrize(
    ("terms", "field"),
    [
        ({"max_number": 0}, "max_number"),
        ({"max_number": LAST_DEAL + 1}, "max_number"),
        ({"difficulty": Difficulty.IMPOSSIBLE}, "difficulty"),
        ({"max_score": 101}, "max_score"),
        ({"min_score": 60, "max_score": 40}, "min_score"),
        ({"min_score": 1, "setup": Setup.of(free_cells=3)}, "min_score"),
    ],
)
def test_bad_terms_are_refused(terms, field):
    with pytest.raises(PickError, match=f"^{field}: "):
        PickTerms(**terms)
