"""Hints and verdicts on moves with `SolutionKind.SHORT`."""

import pytest

import freecell
from freecell_service.analysis import analyze_moves
from freecell_service.game import AutoPlay, Game, Position, Rules, parse_moves
from freecell_service.solver import Limits, SolutionKind, StopReason, Verdict
from tests.analysis.searching import AMPLE, fresh
from tests.analysis.test_hints import follow_hints

SHORT = SolutionKind.SHORT
AUTO_PLAY = Rules(auto_play=AutoPlay.MICROSOFT)


def test_short_hints_come_near_par(solver):
    game = fresh(473694, AUTO_PLAY)
    par = len(solver.solve(game.start, AUTO_PLAY, AMPLE, SHORT).moves)
    assert len(follow_hints(solver, game, SHORT)) <= 1.1 * par < len(follow_hints(solver, game))


def test_distances_are_listed_best_first_and_change_no_verdict(solver):
    game = Game.replay(Position.deal(1), parse_moves("3a 6d 2b"))
    analysis = analyze_moves(solver, game, AMPLE, SHORT)
    verdicts = {each.move: each.verdict for each in analyze_moves(solver, game, AMPLE).moves}
    assert {each.move: each.verdict for each in analysis.moves} == verdicts
    lengths = [each.moves_to_win for each in analysis.moves]
    winning = list(verdicts.values()).count(Verdict.SOLVABLE)
    assert lengths == sorted(lengths[:winning]) + [0] * (len(lengths) - winning)
    assert 52 < lengths[0] <= len(solver.solve(game.position, game.rules, AMPLE, SHORT).moves) + 2
    assert next(each for each in analysis.moves if str(each.move) == "ac").moves_to_win == lengths[0] + 1
    assert analysis.stop_reason is None


@pytest.mark.parametrize("states", [3000, 40_000])
def test_a_small_budget_gives_every_solvable_move_a_rough_distance(solver, states):
    analysis = analyze_moves(solver, fresh(1), Limits(states), SHORT)
    assert analysis.stop_reason is StopReason.STATE_LIMIT
    assert analysis.moves[0].verdict is Verdict.SOLVABLE
    assert all(bool(each.moves_to_win) == (each.verdict is Verdict.SOLVABLE) for each in analysis.moves)


def test_the_calls_take_any_and_short_and_no_other_kind(server_address):
    aces = freecell.Rules(goal=freecell.Goal(cards=["AC", "AD", "AH", "AS"]))
    with freecell.Client(server_address) as client:
        fewest = len(client.solve(24, rules=aces, solution_kind="shortest").solution.moves)
        assert client.get_hint(24, rules=aces, solution_kind="short").moves_to_win == fewest
        assert client.analyze_moves(24, rules=aces, solution_kind="short").moves[0].moves_to_win == fewest
        assert client.analyze_moves(24, rules=aces).moves[0].moves_to_win == 0
        for call in (client.get_hint, client.analyze_moves):
            with pytest.raises(freecell.InvalidRequestError, match="solution_kind"):
                call(24, solution_kind="shortest")
