"""Every question under a goal, against a breadth-first search."""

import math
import random
from collections import Counter
from dataclasses import replace

import pytest

from freecell_service.analysis import (
    Outcome,
    Pick,
    PickError,
    PickTerms,
    analyze_moves,
    find_losing_move,
    get_hint,
    pick_deal,
    review_game,
)
from freecell_service.analysis.hints import HARDER_STATES, QUICK_STATES
from freecell_service.analysis.picking import LIMITED_CANDIDATES
from freecell_service.game import AutoPlay, Game, Goal, Pile, Position, Rules, Setup, parse_moves
from freecell_service.solver import Result, SolutionKind, StopReason, Verdict
from tests.analysis.searching import AMPLE, fresh
from tests.analysis.test_hints import follow_hints
from tests.analysis.test_picking import candidates
from tests.analysis.test_review import assert_adds_up
from tests.game.positions import wander
from tests.solver.breadth_first import fewest_moves
from tests.solver.naive import GAMES, HOUSE_RULES, endgame, rules_id
from tests.solver.test_goals import FOUR_ACES, near_goal, within

SHORT = SolutionKind.SHORT
SOME_RULES = HOUSE_RULES[::7]


def challenges(rules, count):
    """Small games with a goal, and no move to spare, one, or no limit. Each comes with its fewest moves."""
    rng = random.Random(str(rules))
    for spare in [0, 1, None] * count:
        fewest = None
        while fewest not in range(2, 9):
            position = endgame(
                rng, replace(rng.choice(GAMES), free_cells=rng.randint(0, 2)), 3, 9, evenly=True
            )
            rules = replace(rules, goal=near_goal(rng, position), auto_play_at_start=False)
            fewest = fewest_moves(position, rules, most=40)
        yield Game.replay(position, (), within(rules, None if spare is None else fewest + spare)), fewest


def distance(position, rules):
    """Infinity if the goal is out of reach in the moves left, and None if the search is too large."""
    fewest, left = fewest_moves(position, rules, most=100), rules.goal.max_moves
    return math.inf if fewest and left is not None and fewest > left else fewest


def assert_estimates(length, fewest, rules):
    """A length is that of a real win, so it fits the limit, but a beam may miss the shortest."""
    assert fewest <= length <= fewest + 2
    assert length == math.inf or rules.goal.max_moves is None or length <= rules.goal.max_moves


@pytest.mark.parametrize("rules", SOME_RULES, ids=rules_id)
def test_verdicts_on_moves_and_their_distances(solver, rules):
    seen = Counter()
    for game, fewest in challenges(rules, 1):
        plain = {each.move: each for each in analyze_moves(solver, game, AMPLE).moves}
        moves = analyze_moves(solver, game, AMPLE, SHORT).moves
        assert sorted(plain) == sorted(each.move for each in moves) == game.position.legal_moves(game.rules)
        assert_estimates(moves[0].moves_to_win, fewest, game.rules)
        for each in moves:
            assert plain[each.move] == replace(each, moves_to_win=0)
            if (after := distance(game.position.play(each.move, game.rules), game.rules_at(1))) is not None:
                assert each.verdict is (Verdict.UNSOLVABLE if after == math.inf else Verdict.SOLVABLE), game
                assert_estimates(each.moves_to_win or math.inf, after + 1, game.rules)
                seen[each.verdict] += 1
    assert seen[Verdict.SOLVABLE]


@pytest.mark.parametrize("rules", SOME_RULES, ids=rules_id)
def test_hints_reviews_and_the_losing_move(solver, rules):
    for game, fewest in challenges(rules, 1):
        assert_estimates(len(follow_hints(solver, game, SHORT)), fewest, game.rules)
        review = review_game(solver, Game.replay(game.start, follow_hints(solver, game), game.rules), AMPLE)
        assert review.won
        assert_estimates(review.par, fewest, game.rules)
        assert {each.verdict for each in review.moves} == {Verdict.SOLVABLE}

        strayed = wander(game.start, game.rules, random.Random(fewest), min(fewest, 3))
        review, found = review_game(solver, strayed, AMPLE), find_losing_move(solver, strayed, AMPLE)
        assert_adds_up(review)
        lost = [index for index, each in enumerate(review.moves) if each.verdict is Verdict.UNSOLVABLE]
        assert (found.outcome, found.index) == (
            (Outcome.FOUND, lost[0]) if lost else (Outcome.STILL_WINNABLE, None)
        )
        assert get_hint(solver, strayed, AMPLE).verdict is review.moves[-1].verdict
        for played, position in enumerate(strayed.positions_after(range(1, len(strayed.moves) + 1)), 1):
            each = review.moves[played - 1]
            length = each.moves_to_win if each.verdict is Verdict.SOLVABLE else math.inf
            if (exact := distance(position, strayed.rules_at(played))) is not None:
                assert_estimates(length, exact, strayed.rules_at(played))


