"""From steps, which name only cards, to the player's moves, which name piles and leave out automatic ones."""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones, signed
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.cardsets import CARDS, NO_CARD, lowest, next_home, only, without_lowest
from freecell_service.solver.model.context import IN_CELLS, MAX_CELLS, MAX_COLUMNS, Context, Start
from freecell_service.solver.model.forcing import Forcing, forced_home
from freecell_service.solver.model.moves import TO_CELL, TO_EMPTY_COLUMN, TO_HOME, Move, shift
from freecell_service.solver.model.state import State, is_won, run_from, set_up
from freecell_service.solver.solution.path import CARD, TARGET, Step, judge

FIRST_CELL, HOME = MAX_COLUMNS, MAX_COLUMNS + MAX_CELLS
"""Piles are numbered: the columns, then the cells, then the foundations as one."""
CODE_BASE = 53
"""A move's code is a number in this base. From its lowest digit up: source, destination, count, card, and
whether it goes to an empty column. A power of two would make the codes collide as keys of a dictionary."""


class Player(Record):
    # The rules, which the caller fills in.
    auto_play: Forcing
    has_auto_play: Annotated[bool, np.bool_]
    may_postpone: Annotated[bool, np.bool_]
    """Whether a card goes home by hand only once it is in the way, in case auto-play sends it first."""

    pile_of: Annotated[Array, np.uint8, CARDS]
    heights: Annotated[Array, np.int8, HOME + 1]
    postponed: Annotated[Array, np.uint8, CARDS]
    written: int


@routine
def write_moves(
    codes: Array, steps: Array, player: Player, context: Context, start: Start, finish_early: bool
) -> int:
    """Writes each move's code, and returns how many. With `finish_early`, all go home once they can."""
    state, first, end = _note_piles(player, context, start), 0, 0
    for index in range(len(steps)):
        card, target = steps[index, CARD], steps[index, TARGET]
        if target == TO_HOME and player.may_postpone:
            player.postponed[end], end = card, end + 1
        elif target != TO_HOME and finish_early and _can_finish(context, state):
            while not is_won(context, state.home):
                state = _play(codes, player, context, state, lowest(_ready(state)), TO_HOME)
            break
        else:
            while first < end and not _is_legal(context, state, card, target):
                state, first = (
                    _play(codes, player, context, state, signed(player.postponed[first]), TO_HOME),
                    first + 1,
                )
            state = _play(codes, player, context, state, card, target)
    for index in range(first, end):
        state = _play(codes, player, context, state, signed(player.postponed[index]), TO_HOME)
    return player.written


@inline
def _note_piles(player: Player, context: Context, start: Start) -> State:
    player.written = 0
    for card in range(CARDS):
        player.pile_of[card] = HOME
    for column in range(context.columns):
        height = 0
        while start.piles[column, height] != NO_CARD:
            player.pile_of[start.piles[column, height]], height = column, height + 1
        player.heights[column] = height
    for cell in range(context.cell_count):
        player.heights[FIRST_CELL + cell] = is_full = start.piles[IN_CELLS, cell] != NO_CARD
        if is_full:
            player.pile_of[start.piles[IN_CELLS, cell]] = FIRST_CELL + cell
    return set_up(context, start)


@inline
def _ready(state: State) -> int:
    return (state.exposed | state.cells) & next_home(state.home)


@inline
def _can_finish(context: Context, state: State) -> bool:
    while _ready(state):
        state = shift(context, state, Move(only(lowest(_ready(state))), TO_HOME))
    return is_won(context, state.home)


@inline
def _is_legal(context: Context, state: State, card: int, target: int) -> bool:
    step, move = judge(context, state, card, target)
    return step == Step.LEGAL and move.target == target


@routine
def _play(codes: Array, player: Player, context: Context, state: State, card: int, target: int) -> State:
    """Makes a move and the automatic ones after it, unless the game is won or its card is already there."""
    source, destination = signed(player.pile_of[card]), _pile_for(player, target)
    if source == destination or is_won(context, state.home):
        return state
    cards, code = run_from(state, card), signed(target == TO_EMPTY_COLUMN)
    for field in (card, count_ones(cards), destination, source):
        code = code * CODE_BASE + field
    codes[player.written], player.written = code, player.written + 1
    while cards:
        _carry(player, cards, destination)
        state, cards = shift(context, state, Move(cards, target)), 0
        if player.has_auto_play and source != HOME:
            automatic = (state.exposed | state.cells) & forced_home(player.auto_play, state.home)
            cards, target, destination = automatic & -automatic, TO_HOME, HOME
    return state


@inline
def _pile_for(player: Player, target: int) -> int:
    if target < TO_CELL:
        return signed(player.pile_of[target])
    pile = HOME if target == TO_HOME else FIRST_CELL if target == TO_CELL else 0
    while pile < HOME and player.heights[pile]:
        pile += 1
    return pile


@inline
def _carry(player: Player, cards: int, destination: int) -> None:
    while cards:
        card, cards = lowest(cards), without_lowest(cards)
        player.heights[player.pile_of[card]] -= 1
        player.heights[destination] += 1
        player.pile_of[card] = destination
