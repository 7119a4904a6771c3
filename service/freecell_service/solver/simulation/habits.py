"""The moves that the simulated player makes without thinking, and the dice that vary them."""

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones, trailing_zeros
from freecell_service.solver.jit.records import Record
from freecell_service.solver.simulation.table import (
    NO_CARD,
    Table,
    at,
    auto_play,
    first_empty_column,
    free_cells,
    highest,
    holds,
    move_run,
    parents,
    park,
    send_home,
)

# How often, in percent, a habit is followed.
UNPARKS = 65
FILLS_COLUMN = 25
"""With a single card, which could be in a cell."""

_STATE_BITS = 32
_STATE_MASK = (1 << _STATE_BITS) - 1
_MULTIPLIER, _INCREMENT = 1664525, 1013904223
_GOLDEN_RATIO = 0x9E3779B9


class Dice(Record):
    """A linear congruential generator."""

    state: int


@inline
def seed(dice: Dice, number: int) -> None:
    dice.state = number * _GOLDEN_RATIO & _STATE_MASK


@inline
def roll(dice: Dice, sides: int) -> int:
    """From 0 up."""
    dice.state = dice.state * _MULTIPLIER + _INCREMENT & _STATE_MASK
    return dice.state * sides >> _STATE_BITS


@inline
def happens(dice: Dice, percent: int) -> bool:
    return roll(dice, 100) < percent


@routine
def dig(table: Table, dice: Dice, column: int) -> bool:
    """Moves what is on top of a column to the first place that suits it. Says whether there was one."""
    card = at(table.top, column)
    if card == NO_CARD:
        return False
    deepest, length = card, 1
    while holds(parents(deepest), at(table.under, deepest)):
        deepest, length = at(table.under, deepest), length + 1
    room = free_cells(table) + 1 << table.empty_columns
    may_fill = table.empty_columns > 0 and at(table.under, deepest) != NO_CARD and 2 * length <= room
    if holds(table.playable, card):
        send_home(table, card)
    elif parents(deepest) & table.exposed and length <= room:
        _build(table, dice, deepest)
    elif may_fill and (length > 1 or not free_cells(table) or happens(dice, FILLS_COLUMN)):
        move_run(table, deepest, first_empty_column(table))
    elif parents(card) & table.exposed:
        _build(table, dice, card)
    elif free_cells(table):
        park(table, card)
    else:
        return False
    auto_play(table)
    return True


@routine
def unpark(table: Table, dice: Dice) -> None:
    """Gives each card in a cell, the highest first, a chance to leave it."""
    waiting = table.parked
    while waiting:
        card = highest(waiting)
        waiting ^= 1 << card
        if holds(table.playable, card):
            if happens(dice, UNPARKS):
                send_home(table, card)
        elif parents(card) & table.exposed:
            if happens(dice, UNPARKS):
                _build(table, dice, card)
        elif table.empty_columns and happens(dice, FILLS_COLUMN):
            move_run(table, card, first_empty_column(table))
    auto_play(table)


@inline
def _build(table: Table, dice: Dice, card: int) -> None:
    """Moves a card and its run onto either of its exposed parents."""
    choices = parents(card) & table.exposed
    parent = highest(choices) if roll(dice, count_ones(choices)) else trailing_zeros(choices)
    move_run(table, card, at(table.column, parent))