def test_with_no_move_to_spare_a_move_between_cells_loses(solver):
    win = solver.solve(Position.deal(24), Rules(goal=FOUR_ACES), AMPLE, SolutionKind.SHORTEST).moves
    at = next(index for index, move in enumerate(win) if move.destination is Pile.CELL_A) + 1
    game = Game.replay(Position.deal(24), win[:at], Rules(goal=FOUR_ACES.within(len(win))))
    verdicts = {str(each.move): each.verdict for each in analyze_moves(solver, game, AMPLE).moves}
    assert (verdicts["ad"], verdicts[str(win[at])]) == (Verdict.UNSOLVABLE, Verdict.SOLVABLE)


def test_a_loose_limit_does_not_make_hints_wander(solver):
    assert follow_hints(solver, fresh(1, Rules(goal=Goal(max_moves=5000)))) == follow_hints(solver, fresh(1))


@pytest.mark.parametrize("size", [QUICK_STATES, HARDER_STATES, AMPLE.max_states])
@pytest.mark.parametrize("played", ["", "1a ab ba"])
def test_hints_go_on_when_no_later_search_finds_a_win(solver, monkeypatch, played, size):
    """Only one position's search succeeds. Three moves in, that position soon stops being an anchor."""
    game = Game.replay(Position.deal(1), parse_moves(played), Rules(goal=FOUR_ACES.within(40)))
    propose = solver.propose

    def failing(position, rules, limits):
        if rules == game.rules_now and limits.max_states >= size:
            return propose(position, rules, limits)
        return Result(Verdict.UNKNOWN, limits.max_states, stop_reason=StopReason.STATE_LIMIT)

    monkeypatch.setattr(solver, "propose", failing)
    assert len(follow_hints(solver, game)) > 8


def test_a_pick_is_the_first_candidate_in_which_the_goal_is_possible(solver):
    rules = Rules(goal=FOUR_ACES)
    lengths = (
        (number, len(solver.solve(Position.deal(number), rules, AMPLE, SolutionKind.SHORTEST).moves))
        for number in candidates("monday", 1_000_000)
    )
    first = next(number for number, length in lengths if length <= 9)
    assert first != pick_deal(solver, PickTerms("monday"), AMPLE).number
    assert pick_deal(solver, PickTerms("monday", rules=within(rules, 9)), AMPLE) == Pick(number=first)


@pytest.mark.parametrize(
    ("goal", "variant", "fewest"),
    [
        (Goal(), "freecell", 52),
        (Goal(), "beleaguered_castle", 48),
        (Goal("9C 9D 9H 9S", count=3), "freecell", 27),
        (Goal("KC 2D 3D 5H", count=2), "freecell", 3),
    ],
)
def test_a_limit_below_the_moves_home_is_refused_at_once(goal, variant, fewest):
    PickTerms(setup=Setup.of(variant), rules=Rules(goal=goal.within(fewest)))
    with pytest.raises(PickError, match=f"max_moves: .* {fewest} "):
        PickTerms(setup=Setup.of(variant), rules=Rules(goal=goal.within(fewest - 1)))


def test_a_goal_that_no_deal_allows_is_soon_given_up(solver):
    terms = PickTerms("monday", rules=Rules(auto_play=AutoPlay.MICROSOFT, goal=Goal(max_moves=0)))
    assert pick_deal(solver, terms, AMPLE) == Pick(number=None)
    assert len(solver.results) <= LIMITED_CANDIDATES
