from collections import Counter

import pytest
from hypothesis import given, settings

from freecell_service.analysis import Analysis, analyze_moves
from freecell_service.game import Game, Pile, Position
from freecell_service.solver import Limits, Verdict
from tests.analysis.searching import AMPLE, LOST_DEAL, SPENT, fresh, verdict_of, wandered
from tests.game.positions import games, seeded, table


def check_against_single_searches(solver, game, limits):
    """Returns how many moves got each verdict."""
    analysis = analyze_moves(solver, game, limits)
    assert sorted(each.move for each in analysis.moves) == sorted(game.position.legal_moves(game.rules))
    order = [Verdict.SOLVABLE, Verdict.UNKNOWN, Verdict.UNSOLVABLE]
    verdicts = [each.verdict for each in analysis.moves]
    assert verdicts == sorted(verdicts, key=order.index)
    assert bool(analysis.stop_reason) == (Verdict.UNKNOWN in (analysis.verdict, *verdicts))
    judged = [(game.position.play(each.move, game.rules), each.verdict) for each in analysis.moves]
    for position, verdict in [(game.position, analysis.verdict), *judged]:
        assert verdict is Verdict.UNKNOWN or verdict is verdict_of(solver, position), repr(position)
    return Counter(verdicts)


def test_shared_work_gives_the_verdicts_of_separate_searches(solver):
    seen = Counter()
    for number in range(1, 41):
        seen += check_against_single_searches(solver, wandered(number, number % 7, free_cells=2), AMPLE)
    assert min(seen[Verdict.SOLVABLE], seen[Verdict.UNSOLVABLE]) > 20
    assert not seen[Verdict.UNKNOWN]


def test_under_any_rules_and_a_small_budget(solver):
    seen = Counter()

    @settings(seeded)
    @given(game=games())
    def check(game):
        seen.update(check_against_single_searches(solver, game, Limits(20_000)))

    check()
    assert min(seen[Verdict.SOLVABLE], seen[Verdict.UNSOLVABLE]) > 20
    assert seen[Verdict.UNKNOWN] < seen.total() / 20


def test_four_empty_cells_need_no_more_searches_than_one(solver):
    assert len(analyze_moves(solver, fresh(1), AMPLE).moves) == 32
    assert len(solver.results) <= 8


def test_moves_that_can_be_taken_back_need_no_search(solver):
    position = table("KS QS", "KH", "", "", "", "", "", "", home=(13, 13, 12, 11))
    analysis = analyze_moves(solver, Game.replay(position), AMPLE)
    assert {each.verdict for each in analysis.moves} == {Verdict.SOLVABLE}
    assert len(solver.results) <= 3 < len(analysis.moves)


def test_a_lost_position_settles_all_its_moves(solver):
    game = wandered(LOST_DEAL, 3)
    analysis = analyze_moves(solver, game, AMPLE)
    assert {analysis.verdict, *(each.verdict for each in analysis.moves)} == {Verdict.UNSOLVABLE}


def test_hard_moves_leave_the_others_their_share(solver):
    budget, mixed = 40_000, 0
    for number in range(1, 21):
        game = fresh(number, free_cells=2)
        solver.results.clear()
        analysis = analyze_moves(solver, game, Limits(budget))
        assert solver.states_used() <= budget
        undecided = [each.move for each in analysis.moves if each.verdict is Verdict.UNKNOWN]
        for move in undecided:
            if move.destination is Pile.CELL_A and (after := game.position.play(move)) in solver.granted:
                assert solver.granted[after] >= budget // len(analysis.moves)
                mixed += len(undecided) < len(analysis.moves)
    assert mixed


def test_games_that_are_over(solver):
    won = Position(((),) * 8, foundations=(13,) * 4)
    stuck = table("KC", "KD", "KH", "9C", "9D", "9H", "9S", "KS", cells="")
    assert analyze_moves(solver, Game.replay(won), AMPLE) == Analysis(verdict=Verdict.SOLVABLE, moves=())
    assert analyze_moves(solver, Game.replay(stuck), AMPLE) == Analysis(verdict=Verdict.UNSOLVABLE, moves=())


@pytest.mark.parametrize(("limits", "reason"), SPENT)
def test_no_verdict_is_guessed(solver, limits, reason):
    analysis = analyze_moves(solver, fresh(LOST_DEAL), limits)
    assert {analysis.verdict, *(each.verdict for each in analysis.moves)} == {Verdict.UNKNOWN}
    assert analysis.stop_reason is reason
