"""The solver's network in floating point, run backwards."""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones, signed
from freecell_service.solver.jit.records import LANES, Array, Record
from freecell_service.solver.model.board import NO_COLUMN, Places, find_places
from freecell_service.solver.model.cardsets import CARDS, NO_CARD, highest, lowest, without_lowest
from freecell_service.solver.model.moves import Move, listed_move
from freecell_service.solver.model.state import State
from freecell_service.solver.search import features
from freecell_service.solver.search.base import Search
from freecell_service.solver.search.network import OUTPUT_ROW
from freecell_service.solver.search.scored_expansion import Expander, list_moves

_MOST_FEATURES = CARDS * CARDS


class Network(Record):
    weights: Annotated[Array, np.float32, OUTPUT_ROW + 1, LANES]
    gradient: Annotated[Array, np.float32, OUTPUT_ROW + 1, LANES]
    # Scratch space.
    places: Places
    position_sum: Annotated[Array, np.float32, LANES]
    position_slope: Annotated[Array, np.float32, LANES]
    hidden: Annotated[Array, np.float32, LANES]
    rows: Annotated[Array, np.uint64, _MOST_FEATURES]
    """The features of a position, then those of one of its moves."""


@routine
def backpropagate(network: Network, expander: Expander, search: Search, state: State, slopes: Array) -> None:
    """Adds to the gradient, given the slope of the loss by the score of each of a state's moves."""
    find_places(network.places, search.context, state)
    count = list_moves(expander, search, network.places, state)
    shared = _describe_position(network, expander, search, state)
    for lane in range(len(network.hidden)):
        network.position_sum[lane] = network.position_slope[lane] = 0
    _gather(network.position_sum, network.weights, network.rows[:shared])
    for index in range(count):
        if slopes[index]:
            end = _describe_move(network, shared, expander, search, state, listed_move(search.moves, index))
            _backpropagate_move(network, network.rows[shared:end], np.float32(slopes[index]))
    _scatter(network.position_slope, network.gradient, network.rows[:shared])


@inline
def _backpropagate_move(network: Network, rows: Array, slope: np.float32) -> None:
    hidden = network.hidden
    for lane in range(len(hidden)):
        hidden[lane] = network.position_sum[lane]
    _gather(hidden, network.weights, rows)
    for lane in range(len(hidden)):
        active = np.float32(hidden[lane] > 0)
        network.gradient[OUTPUT_ROW, lane] += slope * hidden[lane] * active
        hidden[lane] = slope * network.weights[OUTPUT_ROW, lane] * active
        network.position_slope[lane] += hidden[lane]
    _scatter(hidden, network.gradient, rows)


@inline
def _gather(total: Array, table: Array, rows: Array) -> None:
    for row in rows:
        for lane in range(len(total)):
            total[lane] += table[row, lane]


@inline
def _scatter(slope: Array, table: Array, rows: Array) -> None:
    for row in rows:
        for lane in range(len(slope)):
            table[row, lane] += slope[lane]


@inline
def _append(rows: Array, end: int, new_rows: tuple[int, ...], offset: int) -> int:
    for row in new_rows:
        rows[end] = row + offset
        end += 1
    return end


@routine
def _describe_column(
    network: Network, end: int, expander: Expander, search: Search, state: State, column: int, role: int
) -> int:
    if column == NO_COLUMN:
        return end
    rows, head, run = network.rows, signed(expander.board.fixed_heads[column]), expander.board.runs[column]
    end = _append(rows, end, features.shape_features(search.context, head, run, state.home), role)
    return _append(
        rows, end, features.head_features(network.places, expander.evaluator.marks, head, run), role
    )


@inline
def _describe_unmoved_cards(rows: Array, end: int, expander: Expander, search: Search, column: int) -> int:
    head, pile = signed(expander.board.fixed_heads[column]), search.start.piles[column]
    for place in range(0 if head == NO_CARD else count_ones(search.context.beneath[head]) + 1):
        card = signed(pile[place])
        end = _append(rows, end, (features.unmoved_feature(search.context, card),), 0)
        for lower in pile[:place]:
            end = _append(rows, end, (features.covering_feature(card, signed(lower)),), 0)
    return end


@inline
def _describe_position(network: Network, expander: Expander, search: Search, state: State) -> int:
    rows, marks = network.rows, expander.evaluator.marks
    features.note_marks(marks, expander.board, search.context, state)
    features.note_origins(expander.evaluator.origins, state)
    end = _append(rows, 0, features.table_features(search.context, state), 0)
    for column in range(search.context.columns):
        end = _describe_unmoved_cards(rows, end, expander, search, column)
        end = _describe_column(network, end, expander, search, state, column, features.ANY_COLUMN)
    cells = state.cells
    while cells:
        end = _append(rows, end, features.cell_features(marks, lowest(cells), state.home), 0)
        cells = without_lowest(cells)
    return end


@inline
def _describe_move(
    network: Network, end: int, expander: Expander, search: Search, state: State, move: Move
) -> int:
    source = signed(network.places.column_of[highest(move.cards)])
    target = signed(network.places.column_of[move.target])
    marks, origins = expander.evaluator.marks, expander.evaluator.origins
    end = _append(network.rows, end, features.move_features(network.places, marks, origins, move), 0)
    end = _describe_column(network, end, expander, search, state, source, features.SOURCE_COLUMN)
    return _describe_column(network, end, expander, search, state, target, features.TARGET_COLUMN)
