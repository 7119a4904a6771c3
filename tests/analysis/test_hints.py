from itertools import pairwise

import pytest

from freecell_service.analysis import Hint, get_hint
from freecell_service.analysis.hints import ANCHOR_SPACINGS, earlier_anchors
from freecell_service.game import AutoPlay, Game, Rules, Supermove, parse_moves
from freecell_service.solver import SolutionKind, Verdict
from tests.analysis.searching import AMPLE, LOST_DEAL, SPENT, fresh, verdict_of, wandered


def follow_hints(solver, game, kind=SolutionKind.ANY):
    """The hints from here to the win, each of which must say how many are left."""
    hints = []
    while not game.is_won:
        assert len(hints) < 400
        hint = get_hint(solver, game, AMPLE, kind)
        assert hint.verdict is Verdict.SOLVABLE
        hints.append(hint)
        game = Game(
            game.start, (*game.moves, hint.move), game.rules, game.position.play(hint.move, game.rules)
        )
    assert get_hint(solver, game, AMPLE) == Hint(verdict=Verdict.SOLVABLE)
    moves = tuple(hint.move for hint in hints)
    assert [hint.moves_to_win for hint in hints] == list(range(len(moves), 0, -1))
    return moves


def dithered(length):
    """Deal 1, with one card passed from cell to cell."""
    moves = parse_moves("1a" + " ab ba" * length)[:length]
    return Game.replay(fresh(1).start, moves)


@pytest.mark.parametrize("auto_play", AutoPlay)
@pytest.mark.parametrize("supermove", Supermove)
def test_from_the_start_the_hints_are_the_solution(solver, supermove, auto_play):
    game = fresh(1, Rules(supermove=supermove, auto_play=auto_play))
    assert follow_hints(solver, game) == solver.solve(game.start, game.rules, AMPLE).moves


def test_after_wandering_the_hints_are_about_as_many_as_a_solution_s_moves(solver):
    games = [wandered(number, 1 + number % 5) for number in range(1, 13)]
    games = [game for game in games if verdict_of(solver, game.position) is Verdict.SOLVABLE]
    assert len(games) >= 6
    hints = sum(len(follow_hints(solver, game)) for game in games)
    assert hints <= 1.15 * sum(len(solver.solve(game.position, game.rules, AMPLE).moves) for game in games)


@pytest.mark.parametrize("length", [5, 125, 1019])
def test_hints_win_across_the_points_where_anchors_are_dropped(solver, length):
    assert follow_hints(solver, dithered(length))


def test_the_longest_game_takes_few_searches(solver):
    assert get_hint(solver, dithered(9999), AMPLE).move
    assert len(solver.results) <= 43


def test_an_anchor_is_dropped_only_for_a_coarser_one():
    """What the proof of progress rests on, for every length of game."""

    def coarseness(anchor):
        return next(spacing for spacing in ANCHOR_SPACINGS if anchor % spacing == 0)

    anchors = [{*earlier_anchors(length), length} for length in range(10_001)]
    for length, (before, after) in enumerate(pairwise(anchors), 1):
        assert after - before == {length}
        assert all(coarseness(dropped) < coarseness(length) for dropped in before - after)
    assert max(map(len, anchors)) <= 40


def test_a_lost_game_has_no_hint(solver):
    assert get_hint(solver, wandered(LOST_DEAL, 3), AMPLE) == Hint(verdict=Verdict.UNSOLVABLE)
    assert len(solver.results) == 1


@pytest.mark.parametrize(("limits", "reason"), SPENT)
def test_no_hint_is_guessed(solver, limits, reason):
    assert get_hint(solver, wandered(LOST_DEAL, 1), limits) == Hint(
        verdict=Verdict.UNKNOWN, stop_reason=reason
    )
