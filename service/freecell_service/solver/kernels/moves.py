"""Listing and playing moves."""

from typing import NamedTuple

from freecell_service.solver.kernels.cardsets import (
    CARDS,
    FAR,
    NEAR,
    SUITS,
    forced_home,
    highest,
    lowest,
    next_home,
    only,
    parent,
    swap_suits,
    without_lowest,
)
from freecell_service.solver.kernels.state import COLUMNS, MAX_CELLS, Setting, State, support_of
from freecell_service.solver.native.intrinsics import count_ones, signed
from freecell_service.solver.native.jit import inline
from freecell_service.solver.native.records import Array

# Where a move can take a card, other than onto another card.
TO_CELL, TO_HOME, TO_EMPTY_COLUMN = range(CARDS, CARDS + 3)

_MOST_EXPOSED = 2 * COLUMNS  # in the relaxed game
MAX_MOVES = SUITS + 2 * _MOST_EXPOSED + _MOST_EXPOSED + (_MOST_EXPOSED - 1 + MAX_CELLS)
"""Home, onto a card, to a cell, to an empty column."""


class Move(NamedTuple):
    cards: int
    """One card, or a run."""
    target: int
    """A card, `TO_CELL`, `TO_HOME` or `TO_EMPTY_COLUMN`."""


@inline
def empty_cells(setting: Setting, state: State) -> int:
    return setting.cell_count - count_ones(state.cells)


@inline
def empty_columns(state: State) -> int:
    return COLUMNS - count_ones(state.feet)


@inline
def capacity(setting: Setting, state: State, to_empty_column: bool) -> int:
    taken = signed(to_empty_column)
    return signed(setting.capacity[taken, empty_cells(setting, state), empty_columns(state) - taken])


@inline
def list_card_moves(moves: Array, setting: Setting, state: State) -> int:
    """Writes a row of (cards, target) for each move of a single card, and returns how many.

    Proofs rest on this list. It leaves out only what swaps one cell or empty column for another.
    """
    free = state.exposed | state.cells
    count = _add_each(moves, 0, free & next_home(state.home), TO_HOME)
    for side in (NEAR, FAR):
        cards = free & swap_suits(state.exposed, side) >> SUITS
        while cards:
            count = add_move(moves, count, cards & -cards, parent(lowest(cards), side))
            cards = without_lowest(cards)
    if empty_cells(setting, state):
        count = _add_each(moves, count, state.exposed, TO_CELL)
    if empty_columns(state):
        count = _add_each(moves, count, free & ~state.feet, TO_EMPTY_COLUMN)
    return count


@inline
def add_move(moves: Array, count: int, cards: int, target: int) -> int:
    moves[count, 0], moves[count, 1] = cards, target
    return count + 1


@inline
def listed_move(moves: Array, index: int) -> Move:
    return Move(moves[index, 0], moves[index, 1])


@inline
def _add_each(moves: Array, count: int, cards: int, target: int) -> int:
    while cards:
        count = add_move(moves, count, cards & -cards, target)
        cards = without_lowest(cards)
    return count


@inline
def shift(setting: Setting, state: State, move: Move) -> State:
    """The state right after a legal move."""
    cards, target = move
    card = highest(cards)
    head, rest = only(card), ~only(card)
    exposed = (state.exposed | support_of(setting, state, card)) & ~cards & ~only(target)
    stays_on_board = (target != TO_CELL) & (target != TO_HOME)
    onto_card = target < TO_CELL
    return State(
        state.fixed & rest,
        state.near & rest | head * (onto_card & (target == parent(card, NEAR))),
        state.far & rest | head * (onto_card & (target == parent(card, FAR))),
        state.feet & rest | head * (target == TO_EMPTY_COLUMN),
        state.cells & rest | head * (target == TO_CELL),
        state.home | head * (target == TO_HOME),
        exposed | (cards & -cards) * stays_on_board,
    )


@inline
def forced_cards(state: State) -> int:
    return (state.exposed | state.cells) & forced_home(state.home)


@inline
def settle(setting: Setting, state: State) -> State:
    """The state once no forced move is left."""
    while True:
        cards = forced_cards(state)
        if not cards:
            return state
        state = shift(setting, state, Move(cards & -cards, TO_HOME))


@inline
def play(setting: Setting, state: State, move: Move) -> State:
    return settle(setting, shift(setting, state, move))
