"""Listing and playing moves."""

from typing import NamedTuple

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.intrinsics import count_ones, signed, unsigned
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model.building_rule import children, parents_of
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
from freecell_service.solver.model.context import AS_SEARCHED, MAX_CELLS, MAX_COLUMNS, Context
from freecell_service.solver.model.forcing import forced_home
from freecell_service.solver.model.state import State, differs, support_of

# Where a move can take a card, other than onto another card.
TO_CELL, TO_HOME, TO_EMPTY_COLUMN = range(CARDS, CARDS + 3)


def most_moves(columns: int, parents: int) -> int:
    """That any position has, in a game with so many columns, and so many parents to a card."""
    onto_cards = columns * parents  # An exposed card has as many children.
    to_cells = columns + SUITS  # The exposed cards, and those that may be taken back.
    home, to_an_empty_column = SUITS, CARDS
    return onto_cards + to_cells + home + to_an_empty_column


MAX_MOVES = most_moves(MAX_COLUMNS, SUITS)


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
    return capacity_with(context, state, empty_cells(context, state), to_empty_column)


@inline
def capacity_with(context: Context, state: State, cells: int, to_empty_column: bool) -> int:
    """The longest run that could move if just so many cells were empty."""
    taken = signed(to_empty_column)
    return signed(
        context.capacity[unsigned(context.limit), taken, cells, empty_columns(context, state) - taken]
    )


@inline
def runs_may_move(context: Context) -> bool:
    return bool(context.capacity[AS_SEARCHED, 0, MAX_CELLS, 0] > 1)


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
    cards = free & children(context, state.exposed)
    while cards:
        count = add_moves_onto(
            moves, count, cards & -cards, parents_of(context, lowest(cards)) & state.exposed
        )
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
def add_moves_onto(moves: Array, count: int, cards: int, targets: int) -> int:
    while targets:
        count, targets = add_move(moves, count, cards, lowest(targets)), without_lowest(targets)
    return count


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
    stacked = head * (target < TO_CELL)
    return State(
        state.fixed & rest,
        state.stacked & rest | stacked,
        state.feet & rest | head * (target == TO_EMPTY_COLUMN),
        state.cells & rest | head * (target == TO_CELL),
        state.home & rest | head * (target == TO_HOME),
        state.near & rest | stacked * differs(card, target, NEAR),
        state.far & rest | stacked * differs(card, target, FAR),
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
