"""Goals and limits on moves, against a breadth-first search."""

import math
import random
from collections import Counter
from dataclasses import replace

import pytest

from freecell_service.game import DECK, Game, Goal, Position, Rules, Setup, rank_of
from freecell_service.solver import Limits, SolutionKind, StopReason, Verdict
from tests.solver.breadth_first import fewest_moves
from tests.solver.naive import GAMES, HOUSE_RULES, SINGLE_CARDS, distinct_successors, endgame, rules_id

AMPLE = Limits(10**6)
FOUR_ACES, THREE_NINES = Goal("AC AD AH AS"), Goal("9C 9D 9H 9S", count=3)


def within(rules, moves):
    return replace(rules, goal=rules.goal.within(moves))


def length_of(result, position, rules):
    """Replaying also shows that no move follows the one that meets the goal."""
    assert Game.replay(position, result.moves, rules).is_won
    return len(result.moves)


def near_goal(rng, position):
    """Some cards that are not far from home, or are there already, of which only some may be needed."""
    near = [card for card in DECK if -1 <= rank_of(card) - position.foundations[card % 4] <= 3]
    cards = rng.sample(near, min(len(near), rng.randint(1, 6)))
    return Goal(cards, rng.randint(len(cards) // 2 or 1, len(cards)))


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=rules_id)
def test_lengths_and_verdicts_are_those_of_a_breadth_first_search(solver, rules):
    rng, seen = random.Random(str(rules)), Counter()
    while min(seen["won"], 4 * seen["lost"]) < 8:
        setup = replace(rng.choice(GAMES), free_cells=rng.randint(0, 2))
        position = endgame(rng, setup, 3, 9, evenly=True)
        rules = replace(rules, goal=near_goal(rng, position))
        if not (fewest := fewest_moves(position, rules, most=60)):
            continue
        if fewest == math.inf:
            for each in (rules, within(rules, 30)):
                assert solver.solve(position, each, AMPLE).verdict is Verdict.UNSOLVABLE, (position, rules)
            seen["lost"] += 1
            continue
        shortest = solver.solve(position, rules, AMPLE, SolutionKind.SHORTEST)
        assert shortest.at_least == length_of(shortest, position, rules) == fewest, (position, rules)
        for kind in (SolutionKind.ANY, SolutionKind.SHORT):
            assert length_of(solver.solve(position, rules, AMPLE, kind), position, rules) >= fewest
            assert (
                length_of(solver.solve(position, within(rules, fewest), AMPLE, kind), position, rules)
                == fewest
            )
        assert solver.solve(position, within(rules, fewest - 1), AMPLE).verdict is Verdict.UNSOLVABLE
        seen["won"] += fewest > 1


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=rules_id)
def test_the_fewest_moves_are_one_more_than_after_the_best_move(solver, rules):
    """This holds of the true lengths alone, and reaches far deeper than a breadth-first search."""
    rng = random.Random(str(rules))

    def shortest(position):
        return solver.solve(position, rules, Limits(20_000), SolutionKind.SHORTEST)

    while True:
        position = Position.from_deal(rng.randint(1, 10**6), replace(rng.choice(GAMES), free_cells=8))
        rules = replace(rules, goal=rng.choice([FOUR_ACES, Goal("2C 2D 2H 2S", count=2), Goal(count=5)]))
        if (result := shortest(position)).moves and result.is_shortest and result.states < 1000:
            break
    later = [
        each for each in map(shortest, distinct_successors(position, rules)) if each.verdict == "solvable"
    ]
    assert len(result.moves) == 1 + min(len(each.moves) for each in later), (position, rules)


@pytest.mark.parametrize(("number", "fewest"), [(2, 75), (3, 73), (17, 75)])
def test_a_win_within_a_limit_is_exact_at_the_published_optima(solver, number, fewest):
    def verdict(moves):
        [result] = solver.solve_deals([number], Setup.of(), within(SINGLE_CARDS, moves), AMPLE)
        return result.verdict

    assert (verdict(fewest), verdict(fewest - 1)) == (Verdict.SOLVABLE, Verdict.UNSOLVABLE)


def test_a_limit_that_is_neither_met_nor_ruled_out_is_unknown(solver):
    result = solver.solve(Position.deal(1), within(SINGLE_CARDS, 80), Limits(3000))
    assert (result.verdict, result.stop_reason, result.moves) == (Verdict.UNKNOWN, StopReason.STATE_LIMIT, ())
    assert result.states <= 3000


def test_a_limit_settles_a_game_that_is_too_hard_without_one(solver):
    position = Position.deal(384243, free_cells=2)
    assert solver.solve(position, Rules(), Limits(5000)).verdict is Verdict.UNKNOWN
    assert solver.solve(position, within(Rules(), 60), Limits(5000)).verdict is Verdict.UNSOLVABLE
    assert solver.solve(position, within(Rules(), 2**31 - 1), Limits(5000)).verdict is Verdict.UNKNOWN


def test_a_lost_deal_can_meet_a_smaller_goal(solver):
    goals = [Goal("AC AD AH AS", count=1), Goal(count=51)]
    results = [solver.solve_deals([11982], Setup.of(), Rules(goal=goal), AMPLE)[0] for goal in goals]
    assert [result.verdict for result in results] == [Verdict.SOLVABLE, Verdict.UNSOLVABLE]


def test_a_short_solution_heads_for_the_goal(solver):
    whole, nines, aimed, on_the_way = (
        Rules(),
        Rules(goal=THREE_NINES),
        0,
        0,
    )
    for position in map(Position.deal, range(1, 5)):
        aimed += length_of(solver.solve(position, nines, AMPLE, SolutionKind.SHORT), position, nines)
        win = solver.solve(position, whole, AMPLE, SolutionKind.SHORT).moves
        on_the_way += len(Game.replay_legal_part(position, win, nines)[0].moves)
    assert aimed < 0.95 * on_the_way
