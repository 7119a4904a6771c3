"""A state spread out into columns, which moving runs and scoring need, and proving does not.

A column is a *base* that is just as it started, under a *run*. The run's *head* is fixed or a foot.
Both parts are plain sets, since the context knows the order of the one and ranks give that of the other.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import (
    WORD_BITS,
    count_ones,
    matching,
    repaint,
    signed,
    trailing_zeros,
    unsigned,
)
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.building_rule import children, parents_of
from freecell_service.solver.model.cardsets import (
    DECK,
    NO_CARD,
    highest,
    lowest,
    only,
    up_to,
    without_lowest,
)
from freecell_service.solver.model.context import MAX_COLUMNS, Context
from freecell_service.solver.model.moves import (
    TO_EMPTY_COLUMN,
    Move,
    add_move,
    add_moves_onto,
    add_take_backs,
    capacity,
    empty_columns,
)
from freecell_service.solver.model.state import State, last_fixed, parent_under

NO_COLUMN = MAX_COLUMNS


class Places(Record):
    """Where each card in play lies. A column that still has fixed cards keeps its first place."""

    column_of: Annotated[Array, np.uint8, WORD_BITS]
    """It is `NO_COLUMN` for the cards in cells, and for targets that are not cards."""
    under: Annotated[Array, np.uint8, WORD_BITS]
    """The card that each lies on, or `NO_CARD`."""


class Board(Record):
    fixed_heads: Annotated[Array, np.uint64, MAX_COLUMNS]
    """`NO_CARD` where there is no base."""
    runs: Annotated[Array, np.int64, MAX_COLUMNS]
    in_runs: int
    vacant: int
    """An empty column, if there is one."""


@routine
def find_places(places: Places, context: Context, state: State) -> None:
    repaint(places.column_of, places.column_of, -1, NO_COLUMN)
    repaint(places.under, places.under, -1, NO_CARD)
    feet, placed = state.feet, 0
    for column in range(context.columns):
        head = last_fixed(context, column, state.fixed)
        base = context.beneath[unsigned(head)] | only(head) & DECK
        repaint(places.column_of, places.column_of, base, column)
        feet, placed = feet & ~base, placed | base
    for column in range(context.columns):
        if not state.fixed & context.dealt[column]:
            repaint(places.column_of, places.column_of, feet & -feet, column)
            feet = without_lowest(feet)
    cards = state.fixed | state.stacked
    while cards:  # From the highest rank down, so that each stacked card's parent has its column by then.
        card = highest(cards)
        if placed & only(card):
            places.under[card] = lowest(context.support[card])
        else:
            places.under[card] = parent = parent_under(state, card)
            places.column_of[card] = places.column_of[parent]
        cards ^= only(card)


@inline
def carry(after: Places, before: Places, move: Move, vacant: int) -> None:
    """The places that a move leads to, which is far quicker than finding them."""
    column = vacant if move.target == TO_EMPTY_COLUMN else signed(before.column_of[unsigned(move.target)])
    repaint(after.column_of, before.column_of, move.cards, column)
    repaint(after.under, before.under, only(highest(move.cards)), min(move.target, NO_CARD))


@inline
def spread(board: Board, places: Places, context: Context, state: State) -> None:
    in_runs = occupied = 0
    for column in range(context.columns):
        board.fixed_heads[column] = head = last_fixed(context, column, state.fixed)
        run = matching(places.column_of, column) & ~(state.home | context.beneath[unsigned(head)])
        board.runs[column], in_runs, occupied = run, in_runs | run, occupied | signed(run != 0) << column
    board.in_runs, board.vacant = in_runs, trailing_zeros(~occupied)


@inline
def add_run_moves(
    moves: Array, count: int, board: Board, places: Places, context: Context, state: State, to_column: int
) -> int:
    """Adds the moves of several cards to a list: to an empty column, only those led by one of `to_column`."""
    longest = capacity(context, state, False)
    covered = board.in_runs & ~state.exposed
    fitting = covered & children(context, state.exposed)
    while fitting:
        card, fitting = lowest(fitting), without_lowest(fitting)
        cards = up_to(board.runs[places.column_of[unsigned(card)]], card)
        if count_ones(cards) <= longest:
            count = add_moves_onto(moves, count, cards, parents_of(context, card) & state.exposed)
    if empty_columns(context, state):
        longest, heads = capacity(context, state, True), covered & to_column & context.fillers
        while heads:
            card, heads = lowest(heads), without_lowest(heads)
            run = up_to(board.runs[places.column_of[unsigned(card)]], card)
            if count_ones(run) <= longest:
                count = add_move(moves, count, run, TO_EMPTY_COLUMN)
    return count


class Scratch(Record):
    """Room for `add_other_moves` to work in."""

    board: Board
    places: Places


@routine
def add_other_moves(moves: Array, count: int, scratch: Scratch, context: Context, state: State) -> int:
    """Adds to a list of single cards' moves all the others that a complete search of this game must try."""
    if context.needs_runs:
        find_places(scratch.places, context, state)
        spread(scratch.board, scratch.places, context, state)
        count = add_run_moves(moves, count, scratch.board, scratch.places, context, state, ~state.feet)
    return add_take_backs(moves, count, context, state)
