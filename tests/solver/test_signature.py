"""The search's fingerprint: a refactoring keeps these numbers, and a change to the search updates them."""

import pytest

from freecell_service.game import Position, Rules, Setup, Supermove
from freecell_service.solver import Limits, SolutionKind

LIMITS = Limits(2_000_000)
SINGLE_CARDS = Rules(supermove=Supermove.SINGLE_CARD)


@pytest.mark.parametrize(
    ("numbers", "cells", "rules", "kind", "states", "moves"),
    [
        pytest.param(range(1, 501), 4, Rules(), SolutionKind.NONE, 39_722, 0, id="best-first"),
        pytest.param(range(1, 51), 4, Rules(), SolutionKind.ANY, 2_746, 4_498, id="polish"),
        pytest.param(range(1, 4), 4, SINGLE_CARDS, SolutionKind.SHORT, 285_003, 235, id="beams"),
        pytest.param([2, 3, 6], 4, SINGLE_CARDS, SolutionKind.SHORTEST, 45_390, 227, id="macro-moves"),
        pytest.param([3, 46], 4, Rules(), SolutionKind.SHORTEST, 7_789, 138, id="a-star"),
        pytest.param(range(1, 41), 2, Rules(), SolutionKind.NONE, 192_225, 0, id="exhaustive"),
        pytest.param([11982], 4, Rules(), SolutionKind.NONE, 18_437, 0, id="proof"),
        pytest.param([138026], 3, Rules(), SolutionKind.NONE, 42_338, 0, id="abstraction"),
    ],
)
def test_the_search_takes_the_same_course(solver, numbers, cells, rules, kind, states, moves):
    results = [
        solver.solve(Position.deal(number, free_cells=cells), rules, LIMITS, kind) for number in numbers
    ]

    assert sum(result.states for result in results) == states
    assert sum(len(result.moves) for result in results) == moves


@pytest.mark.parametrize(
    ("variant", "states"),
    [
        ("bakers_game", 100_031),
        ("ko_bakers_game", 215_147),
        ("eight_off", 3_519),
        ("seahaven", 108_330),
        ("forecell", 108_079),
    ],
)
def test_so_does_the_search_in_each_other_game(solver, variant, states):
    results = solver.solve_deals(range(1, 41), Setup.of(variant), Rules(), LIMITS)

    assert sum(result.states for result in results) == states
