import random
import tracemalloc

import pytest

from freecell_service.analysis import analyze_moves, get_hint, review_game, win_graph
from freecell_service.game import AutoPlay, Game, Position, Rules, parse_moves
from freecell_service.solver import Limits, SolutionKind, Solver, StopReason, Verdict
from tests.analysis.searching import AMPLE, LOST_DEAL, SPENT
from tests.game.positions import wander
from tests.house_positions import CASES

AUTO_PLAY = Rules(auto_play=AutoPlay.MICROSOFT)


def played(number, text, rules=AUTO_PLAY):
    return Game.replay(Position.deal(number), parse_moves(text), rules)


def won_game(solver, number, kind=SolutionKind.ANY):
    start = Position.deal(number)
    return Game.replay(start, solver.solve(start, AUTO_PLAY, AMPLE, kind).moves, AUTO_PLAY)


def assert_adds_up(review):
    left = review.par
    for each in review.moves:
        if each.verdict is Verdict.SOLVABLE:
            assert each.cost == 1 + each.moves_to_win - left >= 0
            assert (each.better is not None) == (each.cost > 0)
            left = each.moves_to_win
        assert each.better != each.move


def assert_better_moves_win(solver, game, review):
    for each, before in zip(review.moves, game.positions_after(range(len(game.moves))), strict=True):
        if each.better:
            assert each.better in before.legal_moves(game.rules)
            after = before.play(each.better, game.rules)
            assert solver.solve(after, game.rules, AMPLE).verdict is Verdict.SOLVABLE


def test_a_won_games_costs_add_up_to_its_length_less_par(solver):
    game = won_game(solver, 617)
    review = review_game(solver, game, AMPLE)
    assert_adds_up(review)
    assert sum(each.cost for each in review.moves) == len(game.moves) - review.par > 0
    assert review.stop_reason is None


def test_idle_moves_cost_one_each(solver):
    moves = won_game(solver, 1, SolutionKind.SHORT).moves
    at = next(index for index, move in enumerate(moves) if move.destination.symbol == "a") + 1
    game = Game.replay(Position.deal(1), [*moves[:at], *parse_moves("ad da"), *moves[at:]], AUTO_PLAY)
    assert [each.cost for each in review_game(solver, game, AMPLE).moves[at : at + 2]] == [1, 1]


def test_the_losing_move_gets_one_that_keeps_the_win(solver):
    *before, losing = review_game(solver, played(1, "3a 6d 2b 5c", Rules()), AMPLE).moves
    assert {each.verdict for each in before} == {Verdict.SOLVABLE}
    assert (losing.verdict, losing.cost, losing.moves_to_win) == (Verdict.UNSOLVABLE, 0, 0)
    mended = played(1, "3a 6d 2b", Rules()).position.play(losing.better)
    assert solver.solve(mended, Rules(), AMPLE).verdict is Verdict.SOLVABLE


def test_a_lost_deal_has_no_par_and_blames_no_move(solver):
    review = review_game(solver, played(LOST_DEAL, "1a"), AMPLE)
    assert (review.par, review.moves[0].verdict, review.moves[0].better) == (0, Verdict.UNSOLVABLE, None)


@pytest.mark.parametrize(("limits", "reason"), SPENT)
def test_a_spent_budget_guesses_nothing(solver, limits, reason):
    review = review_game(solver, played(LOST_DEAL, "1a"), limits)
    assert (review.moves[0].verdict, review.stop_reason) == (Verdict.UNKNOWN, reason)


@pytest.mark.parametrize("states", [1, 3000, 40_000])
def test_a_small_budget_says_that_its_lengths_are_rough(solver, states):
    review = review_game(solver, won_game(solver, 617), Limits(states))
    assert_adds_up(review)
    assert review.stop_reason is StopReason.STATE_LIMIT


def test_a_long_game_is_searched_once_for_each_distinct_position(solver, monkeypatch):
    searched, beam_search = [], solver.beam_search
    monkeypatch.setattr(solver, "beam_search", lambda *given: searched.append(given) or beam_search(*given))
    review = review_game(solver, played(1, "1a " + "ab ba " * 4999), AMPLE)
    assert {each.cost for each in review.moves[1:]} == {1}
    assert len(searched) <= 4


def test_a_better_move_names_the_piles_of_its_own_position(solver):
    """The same position recurs with its card in each of the cells."""
    game = played(1, "6a ab bc cd da ab")
    review = review_game(solver, game, AMPLE)
    assert all(each.better for each in review.moves[1:])
    assert_better_moves_win(solver, game, review)


def test_a_review_stays_within_the_memory_that_it_counts(solver, monkeypatch):
    def watched(*given):
        counted.append(solver.memory.used)
        return Solver.beam_search(solver, *given)

    game, counted = won_game(solver, 617), []
    whole = review_game(solver, game, Limits(300_000))
    monkeypatch.setattr(win_graph, "MOST_POSITIONS", 500)
    monkeypatch.setattr(solver, "beam_search", watched)
    tracemalloc.start()
    try:
        review = review_game(solver, game, Limits(300_000))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 1.5 * min(counted) < 600_000
    assert solver.memory.used == 0
    assert_adds_up(review)
    assert_better_moves_win(solver, game, review)
    assert whole.par <= review.par <= whole.par + 3


def test_every_analysis_follows_the_house_rules(solver):
    rng = random.Random(1)
    for position, rules, is_won, _ in rng.sample(CASES, 80):
        game = Game.replay(position, (), rules)
        for each in analyze_moves(solver, game, AMPLE).moves:
            assert (
                each.verdict is solver.solve(game.position.play(each.move, rules), game.rules, AMPLE).verdict
            )
        strayed = wander(game.start, game.rules, rng, 4)
        review = review_game(solver, strayed, AMPLE)
        assert_adds_up(review)
        assert_better_moves_win(solver, strayed, review)
        assert bool(review.par) == is_won or game.position.is_won
        while (hint := get_hint(solver, game, AMPLE).move) and len(game.moves) < 200:
            game = Game.replay(position, (*game.moves, hint), rules)
        assert game.position.is_won == is_won
