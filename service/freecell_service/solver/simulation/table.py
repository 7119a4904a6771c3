"""Standard FreeCell as the simulated player sees it, with a running measure of how far it is from a win.

A card is 4 * rank + suit, with ranks from 0 and suits in the order CDHS. A set of cards has a bit for each.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import (
    WORD_BITS,
    count_ones,
    leading_zeros,
    signed,
    trailing_zeros,
    unsigned,
)
from freecell_service.solver.jit.records import Array, Record

COLUMNS, CELLS, SUITS, CARDS = 8, 4, 4, 52
KING = 12
NO_CARD = CARDS
"""Lies under the foot of a column, and on top of an empty one."""

# A position's *clutter* is a sum of these over the cards that are not home, so it is 0 when the game is won.
PER_CARD = 16
IN_CELL = 96
AT_FOOT = 64
AT_FOOT_PER_RANK = 4
"""For each rank below a king, since a low card at the foot leaves little room to build."""
OUT_OF_SEQUENCE = 16
BURYING_PER_RANK = 1
"""On a card above a lower one: for each rank by which the lowest under it is below a king."""


def _of_other_colour(card: int, rank: int) -> int:
    suits = (0, 3) if card % SUITS in (1, 2) else (1, 2)
    return sum(1 << SUITS * rank + suit for suit in suits) if 0 < rank <= KING else 0


_PARENTS = np.array([_of_other_colour(card, card // SUITS + 1) for card in range(CARDS)], np.int64)
_HOME_BEFORE = np.array([_of_other_colour(card, card // SUITS - 1) for card in range(CARDS)], np.int64)
"""A card goes home by itself once these have: the cards that could lie on it, other than aces."""


class Table(Record):
    exposed: int
    parked: int
    home: int
    playable: int
    """The next card of each suit to go home."""
    empty_columns: int
    clutter: int
    top: Annotated[Array, np.uint8, COLUMNS]
    # The rest is by card, and holds for those in the columns.
    column: Annotated[Array, np.uint8, CARDS]
    under: Annotated[Array, np.uint8, CARDS]
    lowest_rank: Annotated[Array, np.uint8, CARDS]
    """Of the card and all those under it."""
    clutter_of: Annotated[Array, np.uint8, CARDS]


@inline
def holds(cards: int, card: int) -> bool:
    return cards >> card & 1 != 0


@inline
def highest(cards: int) -> int:
    return WORD_BITS - 1 - leading_zeros(cards)


@inline
def at(array: Array, index: int) -> int:
    return signed(array[unsigned(index)])


@inline
def parents(card: int) -> int:
    """The cards on which this one can lie."""
    return at(_PARENTS, card)


@inline
def free_cells(table: Table) -> int:
    return CELLS - count_ones(table.parked)


@inline
def first_empty_column(table: Table) -> int:
    column = 0
    while at(table.top, column) != NO_CARD:
        column += 1
    return column


@routine
def lay_out(table: Table, layout: Array) -> None:
    """The layout lists each column from its foot, and ends it with `NO_CARD`."""
    table.exposed = table.parked = table.home = table.clutter = 0
    table.playable, table.empty_columns = (1 << SUITS) - 1, COLUMNS
    for column in range(COLUMNS):
        table.top[column] = NO_CARD
    column = 0
    for index in range(CARDS + COLUMNS):
        if at(layout, index) == NO_CARD:
            column += 1
        else:
            put(table, at(layout, index), column)


@inline
def put(table: Table, card: int, column: int) -> None:
    under, rank = at(table.top, column), card // SUITS
    if under == NO_CARD:
        table.empty_columns -= 1
        lowest, clutter = rank, PER_CARD + AT_FOOT + AT_FOOT_PER_RANK * (KING - rank)
    else:
        lowest, clutter = min(rank, at(table.lowest_rank, under)), PER_CARD
        clutter += 0 if holds(parents(card), under) else OUT_OF_SEQUENCE
        clutter += BURYING_PER_RANK * (KING - lowest) if lowest < rank else 0
    place = unsigned(card)
    table.column[place], table.under[place], table.lowest_rank[place] = column, under, lowest
    table.top[unsigned(column)], table.clutter_of[place] = card, clutter
    table.exposed = table.exposed & ~(1 << under) | 1 << card
    table.clutter += clutter


@inline
def lift(table: Table, card: int) -> None:
    """Takes up a card that is parked or exposed."""
    if holds(table.parked, card):
        table.parked ^= 1 << card
        table.clutter -= PER_CARD + IN_CELL
        return
    under = at(table.under, card)
    table.top[unsigned(at(table.column, card))] = under
    table.empty_columns += under == NO_CARD
    table.exposed = (table.exposed ^ 1 << card | 1 << under) & ~(1 << NO_CARD)
    table.clutter -= at(table.clutter_of, card)


@inline
def park(table: Table, card: int) -> None:
    lift(table, card)
    table.parked |= 1 << card
    table.clutter += PER_CARD + IN_CELL


@inline
def send_home(table: Table, card: int) -> None:
    lift(table, card)
    table.home |= 1 << card
    table.playable ^= 1 << card | 1 << card + SUITS


@routine
def move_run(table: Table, deepest: int, column: int) -> None:
    """Moves a card, and the run that lies on it."""
    run = 0
    while not holds(run, deepest):
        card = deepest if holds(table.parked, deepest) else at(table.top, at(table.column, deepest))
        lift(table, card)
        run |= 1 << card
    while run:
        card = highest(run)
        put(table, card, column)
        run ^= 1 << card


@inline
def auto_play(table: Table) -> None:
    """Sends home every card that is of no more use."""
    waiting = table.playable & (table.exposed | table.parked)
    while waiting:
        card = trailing_zeros(waiting)
        waiting ^= 1 << card
        if not at(_HOME_BEFORE, card) & ~table.home:
            send_home(table, card)
            waiting = table.playable & (table.exposed | table.parked)
