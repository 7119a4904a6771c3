"""Whole games of the simulated player: a careless opening, then plans that it tries before it plays one."""

from collections.abc import Iterator, Sequence

import numpy as np

from freecell_service.solver.jit.decorators import entry_point, inline, routine
from freecell_service.solver.jit.records import Array
from freecell_service.solver.simulation.habits import Dice, dig, happens, roll, seed, unpark
from freecell_service.solver.simulation.table import COLUMNS, NO_CARD, Table, auto_play, highest, lay_out

GAMES = 64
CARELESS_MOVES = 3
PLANS_COMPARED = 4
STEPS_PER_PLAN = 10
KEEPS_DIGGING = 75
"""How often, in percent, a plan's next step is in the same column."""
PATIENCE = 40
"""The game is given up when so many plans in a row gain nothing."""
MOST_PLANS = 1000
"""What a game counts as if it is given up, or takes more."""
EFFORT_PER_DOUBLING = 6

_GAMES_PER_SLICE = 4
_MOST_PER_GAME = (MOST_PLANS**EFFORT_PER_DOUBLING).bit_length() - 1
_PLAYED, _IMAGINED, _BEST = _TABLES = range(3)


def effort_bounds(columns: Sequence[Sequence[int]]) -> Iterator[tuple[int, int]]:
    """Plays the games a fraction of a millisecond at a time, and yields the least and the most that their
    total effort can still be. The last two are equal. The order of the eight columns makes no difference.
    """
    layout = np.array(
        [card for column in sorted(map(tuple, columns)) for card in (*column, NO_CARD)], np.uint8
    )
    tables, dice = np.empty(len(_TABLES), Table.dtype()), np.empty(1, Dice.dtype())
    effort = 0
    for first in range(0, GAMES, _GAMES_PER_SLICE):
        end = first + _GAMES_PER_SLICE
        effort += play_games(tables, dice, layout, first, end)
        yield effort, effort + (GAMES - end) * _MOST_PER_GAME


@entry_point
def play_games(tables: Array, dice: Array, layout: Array, first: int, end: int) -> int:
    """The effort of the games with these numbers. That of one is the logarithm of the plans that it took."""
    effort = 0
    for number in range(first, end):
        seed(dice[0], number)
        _open(tables[_PLAYED], dice[0], layout)
        plans, power = _plans_to_win(tables, dice[0]), 1
        for _ in range(EFFORT_PER_DOUBLING):
            power *= max(plans, 1)
        effort += highest(power)
    return effort


@inline
def _open(table: Table, dice: Dice, layout: Array) -> None:
    lay_out(table, layout)
    auto_play(table)
    for _ in range(CARELESS_MOVES):
        dig(table, dice, roll(dice, COLUMNS))


@inline
def _plans_to_win(tables: Array, dice: Dice) -> int:
    """Compares a few plans, plays as far as the least cluttered position that they passed, and so on."""
    tables[_BEST] = tables[_PLAYED]
    plans = last_gain = 0
    while tables[_PLAYED].clutter:
        if plans - last_gain >= PATIENCE or plans >= MOST_PLANS:
            return MOST_PLANS
        for _ in range(PLANS_COMPARED):
            _imagine(tables, dice)
        plans += PLANS_COMPARED
        if tables[_BEST].clutter < tables[_PLAYED].clutter:
            tables[_PLAYED], last_gain = tables[_BEST], plans
    return plans


@routine
def _imagine(tables: Array, dice: Dice) -> None:
    """One plan: dig into a column, and now and then turn to another."""
    tables[_IMAGINED] = tables[_PLAYED]
    table, column = tables[_IMAGINED], roll(dice, COLUMNS)
    for _ in range(STEPS_PER_PLAN):
        has_moved = dig(table, dice, column)
        if has_moved:
            unpark(table, dice)
            if table.clutter < tables[_BEST].clutter:
                tables[_BEST] = table
        if not (has_moved and happens(dice, KEEPS_DIGGING)):
            column = roll(dice, COLUMNS)
