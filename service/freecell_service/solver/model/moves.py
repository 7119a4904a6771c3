"""Listing and playing moves."""

from typing import NamedTuple

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.intrinsics import count_ones, signed, unsigned
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model.building_rule import children_by, parent
from freecell_service.solver.model.cardsets import (
    CARDS,
    DECK,
    FAR,
    NEAR,
    SUITS,
    highest,
    lowest,
    next_home,
    only,
    without_lowest,
)
from freecell_service.solver.model.context import Context
from freecell_service.solver.model.forcing import forced_home
from freecell_service.solver.model.state import State, support_of

# Where a move can take a card, other than onto another card.
TO_CELL, TO_HOME, TO_EMPTY_COLUMN = range(CARDS, CARDS + 3)

MAX_MOVES = 78
"""With an empty column there are at most 18 moves onto cards, 4 home, 13 to a cell and 43 to that column."""


class Move(NamedTuple):
    cards: int
    """One card, or a run."""
    target: int
    """A card, `TO_CELL`, `TO_HOME` or `TO_EMPTY_COLUMN`."""


@inline
def empty_cells(context: Context, state: State) -> int:
    return context.cell_count - count_ones(state.cells)


@inline
def empty_columns(context: Context, state: State) -> int:
    return context.columns - count_ones(state.feet)


@inline
def capacity(context: Context, state: State, to_empty_column: bool) -> int:
    taken = signed(to_empty_column)
    return signed(
        context.capacity[
            unsigned(context.limit), taken, empty_cells(context, state), empty_columns(context, state) - taken
        ]
    )


@inline
def list_card_moves(moves: Array, context: Context, state: State) -> int:
    """Writes a row of (cards, target) for each move of a single card, and returns how many.

    Proofs rest on this list. It leaves out taking back, and what swaps one cell or empty column for another.
    Such a swap may set off auto-play, but so does sending home by hand a card that auto-play would take.
    """
    return list_moves_of(moves, context, state, DECK)


@inline
def list_moves_of(moves: Array, context: Context, state: State, movers: int) -> int:
    """The part of `list_card_moves` that moves one of these cards."""
    free = (state.exposed | state.cells) & movers
    count = _add_each(moves, 0, free & next_home(state.home), TO_HOME)
    return _add_placements(moves, count, context, state, free)


@inline
def returnable(context: Context, state: State) -> int:
    """The cards that may be taken back from the foundations."""
    return state.home & ~(state.home >> SUITS) if context.takes_back else 0


@inline
def add_take_backs(moves: Array, count: int, context: Context, state: State) -> int:
    return _add_placements(moves, count, context, state, returnable(context, state))


@inline
def _add_placements(moves: Array, count: int, context: Context, state: State, free: int) -> int:
    """Adds the moves of some free cards to columns and cells."""
    for side in (NEAR, FAR):
        cards = free & children_by(context, state.exposed, side)
        while cards:
            count = add_move(moves, count, cards & -cards, parent(context, lowest(cards), side))
            cards = without_lowest(cards)
    if empty_cells(context, state):
        count = _add_each(moves, count, free & ~state.cells, TO_CELL)
    if empty_columns(context, state):
        count = _add_each(moves, count, free & ~state.feet & context.fillers, TO_EMPTY_COLUMN)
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
def shift(context: Context, state: State, move: Move) -> State:
    """The state right after a legal move."""
    cards, target = move
    card = highest(cards)
    head, rest = only(card), ~only(card)
    exposed = (state.exposed | support_of(context, state, card)) & ~cards & ~only(target)
    stays_on_board = (target != TO_CELL) & (target != TO_HOME)
    onto_card = target < TO_CELL
    return State(
        state.fixed & rest,
        state.near & rest | head * (onto_card & (target == parent(context, card, NEAR))),
        state.far & rest | head * (onto_card & (target == parent(context, card, FAR))),
        state.feet & rest | head * (target == TO_EMPTY_COLUMN),
        state.cells & rest | head * (target == TO_CELL),
        state.home & rest | head * (target == TO_HOME),
        exposed | (cards & -cards) * stays_on_board,
    )


@inline
def forced_cards(context: Context, state: State) -> int:
    return (state.exposed | state.cells) & forced_home(context.forcing, state.home)


@inline
def settle(context: Context, state: State) -> State:
    """The state once no forced move is left."""
    while True:
        cards = forced_cards(context, state)
        if not cards:
            return state
        state = shift(context, state, Move(cards & -cards, TO_HOME))


@inline
def play(context: Context, state: State, move: Move) -> State:
    after = shift(context, state, move)
    if context.auto_plays and move.cards & state.home:
        return after  # No automatic move follows a card that is taken back.
    return settle(context, after)
