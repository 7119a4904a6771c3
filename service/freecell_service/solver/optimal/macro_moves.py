"""A*'s macro moves, for games without auto-play or taking back. docs/shortest.md has the argument.

A card goes to a cell only once it is in the way. So a *macro move* first clears the cards that lie on a run
and on its target into cells, and then makes that move. Only a column's last card goes to a cell by itself.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones, signed, trailing_zeros, unsigned
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.building_rule import children, parents_of
from freecell_service.solver.model.cardsets import CARDS, DECK, SUITS, lowest, next_home, only, without_lowest
from freecell_service.solver.model.context import Context
from freecell_service.solver.model.moves import (
    TO_CELL,
    TO_EMPTY_COLUMN,
    TO_HOME,
    Move,
    add_move,
    capacity_with,
    empty_cells,
    empty_columns,
    shift,
)
from freecell_service.solver.model.state import State, run_from, support_of
from freecell_service.solver.optimal.bound import Bound
from freecell_service.solver.optimal.waste import may_waste

MAX_MACRO_MOVES = (SUITS + 3) * CARDS
"""A card can go to a parent in each suit, to an empty column, to a cell and home."""


class Reach(Record):
    above: Annotated[Array, np.int64, TO_EMPTY_COLUMN + 1]
    """The cards that lie on each card within reach. It is empty for the other targets."""


@routine
def list_macro_moves(
    moves: Array, reachable: Reach, bound: Bound, context: Context, state: State, waste: int
) -> int:
    """Writes a row of (cards, target) for each macro move that may waste just so much. Returns how many."""
    room, count = empty_cells(context, state), 0
    movable = DECK if waste or bound.moves_runs else bound.blocks.blockers | bound.contested
    reached = within_reach(reachable, context, state, movable, bound.moves_runs)
    to_column = context.fillers & ~state.feet if empty_columns(context, state) else 0
    may_go = children(context, reached) | state.feet * (room > 0) | to_column
    cards = (reached | state.cells) & (movable & may_go | next_home(state.home))
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        places = (
            parents_of(context, card) & reached & ~support_of(context, state, card) & ~reachable.above[card]
        )
        places |= (next_home(state.home) >> card & 1) << TO_HOME | (state.feet >> card & 1) << TO_CELL
        places |= (to_column >> card & 1) << TO_EMPTY_COLUMN
        while places:
            move = macro_move(reachable, state, card, trailing_zeros(places), bound.moves_runs)
            covering_cards, places = in_the_way(reachable, move), without_lowest(places)
            fits = _fits(context, state, move, room - count_ones(covering_cards))
            if fits and may_waste(bound, context, state, move, covering_cards, waste):
                count = add_move(moves, count, move.cards, move.target)
    return count


@inline
def within_reach(reachable: Reach, context: Context, state: State, movable: int, moves_runs: bool) -> int:
    """The cards of the columns that can move once the cells have taken others, all of them movable."""
    reached = layer = state.exposed
    for card in range(CARDS):
        reachable.above[card] = 0
    for _ in range(empty_cells(context, state) + moves_runs):
        cards, layer = layer & ~state.feet, 0
        while cards:
            card, cards = lowest(cards), without_lowest(cards)
            support = support_of(context, state, card)
            reachable.above[unsigned(lowest(support))] = reachable.above[unsigned(card)] | only(card)
            if moves_runs and state.stacked & only(card):  # It can ride on its parent, and needs no cell.
                cards, reached = cards | support & ~state.feet, reached | support
            elif movable & only(card):
                layer |= support
        reached |= layer
    return reached & ~(layer * moves_runs)


@inline
def macro_move(reachable: Reach, state: State, card: int, target: int, moves_runs: bool) -> Move:
    """A card takes its run along to a column, unless it has to be cleared off its own target first."""
    is_single = TO_CELL <= target <= TO_HOME or reachable.above[unsigned(target)] & only(card)
    return Move(run_from(state, card) if moves_runs and not is_single else only(card), target)


@inline
def in_the_way(reachable: Reach, move: Move) -> int:
    return signed(reachable.above[unsigned(lowest(move.cards))] | reachable.above[unsigned(move.target)])


@inline
def _fits(context: Context, state: State, move: Move, cells_left: int) -> bool:
    if cells_left < (move.target == TO_CELL):
        return False
    is_single, to_empty_column = not without_lowest(move.cards), move.target == TO_EMPTY_COLUMN
    return is_single or count_ones(move.cards) <= capacity_with(context, state, cells_left, to_empty_column)


@inline
def clear_one(context: Context, state: State, covering_cards: int) -> tuple[State, int]:
    """Moves one of some cards that lie uppermost to a cell. Returns the state and that card."""
    card = lowest(covering_cards & state.exposed)
    return shift(context, state, Move(only(card), TO_CELL)), card
