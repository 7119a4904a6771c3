import hashlib
import itertools

import pytest

from freecell_service.analysis import Difficulty, Pick, pick_deal, rate_deal
from freecell_service.game import LAST_DEAL, DealNumberError, Position
from freecell_service.solver import Limits, StopReason
from tests.analysis.searching import AMPLE, LOST_DEAL, SPENT


def candidates(key, max_number):
    for index in itertools.count():
        digest = hashlib.sha256(key.encode() + index.to_bytes(8, "big")).digest()
        yield 1 + int.from_bytes(digest[:8], "big") % max_number


TRAP = next(key for key in map(str, itertools.count()) if next(candidates(key, 12_000)) == LOST_DEAL)
"""A key whose first candidate is lost."""


@pytest.mark.parametrize("max_number", [1, 1_000_000, LAST_DEAL])
def test_a_key_gives_its_first_winnable_candidate(solver, max_number):
    expected = next(candidates("día 2026-01-01", max_number))
    assert pick_deal(solver, AMPLE, "día 2026-01-01", max_number=max_number) == Pick(expected)


def test_a_lost_candidate_is_skipped(solver):
    _, second = itertools.islice(candidates(TRAP, 12_000), 2)
    assert pick_deal(solver, AMPLE, TRAP, max_number=12_000) == Pick(second)


@pytest.mark.parametrize("difficulty", [None, Difficulty.EXPERT])
@pytest.mark.parametrize(("limits", "reason"), [*SPENT, (Limits(500), StopReason.STATE_LIMIT)])
def test_the_caller_s_limits_never_skip_a_candidate(solver, difficulty, limits, reason):
    assert pick_deal(solver, limits, TRAP, difficulty, max_number=12_000) == Pick(None, reason)


@pytest.mark.parametrize(
    "difficulty", [Difficulty.EASY, Difficulty.MEDIUM, Difficulty.HARD, Difficulty.EXPERT]
)
def test_a_pick_of_one_difficulty_has_that_rating_and_is_repeatable(solver, difficulty):
    pick = pick_deal(solver, AMPLE, "monday", difficulty)
    assert rate_deal(solver, Position.deal(pick.number), AMPLE).difficulty is difficulty
    assert pick_deal(solver, Limits(1_000_000), "monday", difficulty) == pick


def test_a_range_without_a_match_is_searched_once(solver):
    assert pick_deal(solver, AMPLE, "monday", Difficulty.EXPERT, max_number=5) == Pick(None)
    assert len(solver.results) == 5


def test_an_empty_key_is_random(solver):
    assert len({pick_deal(solver, AMPLE).number for _ in range(5)}) > 1


def test_bad_terms_are_refused(solver):
    for max_number in (0, LAST_DEAL + 1):
        with pytest.raises(DealNumberError):
            pick_deal(solver, AMPLE, max_number=max_number)
    with pytest.raises(ValueError, match="IMPOSSIBLE"):
        pick_deal(solver, AMPLE, difficulty=Difficulty.IMPOSSIBLE)
