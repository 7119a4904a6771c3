"""Scoring moves: lower is closer to a win. Scores only order the search, so none can make it wrong.

The network has one hidden layer, which is the sum of a row of weights for each feature. Most of that
sum belongs to the position, and is made once for all its moves.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import (
    WORD_BITS,
    Vector,
    add,
    add_rows,
    load,
    rectified_dot,
    signed,
    store,
    trailing_zeros,
    unsigned,
    zero_vector,
)
from freecell_service.solver.jit.records import LANES, Array, Record
from freecell_service.solver.model.board import Board, Places
from freecell_service.solver.model.cardsets import CARDS, NO_CARD, highest, lowest, without_lowest
from freecell_service.solver.model.context import MAX_COLUMNS, Context, Start
from freecell_service.solver.model.moves import Move
from freecell_service.solver.model.state import State
from freecell_service.solver.search import features
from freecell_service.solver.search.features import ANY_COLUMN, ROWS, SOURCE_COLUMN, TARGET_COLUMN

OUTPUT_ROW = ROWS
SCORE_SHIFT = 14
"""Drops the fraction of the output, which is computed in fixed point."""


_AS_ANY, _AS_SOURCE, _AS_TARGET = range(3)
_UNKNOWN = -1


class Shape(Record):
    """A column as it was last weighed. A move changes few columns, so most of these sums are used again."""

    sums: Annotated[Array, np.int16, 3, LANES]
    """Of its `shape_features`, for any move, for a move from it and for a move to it."""
    cards: int
    """Its run, and above their bits its fixed head."""


class Evaluator(Record):
    weights: Annotated[Array, np.int16, ROWS + 1, LANES]
    """A row for each feature, then the weights of the output."""
    unmoved: Annotated[Array, np.int16, CARDS + 1, LANES]
    """For each card, the sum for it and all beneath it, as long as it has not moved."""
    as_source: Annotated[Array, np.int16, MAX_COLUMNS + 1, LANES]
    as_target: Annotated[Array, np.int16, MAX_COLUMNS + 1, LANES]
    """What each column adds to a move from it or to it. `NO_COLUMN` adds nothing."""
    shapes: Annotated[Array, Shape, MAX_COLUMNS]
    home: int
    """The cards that were home when the shapes were last weighed."""
    marks: Annotated[Array, np.uint8, WORD_BITS]
    origins: Annotated[Array, np.uint8, WORD_BITS]


@routine
def weigh_unmoved_cards(evaluator: Evaluator, context: Context, start: Start) -> None:
    for column in range(context.columns):
        evaluator.shapes[column].cards = _UNKNOWN
        total = zero_vector(evaluator.weights)
        for place in range(CARDS):
            card = signed(start.piles[column, place])
            if card == NO_CARD:
                break
            total = add(total, load(evaluator.weights, features.unmoved_feature(context, card)))
            for under in range(place):
                lower = signed(start.piles[column, under])
                total = add(total, load(evaluator.weights, features.covering_feature(card, lower)))
            store(evaluator.unmoved, card, total)


@inline
def _weigh_changed_shapes(evaluator: Evaluator, board: Board, context: Context, home: int) -> None:
    weights, wanted, changed = evaluator.weights, features.newly_wanted(home, evaluator.home), 0
    evaluator.home = home
    for column in range(context.columns):  # without a branch, which no processor could predict
        shape, head, run = evaluator.shapes[column], board.fixed_heads[column], board.runs[column]
        cards = run | signed(head) << CARDS
        changed |= (cards ^ shape.cards | (context.beneath[head] | run) & wanted != 0) << column
        shape.cards = cards
    while changed:
        column, changed = unsigned(trailing_zeros(changed)), changed & (changed - 1)
        shape, head = evaluator.shapes[column], signed(board.fixed_heads[column])
        rows = features.shape_features(context, head, board.runs[column], home)
        store(shape.sums, _AS_ANY, add_rows(load(evaluator.unmoved, head), weights, rows, ANY_COLUMN))
        store(shape.sums, _AS_SOURCE, add_rows(zero_vector(weights), weights, rows, SOURCE_COLUMN))
        store(shape.sums, _AS_TARGET, add_rows(zero_vector(weights), weights, rows, TARGET_COLUMN))


@inline
def weigh_position(
    evaluator: Evaluator, board: Board, places: Places, context: Context, state: State
) -> Vector:
    """The part of the hidden layer that all moves share. Also prepares the evaluator to score them."""
    weights, marks = evaluator.weights, evaluator.marks
    features.note_marks(marks, board, context, state)
    features.note_origins(evaluator.origins, state)
    total = add_rows(zero_vector(weights), weights, features.table_features(context, state), 0)
    _weigh_changed_shapes(evaluator, board, context, state.home)
    for column in range(context.columns):
        sums = evaluator.shapes[column].sums
        rows = features.head_features(places, marks, signed(board.fixed_heads[column]), board.runs[column])
        total = add_rows(add(total, load(sums, _AS_ANY)), weights, rows, ANY_COLUMN)
        store(evaluator.as_source, column, add_rows(load(sums, _AS_SOURCE), weights, rows, SOURCE_COLUMN))
        store(evaluator.as_target, column, add_rows(load(sums, _AS_TARGET), weights, rows, TARGET_COLUMN))
    cells = state.cells
    while cells:
        total = add_rows(total, weights, features.cell_features(marks, lowest(cells), state.home), 0)
        cells = without_lowest(cells)
    return total


@inline
def score(evaluator: Evaluator, places: Places, shared: Vector, move: Move) -> int:
    source = load(evaluator.as_source, signed(places.column_of[unsigned(highest(move.cards))]))
    target = load(evaluator.as_target, signed(places.column_of[unsigned(move.target)]))
    rows = features.move_features(places, evaluator.marks, evaluator.origins, move)
    hidden = add_rows(add(shared, add(source, target)), evaluator.weights, rows, 0)
    return rectified_dot(hidden, load(evaluator.weights, OUTPUT_ROW)) >> SCORE_SHIFT
