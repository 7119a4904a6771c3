"""The search's fingerprint: a refactoring keeps these numbers, and a change to the search updates them."""

import pytest

from freecell_service.game import Position, Rules, Setup, Supermove
from freecell_service.solver import Limits, SolutionKind

LIMITS = Limits(2_000_000)
SINGLE_CARDS = Rules(supermove=Supermove.SINGLE_CARD)


@pytest.mark.parametrize(
    ("numbers", "cells", "rules", "kind", "states", "moves"),
    [
        pytest.param(range(1, 501), 4, Rules(), SolutionKind.NONE, 39_119, 0, id="best-first"),
        pytest.param(range(1, 51), 4, Rules(), SolutionKind.ANY, 2_973, 4_484, id="polish"),
        pytest.param(range(1, 4), 4, SINGLE_CARDS, SolutionKind.SHORT, 285_041, 235, id="beams"),
        pytest.param([2, 3, 6], 4, SINGLE_CARDS, SolutionKind.SHORTEST, 45_439, 227, id="macro-moves"),
        pytest.param([3, 46], 4, Rules(), SolutionKind.SHORTEST, 7_806, 138, id="a-star"),
        pytest.param(range(1, 41), 2, Rules(), SolutionKind.NONE, 177_778, 0, id="exhaustive"),
        pytest.param([11982], 4, Rules(), SolutionKind.NONE, 16_669, 0, id="proof"),
        pytest.param([138026], 3, Rules(), SolutionKind.NONE, 42_339, 0, id="abstraction"),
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
        ("bakers_game", 102_273),
        ("ko_bakers_game", 200_643),
        ("eight_off", 11_853),
        ("seahaven", 122_485),
        ("forecell", 120_888),
    ],
)
def test_so_does_the_search_in_each_other_game(solver, variant, states):
    results = solver.solve_deals(range(1, 41), Setup.of(variant), Rules(), LIMITS)

    assert sum(result.states for result in results) == states
