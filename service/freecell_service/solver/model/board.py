"""A state spread out into columns, which moving runs and scoring need, and proving does not.

A column is a *base* that is just as it started, under a *run*. The run's *head* is fixed or a foot.
Both parts are plain sets, since the context knows the order of the one and ranks give that of the other.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import WORD_BITS, count_ones, signed, unsigned
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.building_rule import (
    children,
    children_by,
    parent,
)
from freecell_service.solver.model.cardsets import (
    DECK,
    FAR,
    NEAR,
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
    add_move,
    add_take_backs,
    capacity,
    empty_columns,
)
from freecell_service.solver.model.state import State, last_fixed

NO_COLUMN = MAX_COLUMNS


class Board(Record):
    fixed_heads: Annotated[Array, np.uint64, MAX_COLUMNS]
    """`NO_CARD` where there is no base."""
    runs: Annotated[Array, np.int64, MAX_COLUMNS]
    column_of: Annotated[Array, np.uint8, WORD_BITS]
    """For the cards of runs. It is `NO_COLUMN` for those in cells, and for targets that are not cards."""
    under: Annotated[Array, np.uint8, WORD_BITS]
    """For the cards of runs and cells, the card that each lies on, or `NO_CARD`."""
    in_runs: int


@inline
def spread(board: Board, context: Context, state: State) -> None:
    """A column that still has fixed cards keeps the place that it started in."""
    buried = 0
    for place in range(WORD_BITS):
        board.column_of[place], board.under[place] = NO_COLUMN, NO_CARD
    for column in range(context.columns):
        board.fixed_heads[column] = head = last_fixed(context, column, state.fixed)
        buried |= context.beneath[unsigned(head)]
        board.under[unsigned(head)] = lowest(context.support[unsigned(head)])
    feet = state.feet & ~buried
    for column in range(context.columns):
        head = only(signed(board.fixed_heads[column])) & DECK
        foot = feet & -feet * (head == 0)
        board.runs[column], feet = head | foot, feet ^ foot
        board.column_of[unsigned(lowest(head | foot))] = column
    board.column_of[NO_CARD] = NO_COLUMN
    _add_to_runs(board, context, state, (state.near | state.far) & ~buried)
    board.in_runs = DECK & ~(state.home | state.cells | buried)


@inline
def _add_to_runs(board: Board, context: Context, state: State, cards: int) -> None:
    """From the highest rank down, so that each card's parent has its column by then."""
    while cards:
        card = highest(cards)
        under = parent(context, card, NEAR if state.near >> card & 1 else FAR)
        board.column_of[unsigned(card)] = column = board.column_of[unsigned(under)]
        board.runs[column] |= only(card)
        board.under[unsigned(card)] = under
        cards ^= only(card)


@inline
def add_run_moves(
    moves: Array, count: int, board: Board, context: Context, state: State, to_column: int
) -> int:
    """Adds the moves of several cards to a list: to an empty column, only those led by one of `to_column`."""
    longest = capacity(context, state, False)
    covered = board.in_runs & ~state.exposed
    fitting = covered & children(context, state.exposed)
    while fitting:
        card, fitting = lowest(fitting), without_lowest(fitting)
        cards = up_to(board.runs[board.column_of[card]], card)
        if count_ones(cards) <= longest:
            for side in (NEAR, FAR):
                if children_by(context, state.exposed, side) & only(card):
                    count = add_move(moves, count, cards, parent(context, card, side))
    if empty_columns(context, state):
        longest, heads = capacity(context, state, True), covered & to_column & context.fillers
        while heads:
            card, heads = lowest(heads), without_lowest(heads)
            run = up_to(board.runs[board.column_of[card]], card)
            if count_ones(run) <= longest:
                count = add_move(moves, count, run, TO_EMPTY_COLUMN)
    return count


@routine
def add_other_moves(moves: Array, count: int, board: Board, context: Context, state: State) -> int:
    """Adds to a list of single cards' moves all the others that a complete search of this game must try."""
    if context.needs_runs:
        spread(board, context, state)
        count = add_run_moves(moves, count, board, context, state, ~state.feet)
    return add_take_backs(moves, count, context, state)
