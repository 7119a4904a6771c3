"""Listing and playing moves."""

from typing import NamedTuple

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.intrinsics import count_ones, signed, unsigned
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model.building_rule import (
    children_by,
    forced_home,
    parent,
)
from freecell_service.solver.model.cardsets import (
    CARDS,
    DECK,
    FAR,
    NEAR,
    highest,
    lowest,
    next_home,
    only,
    without_lowest,
)
from freecell_service.solver.model.context import Frame
from freecell_service.solver.model.state import State, support_of

# Where a move can take a card, other than onto another card.
TO_CELL, TO_HOME, TO_EMPTY_COLUMN = range(CARDS, CARDS + 3)

MAX_MOVES = 75
"""Above what any position has. It sets when the tree's index grows, and so is part of a search's course."""


class Move(NamedTuple):
    cards: int
    """One card, or a run."""
    target: int
    """A card, `TO_CELL`, `TO_HOME` or `TO_EMPTY_COLUMN`."""


@inline
def empty_cells(frame: Frame, state: State) -> int:
    return frame.cell_count - count_ones(state.cells)


@inline
def empty_columns(frame: Frame, state: State) -> int:
    return frame.columns - count_ones(state.feet)


@inline
def capacity(frame: Frame, state: State, to_empty_column: bool) -> int:
    taken = signed(to_empty_column)
    return signed(frame.capacity[taken, empty_cells(frame, state), empty_columns(frame, state) - taken])


@inline
def list_card_moves(moves: Array, frame: Frame, state: State) -> int:
    """Writes a row of (cards, target) for each move of a single card, and returns how many.

    Proofs rest on this list. It leaves out only what swaps one cell or empty column for another.
    """
    return list_moves_of(moves, frame, state, DECK)


@inline
def list_moves_of(moves: Array, frame: Frame, state: State, movers: int) -> int:
    """The part of `list_card_moves` that moves one of these cards."""
    free = (state.exposed | state.cells) & movers
    count = _add_each(moves, 0, free & next_home(state.home), TO_HOME)
    for side in (NEAR, FAR):
        cards = free & children_by(frame, state.exposed, side)
        while cards:
            count = add_move(moves, count, cards & -cards, parent(frame, lowest(cards), side))
            cards = without_lowest(cards)
    if empty_cells(frame, state):
        count = _add_each(moves, count, state.exposed & movers, TO_CELL)
    if empty_columns(frame, state):
        count = _add_each(moves, count, free & ~state.feet & frame.fillers, TO_EMPTY_COLUMN)
    return count


@inline
def add_move(moves: Array, count: int, cards: int, target: int) -> int:
    moves[unsigned(count), 0], moves[unsigned(count), 1] = cards, target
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
def shift(frame: Frame, state: State, move: Move) -> State:
    """The state right after a legal move."""
    cards, target = move
    card = highest(cards)
    head, rest = only(card), ~only(card)
    exposed = (state.exposed | support_of(frame, state, card)) & ~cards & ~only(target)
    stays_on_board = (target != TO_CELL) & (target != TO_HOME)
    onto_card = target < TO_CELL
    return State(
        state.fixed & rest,
        state.near & rest | head * (onto_card & (target == parent(frame, card, NEAR))),
        state.far & rest | head * (onto_card & (target == parent(frame, card, FAR))),
        state.feet & rest | head * (target == TO_EMPTY_COLUMN),
        state.cells & rest | head * (target == TO_CELL),
        state.home | head * (target == TO_HOME),
        exposed | (cards & -cards) * stays_on_board,
    )


@inline
def forced_cards(frame: Frame, state: State) -> int:
    return (state.exposed | state.cells) & forced_home(frame, state.home)


@inline
def settle(frame: Frame, state: State) -> State:
    """The state once no forced move is left."""
    while True:
        cards = forced_cards(frame, state)
        if not cards:
            return state
        state = shift(frame, state, Move(cards & -cards, TO_HOME))


@inline
def play(frame: Frame, state: State, move: Move) -> State:
    return settle(frame, shift(frame, state, move))
