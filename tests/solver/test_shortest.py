"""Shortest solutions and their bounds, against the plain rules."""

import itertools
import math
import random
from dataclasses import replace

import pytest

from freecell_service.game import (
    AutoPlay,
    Game,
    Move,
    Pile,
    Position,
    Rules,
)
from freecell_service.solver import (
    Limits,
    MemoryBudget,
    SolutionKind,
    Solver,
    StopReason,
    Verdict,
    ruleset_of,
)
from freecell_service.solver.memory import Arena
from freecell_service.solver.optimal.shortest import Optimiser
from freecell_service.solver.search.shortening import Shortener
from tests.solver.breadth_first import fewest_moves
from tests.solver.naive import (
    GAMES,
    HOUSE_RULES,
    SINGLE_CARDS,
    distinct_successors,
    endgame,
    heap,
    rules_id,
    wander,
)
from tests.solver.supervisors import StopsAfter

AMPLE = Limits(10**6)
AUTO_PLAY = Rules(auto_play=AutoPlay.MICROSOFT)
DETOUR = (Move(Pile.COLUMN_1, Pile.CELL_A),) * 20

under_all_rules = pytest.mark.parametrize("rules", HOUSE_RULES, ids=rules_id)


@pytest.fixture(scope="module")
def optimise(solver):
    """`SHORTEST`, told of a win far too long to help, so that A* must find the best itself. None if lost."""
    memory = MemoryBudget(1 << 30)
    optimiser = Optimiser(memory, Shortener(Arena(memory)))

    def optimise(position, rules, limits=AMPLE):
        won = solver.solve(position, rules, AMPLE)
        if won.verdict is not Verdict.SOLVABLE:
            return None
        if position.is_won:
            return won
        return optimiser.optimise(
            won._replace(states=0, moves=won.moves + DETOUR),
            position,
            ruleset_of(position.setup, rules),
            limits,
        )

    return optimise


@under_all_rules
def test_the_length_is_that_of_a_breadth_first_search(optimise, rules):
    rng = random.Random(str(rules))
    for setup in [GAMES[0], *rng.sample(GAMES, 3)]:
        sizes = itertools.chain(
            [6] if rules.auto_play is AutoPlay.NONE else [11, 9], itertools.repeat(5, 30), itertools.repeat(3)
        )
        positions = (heap(rng, setup, size) for size in sizes)
        position, fewest = next(
            (each, n) for each in positions if 0 < (n := fewest_moves(each, rules, most=400) or 0) < math.inf
        )
        result = optimise(position, rules)
        assert result.at_least == len(result.moves) == fewest, position


@under_all_rules
def test_the_length_is_one_more_than_after_the_best_move(optimise, rules):
    """This holds of the true lengths alone, and can be tried on far larger positions."""
    rng, compared = random.Random(str(rules)), 0
    for setup in itertools.islice(itertools.cycle(rng.sample(GAMES, len(GAMES))), 40):
        position = endgame(rng, replace(setup, free_cells=rng.randint(0, 3)), 6, 9)
        if (result := optimise(position, rules, Limits(5000))) and result.is_shortest:
            results = [optimise(after, rules) for after in distinct_successors(position, rules)]
            assert all(each.is_shortest for each in (result, *results) if each)
            assert result.at_least == 1 + min(each.at_least for each in results if each), position
            assert Game.replay(position, result.moves, rules).position.is_won
            if (compared := compared + 1) == 3:
                break
    assert compared == 3


@under_all_rules
def test_no_move_lowers_the_first_bound_by_more_than_one(optimise, rules):
    rng = random.Random(str(rules))
    for setup in rng.sample(GAMES, 2):
        start = Position.from_deal(rng.randint(1, 10**6), replace(setup, free_cells=8))
        *_, position = wander(rng, start, 12)
        if before := optimise(position, rules, Limits(0)):
            results = [optimise(after, rules, Limits(0)) for after in distinct_successors(position, rules)]
            assert before.at_least <= 1 + min(each.at_least for each in results if each), position


def test_auto_play_waits_for_the_first_move(solver):
    position = Position.parse("Foundations: C-Q D-Q H-K S-K\n: KC KD" + "\n:" * 7)
    result = solver.solve(position, AUTO_PLAY, AMPLE, SolutionKind.SHORTEST)
    assert result.at_least == len(result.moves) == 1


@pytest.mark.parametrize(("number", "length"), [(2, 75), (3, 73), (6, 79), (7, 76), (17, 75), (20, 74)])
def test_the_optima_are_those_that_sukegawa_and_hoki_published(solver, number, length):
    result = solver.solve(Position.deal(number), SINGLE_CARDS, AMPLE, SolutionKind.SHORTEST)
    assert (result.at_least, len(result.moves), result.shortening_stopped) == (length, length, None)


@pytest.mark.parametrize("most", [200, 201, 400, 5000, 40_000])
@pytest.mark.parametrize("rules", [SINGLE_CARDS, AUTO_PLAY], ids=["single", "auto-play"])
def test_the_state_limit_is_exact_and_leaves_a_win_and_a_bound(solver, rules, most):
    game = Position.deal(1), rules, Limits(most), SolutionKind.SHORTEST
    result = solver.solve(*game)
    assert (result.states, result.shortening_stopped, result.stop_reason) == (
        most,
        StopReason.STATE_LIMIT,
        None,
    )
    assert 20 < result.at_least < len(result.moves)
    assert solver.solve(*game) == result


@pytest.mark.parametrize("kind", [SolutionKind.SHORT, SolutionKind.SHORTEST])
@pytest.mark.parametrize(
    ("limits", "cap", "reason"),
    [
        (lambda: Limits(5000), 1 << 30, StopReason.STATE_LIMIT),
        (lambda: Limits(10**9), 1 << 20, StopReason.MEMORY_LIMIT),
        (lambda: Limits(10**9, supervisor=StopsAfter(5)), 1 << 30, StopReason.STOPPED),
        (lambda: Limits(10**9, seconds=0.02), 1 << 30, StopReason.TIME_LIMIT),
    ],
)
def test_a_limit_that_ends_the_shortening_is_named(kind, limits, cap, reason):
    memory = MemoryBudget(cap)
    result = Solver(memory).solve(Position.deal(1), SINGLE_CARDS, limits(), kind)
    assert (result.stop_reason or result.shortening_stopped) is reason
    assert memory.used == 0


def test_a_limit_that_changed_nothing_is_not_named(solver):
    ending = Position.parse("Foundations: C-J D-Q H-K S-K\n: QC KC KD" + "\n:" * 7)
    assert solver.solve(ending, Rules(), Limits(1000), SolutionKind.SHORT).shortening_stopped is None
    assert solver.solve(Position.deal(1), SINGLE_CARDS, Limits(200)).shortening_stopped is None
