import pytest

from freecell_service.game import Position, Rules, Setup
from freecell_service.solver import (
    Limits,
    MemoryBudget,
    SolutionKind,
    Solver,
    StopReason,
    Supervisor,
    Verdict,
)
from tests.rpc.calls import HARD_DEAL, HARD_RULES
from tests.solver.supervisors import StopsAfter

ENDLESS = Position.deal(HARD_DEAL, **HARD_RULES), Rules()
NO_LIMIT = 10**12


def reason_of(result):
    assert result.verdict is Verdict.UNKNOWN
    return result.stop_reason


@pytest.mark.parametrize("most", [1, 2, 50, 5000, 200_000])
def test_the_state_limit_is_exact(solver, most):
    result = solver.solve(*ENDLESS, Limits(most))
    assert (reason_of(result), result.states) == (StopReason.STATE_LIMIT, most)


@pytest.mark.parametrize("number", [617, 781948])
def test_a_search_needs_all_its_states_and_no_more(solver, number):
    game = Position.deal(number), Rules()
    result = solver.solve(*game, Limits(NO_LIMIT), SolutionKind.NONE)
    assert solver.solve(*game, Limits(result.states), SolutionKind.NONE) == result
    assert reason_of(solver.solve(*game, Limits(result.states - 1))) is StopReason.STATE_LIMIT


def test_the_clock_ends_a_search(solver):
    assert reason_of(solver.solve(*ENDLESS, Limits(NO_LIMIT, seconds=0.02))) is StopReason.TIME_LIMIT


def test_a_supervisor_can_stop_a_search(solver):
    result = solver.solve(*ENDLESS, Limits(NO_LIMIT, supervisor=StopsAfter(3)))
    assert reason_of(result) is StopReason.STOPPED
    assert result.states > 0


@pytest.mark.parametrize("cap", [0, 20 << 20])
def test_memory_is_capped_and_given_back(cap):
    budget = MemoryBudget(cap)
    solver = Solver(budget)
    assert reason_of(solver.solve(*ENDLESS, Limits(NO_LIMIT))) is StopReason.MEMORY_LIMIT
    assert (
        reason_of(*solver.solve_deals([HARD_DEAL], Setup.of(**HARD_RULES), Rules(), Limits(NO_LIMIT)))
        is StopReason.MEMORY_LIMIT
    )
    assert budget.used == 0
    assert solver.solve(Position.deal(617), Rules(), Limits(NO_LIMIT)).verdict is Verdict.SOLVABLE


def test_searches_share_the_cap():
    budget = MemoryBudget(40 << 20)
    alone = Solver(budget).solve(*ENDLESS, Limits(NO_LIMIT))
    assert budget.change(Supervisor(), 30 << 20)
    assert Solver(budget).solve(*ENDLESS, Limits(NO_LIMIT)).states < alone.states / 2
    assert budget.used == 30 << 20


def test_large_searches_leave_room_for_a_small_one():
    budget = MemoryBudget(256 << 20, small_searches=1)
    assert budget.change(large := Supervisor(), 192 << 20)
    assert not budget.change(large, 1)
    game = Position.deal(1), Rules(), Limits(NO_LIMIT), SolutionKind.SHORT
    assert Solver(budget).solve(*game) == Solver(MemoryBudget(1 << 30)).solve(*game)


@pytest.mark.parametrize(
    ("limits", "cap"),
    [(Limits(2000), 1 << 30), (Limits(10**6, supervisor=StopsAfter(1)), 1 << 30), (Limits(10**6), 0)],
)
def test_a_short_solution_that_runs_out_still_wins(limits, cap):
    result = Solver(MemoryBudget(cap)).solve(Position.deal(1), Rules(), limits, SolutionKind.SHORT)
    assert result.verdict is Verdict.SOLVABLE
    assert len(result.moves) >= 52
    assert result.states <= limits.max_states


def test_a_batch_pauses_after_some_deals(solver):
    assert (
        0 < len(solver.solve_deals(range(1, 10**6), Setup.of(), Rules(), Limits(10**6), pause_after=0)) < 1000
    )
