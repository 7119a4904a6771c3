from collections import Counter

import pytest

from freecell_service.analysis import LosingMove, Outcome, find_losing_move
from freecell_service.game import AutoPlay, Game, Rules, Supermove, parse_moves
from freecell_service.solver import Limits, Verdict
from tests.analysis.searching import AMPLE, LOST_DEAL, SPENT, fresh, verdict_of, wandered


def check_outcome(solver, game, limits):
    found = find_losing_move(solver, game, limits)
    outcome = found.outcome
    assert solver.states_used() <= limits.max_states
    assert (bool(found.move), bool(found.stop_reason)) == (
        outcome is Outcome.FOUND,
        outcome is Outcome.UNKNOWN,
    )
    if outcome is Outcome.STILL_WINNABLE:
        assert verdict_of(solver, game.position) is Verdict.SOLVABLE
    elif outcome is Outcome.LOST_FROM_START:
        assert verdict_of(solver, game.start) is Verdict.UNSOLVABLE
    elif outcome is Outcome.FOUND:
        [before] = game.positions_after([found.index])
        assert found.move == game.moves[found.index]
        assert verdict_of(solver, before.play(found.move, game.rules)) is Verdict.UNSOLVABLE
        assert verdict_of(solver, before.play(found.better, game.rules)) is Verdict.SOLVABLE
    solver.results.clear()
    return outcome


@pytest.mark.parametrize(
    ("cells", "rules"), [(4, Rules()), (2, Rules(Supermove.SINGLE_CARD, AutoPlay.MICROSOFT))]
)
def test_each_outcome_is_confirmed_by_separate_searches(solver, cells, rules):
    outcomes = Counter(
        check_outcome(solver, wandered(n, 12, rules, free_cells=cells), AMPLE) for n in range(1, 16)
    )
    assert outcomes[Outcome.FOUND] >= 3
    assert not outcomes[Outcome.UNKNOWN]


def test_a_small_budget_gives_a_true_answer_or_none(solver):
    outcomes = Counter(
        check_outcome(solver, wandered(n, 12, free_cells=3), Limits(1_000)) for n in range(1, 31)
    )
    assert outcomes[Outcome.UNKNOWN]


def test_a_long_game_takes_few_searches(solver):
    games = (wandered(number, 8) for number in range(1, 100))
    lost = next(
        game
        for game in games
        if game.moves[0].destination.symbol == "a" and verdict_of(solver, game.position) is Verdict.UNSOLVABLE
    )
    index = find_losing_move(solver, lost, AMPLE).index
    solver.results.clear()
    padded = Game.replay(lost.start, [lost.moves[0], *parse_moves("ab ba " * 2000), *lost.moves[1:]])
    assert find_losing_move(solver, padded, AMPLE).index == index + 4000
    assert len(solver.results) <= 30


def test_a_game_that_can_still_be_won(solver):
    start = fresh(617).start
    solution = solver.solve(start, Rules(), AMPLE).moves
    for played in (0, 40, len(solution)):
        game = Game.replay(start, solution[:played])
        assert find_losing_move(solver, game, AMPLE) == LosingMove(outcome=Outcome.STILL_WINNABLE)


@pytest.mark.parametrize("length", [0, 5])
def test_a_game_that_never_could(solver, length):
    assert find_losing_move(solver, wandered(LOST_DEAL, length), AMPLE) == LosingMove(
        outcome=Outcome.LOST_FROM_START
    )


@pytest.mark.parametrize(("limits", "reason"), SPENT)
def test_no_outcome_is_guessed(solver, limits, reason):
    assert find_losing_move(solver, wandered(LOST_DEAL, 5), limits) == LosingMove(
        outcome=Outcome.UNKNOWN, stop_reason=reason
    )
