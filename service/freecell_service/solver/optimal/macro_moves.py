"""A*'s macro moves, for single cards without auto-play. docs/shortest.md has the argument.

A card goes to a cell only once it is in the way. So a *macro move* first clears the cards that lie on a card
and on its target into cells, and then makes that move. Only a column's last card goes to a cell by itself.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones, signed, trailing_zeros, unsigned
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.building_rule import parents_of
from freecell_service.solver.model.cardsets import CARDS, DECK, SUITS, lowest, next_home, only, without_lowest
from freecell_service.solver.model.context import Context
from freecell_service.solver.model.moves import (
    TO_CELL,
    TO_EMPTY_COLUMN,
    TO_HOME,
    Move,
    add_move,
    empty_cells,
    empty_columns,
    shift,
)
from freecell_service.solver.model.state import State, support_of
from freecell_service.solver.optimal.bound import Bound, assess, cover

MAX_MACRO_MOVES = (SUITS + 3) * CARDS
"""A card can go to a parent in each suit, to an empty column, to a cell and home."""


class Reach(Record):
    above: Annotated[Array, np.int64, TO_EMPTY_COLUMN + 1]
    """The cards that lie on each card within reach. It is empty for the other targets."""


@routine
def list_macro_moves(
    moves: Array, reachable: Reach, bound: Bound, context: Context, state: State, waste: int
) -> int:
    """Writes a row of (card, target) for each macro move that wastes just so much. Returns how many."""
    covering = assess(bound, context, state) - count_ones(bound.blocks.blockers)
    room, count = empty_cells(context, state), 0
    movable = DECK if waste else bound.blocks.blockers | bound.contested
    targets = within_reach(reachable, context, state, room, movable)
    to_column = context.fillers & ~state.feet if empty_columns(context, state) else 0
    cards = (targets | state.cells) & (movable | next_home(state.home))
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        places = (
            parents_of(context, card) & targets & ~support_of(context, state, card) & ~reachable.above[card]
        )
        places |= (next_home(state.home) >> card & 1) << TO_HOME | (state.feet >> card & 1) << TO_CELL
        places |= (to_column >> card & 1) << TO_EMPTY_COLUMN
        while places:
            move, places = Move(only(card), trailing_zeros(places)), without_lowest(places)
            covering_cards = in_the_way(reachable, move)
            fits = count_ones(covering_cards) + (move.target == TO_CELL) <= room
            if fits and _wastes(bound, covering, move, covering_cards, waste):
                count = add_move(moves, count, move.cards, move.target)
    return count


@inline
def within_reach(reachable: Reach, context: Context, state: State, room: int, movable: int) -> int:
    """The cards of the columns that have no more than `room` others on them, all of them movable."""
    for card in range(CARDS):
        reachable.above[card] = 0
    reached = layer = state.exposed
    for _ in range(room):
        cards, layer = layer & movable & ~state.feet, 0
        while cards:
            card, cards = lowest(cards), without_lowest(cards)
            support = support_of(context, state, card)
            reachable.above[unsigned(lowest(support))] = reachable.above[unsigned(card)] | only(card)
            layer |= support
        reached |= layer
    return reached


@inline
def in_the_way(reachable: Reach, move: Move) -> int:
    return signed(reachable.above[unsigned(lowest(move.cards))] | reachable.above[unsigned(move.target)])


@inline
def _wastes(bound: Bound, covering: int, move: Move, covering_cards: int, waste: int) -> bool:
    """Whether a macro move's cost, and the change that it makes to `assess`, add up to `waste`.

    The cards that move drop out of the bound, and only one that lands on a card can come into it again.
    """
    blocks, moved = bound.blocks, covering_cards | move.cards
    held_up = blocks.held_up[unsigned(move.target)] if move.target < TO_CELL else 0
    is_blocker = held_up & move.cards != 0
    cost = count_ones(covering_cards) + (move.target != TO_HOME)
    growth = waste - cost - is_blocker + count_ones(moved & blocks.blockers)  # left for the cover to make up
    if not -count_ones(moved & bound.contested) <= growth <= 1:
        return False
    others = bound.contested & ~moved
    without_them = covering if others == bound.contested else cover(bound, others, covering)
    growth += covering - without_them
    if is_blocker or not held_up or not 0 <= growth <= 1:
        return growth == 0
    rivals = held_up & bound.holders[unsigned(lowest(move.cards))] & ~(blocks.blockers | moved)
    too_many = without_them + 1 - count_ones(rivals)  # for a cover that takes its rivals, and not the card
    return growth == (rivals != 0 and cover(bound, others & ~rivals, too_many) == too_many)


@inline
def clear_one(context: Context, state: State, covering_cards: int) -> tuple[State, int]:
    """Moves one of some cards that lie uppermost to a cell. Returns the state and that card."""
    card = lowest(covering_cards & state.exposed)
    return shift(context, state, Move(only(card), TO_CELL)), card
