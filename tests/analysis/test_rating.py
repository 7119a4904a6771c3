import pytest

from freecell_service.analysis import Difficulty, Rating, rate_deal, score_deal
from freecell_service.analysis.rating import count_cells
from freecell_service.game import Position
from freecell_service.solver import Limits
from tests.analysis.searching import AMPLE, LOST_DEAL, SPENT

# From Theodore Pringle's list of the fewest cells that win each of the first 32,000 deals.
KNOWN = [
    (164, 0, "EASY"),
    (2, 1, "EASY"),
    (3, 2, "MEDIUM"),
    (1, 3, "HARD"),
    (169, 4, "EXPERT"),
    (11982, 5, "IMPOSSIBLE"),
]


@pytest.mark.parametrize(("number", "cells", "difficulty"), KNOWN)
def test_ratings_equal_the_published_ones(solver, number, cells, difficulty):
    deal = Position.deal(number)
    assert rate_deal(solver, deal, AMPLE) == Rating(
        cells_at_least=cells,
        exact=True,
        difficulty=Difficulty[difficulty],
        score=score_deal(solver, deal, AMPLE).value,
    )


@pytest.mark.parametrize(("number", "cells", "difficulty"), KNOWN)
@pytest.mark.parametrize("max_states", [10, 300, 10_000])
def test_a_small_budget_claims_only_what_is_true(solver, number, cells, difficulty, max_states):
    rating = count_cells(solver, Position.deal(number), Limits(max_states))
    assert solver.states_used() <= max_states
    assert rating.cells_at_least == cells if rating.exact else rating.cells_at_least <= cells
    assert rating.difficulty in (None, Difficulty[difficulty])
    assert rating.exact == (rating.stop_reason is None)


@pytest.mark.parametrize(("limits", "reason"), SPENT)
def test_no_rating_is_guessed(solver, limits, reason):
    rating = rate_deal(solver, Position.deal(LOST_DEAL), limits)
    assert (rating.exact, rating.difficulty, rating.score) == (False, None, None)
    assert rating.stop_reason is rating.score_stopped is reason
