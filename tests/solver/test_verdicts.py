import random
from collections import Counter
from dataclasses import replace

import pytest

from freecell_service.game import DealNumberError, Position, Rules, Setup, Supermove
from freecell_service.solver import Limits, MemoryBudget, SolutionKind, Solver, Verdict
from tests.solver.naive import GAMES, can_be_won, endgame, name_of

AMPLE = Limits(5_000_000)


def test_verdicts_equal_a_naive_search(solver):
    rng, seen = random.Random(1), Counter()
    for cells, lowest, highest in [(0, 0, 8), (0, 4, 9), (1, 0, 2), (1, 7, 9), (2, 8, 10)] * 30:
        position = endgame(rng, Setup.of(free_cells=cells), lowest, highest, evenly=True)
        if (expected := can_be_won(position, 250)) is not None:
            verdict = solver.solve(position, Rules(), AMPLE).verdict
            assert verdict is (Verdict.SOLVABLE if expected else Verdict.UNSOLVABLE), repr(position)
            seen[verdict] += 1
    assert min(seen[Verdict.SOLVABLE], seen[Verdict.UNSOLVABLE]) >= 25


@pytest.mark.parametrize("setup", [each for each in GAMES[1:] if each.columns <= 10], ids=name_of)
def test_verdicts_in_other_games_equal_a_naive_search(solver, setup):
    rng, seen = random.Random(name_of(setup)), Counter()
    for _ in range(300):
        cells, highest = (2, 9) if seen[Verdict.SOLVABLE] < seen[Verdict.UNSOLVABLE] else (0, 4)
        game = replace(setup, free_cells=rng.randint(0, cells))
        position = endgame(rng, game, highest - 4, highest, evenly=True)
        if (expected := can_be_won(position, 300)) is not None:
            verdict = solver.solve(position, Rules(), AMPLE).verdict
            assert verdict is (Verdict.SOLVABLE if expected else Verdict.UNSOLVABLE), repr(position)
            seen[verdict] += 1
        if min(seen[Verdict.SOLVABLE], seen[Verdict.UNSOLVABLE]) >= 6:
            return
    pytest.fail(f"too few positions were small enough: {seen}")


@pytest.mark.parametrize("setup", GAMES[1:], ids=name_of)
def test_a_batch_of_another_game_says_what_single_searches_say(solver, setup):
    numbers, limits = range(1, 21), Limits(20_000)
    singly = [solver.solve(Position.from_deal(n, setup), Rules(), limits, SolutionKind.NONE) for n in numbers]
    assert solver.solve_deals(numbers, setup, Rules(), limits) == singly


@pytest.mark.parametrize("number", [11982, 146692, 186216, 455889, 495505, 512118, 517776, 781948, -1, -2])
def test_the_known_lost_deals_are_proved_lost(solver, number):
    assert solver.solve(Position.deal(number), Rules(), AMPLE).verdict is Verdict.UNSOLVABLE


@pytest.mark.parametrize(
    ("number", "cells"), [(1941, 4), (98714, 4), (11982, 5), (210, 1), (282, 1), (3178, 0)]
)
def test_wins_that_unsound_pruning_loses_are_found(solver, number, cells):
    assert solver.solve(Position.deal(number, free_cells=cells), Rules(), AMPLE).verdict is Verdict.SOLVABLE


def test_a_won_game_is_solvable_without_a_move(solver):
    won = Position(((),) * 8, foundations=(13,) * 4)
    for kind in SolutionKind:
        result = solver.solve(won, Rules(), Limits(1), kind)
        assert (result.verdict, result.moves) == (Verdict.SOLVABLE, ())


def test_a_whole_deck_in_one_column_is_decided(solver):
    cards = list(range(52))
    random.Random(1).shuffle(cards)
    position = Position((tuple(cards), *[()] * 7), ())
    assert solver.solve(position, Rules(), AMPLE).verdict is not Verdict.UNKNOWN


@pytest.mark.parametrize("kind", [SolutionKind.NONE, SolutionKind.ANY])
@pytest.mark.parametrize("cells", [1, 4])
def test_a_batch_says_what_single_searches_say(solver, kind, cells):
    numbers, rules, limits = [5, -1, 11982, 5, -2, *range(600, 640), 2**33 - 1], Rules(), Limits(150_000)
    singly = [
        solver.solve(Position.deal(number, free_cells=cells), rules, limits, kind) for number in numbers
    ]
    assert solver.solve_deals(numbers, Setup.of(free_cells=cells), rules, limits, kind) == singly


@pytest.mark.parametrize("number", [0, -3, 2**33])
def test_a_batch_refuses_a_deal_that_does_not_exist(solver, number):
    with pytest.raises(DealNumberError):
        solver.solve_deals([1, number], Setup.of(), Rules(), AMPLE)


def test_earlier_searches_leave_no_trace(solver):
    solver.solve(Position.deal(3, variant="seahaven"), Rules(Supermove.SINGLE_CARD), Limits(9000))
    solver.solve(Position.deal(-2), Rules(), Limits(300_000))
    solver.solve(
        Position.deal(7, free_cells=3), Rules(Supermove.SINGLE_CARD), Limits(9000), SolutionKind.SHORT
    )
    for kind in SolutionKind:
        arguments = Position.deal(617), Rules(), Limits(9000), kind
        assert solver.solve(*arguments) == Solver(MemoryBudget(1 << 30)).solve(*arguments)
