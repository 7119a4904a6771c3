"""A position, told by what each card lies on. The order of columns and of cells does not appear in it."""

from typing import Annotated, NamedTuple

import numpy as np

from freecell_service.solver.kernels.cardsets import (
    CARDS,
    DECK,
    FAR,
    NEAR,
    NO_CARD,
    SUITS,
    lowest,
    only,
    parent,
    swap_suits,
)
from freecell_service.solver.native.intrinsics import count_ones, signed
from freecell_service.solver.native.jit import inline, routine
from freecell_service.solver.native.records import Array, Record

COLUMNS = 8
MAX_CELLS = 8


class State(NamedTuple):
    """The first six sets divide the deck between them."""

    fixed: int
    """Still on the card that it started on, and that card is not one of its parents."""
    near: int
    """On its `NEAR` parent."""
    far: int
    """On its `FAR` parent."""
    feet: int
    """At the foot of a column."""
    cells: int
    home: int
    exposed: int
    """The last card of each column. It follows from the rest."""


class Key(NamedTuple):
    """A state in three bits a card. It is exact: equal keys are equal positions."""

    first: int
    second: int
    third: int


WON = Key(0, 0, 0)


class Start(Record):
    """The position that a search begins from, as the caller gives it."""

    piles: Annotated[Array, np.uint8, COLUMNS + 1, CARDS + 1]
    """The columns, buried card first, then the cards in cells. Each ends in `NO_CARD`."""
    cell_count: int


class Setting(Record):
    """What stays the same throughout a search: the rules, and the cards under those that have not moved."""

    cell_count: int
    capacity: Annotated[Array, np.int8, 2, MAX_CELLS + 1, COLUMNS + 1]
    """The longest run that may move, by whether to an empty column, empty cells and other empty columns."""
    dealt: Annotated[Array, np.int64, COLUMNS]
    """The cards that each column started with."""
    fixed_cards: Annotated[Array, np.uint8, COLUMNS, CARDS + 1]
    """Each column's fixed cards from the bottom, after a `NO_CARD`. They can only leave from the top."""
    support: Annotated[Array, np.int64, CARDS + 1]
    """The card that each card started on, as a set."""
    beneath: Annotated[Array, np.int64, CARDS + 1]
    """All the cards that each card started above."""


@routine
def set_up(setting: Setting, start: Start) -> State:
    """Fills in all of the setting but its capacities, and returns the first state."""
    setting.cell_count = start.cell_count
    fixed = near = far = feet = exposed = 0
    cells = 0
    for card in start.piles[COLUMNS]:
        if card == NO_CARD:
            break
        cells |= only(signed(card))
    in_play = cells
    for column in range(COLUMNS):
        beneath = support = fixed_count = 0
        setting.fixed_cards[column, 0] = NO_CARD
        for place in range(CARDS):
            card = signed(start.piles[column, place])
            if card == NO_CARD:
                break
            if not support:
                feet |= only(card)
            elif support == only(parent(card, NEAR)):
                near |= only(card)
            elif support == only(parent(card, FAR)):
                far |= only(card)
            else:
                fixed |= only(card)
                fixed_count += 1
                setting.fixed_cards[column, fixed_count] = card
            setting.support[card], setting.beneath[card] = support, beneath
            support = only(card)
            beneath |= support
        setting.dealt[column] = beneath
        in_play |= beneath
        exposed |= support
    return State(fixed, near, far, feet, cells, DECK & ~in_play, exposed)


@inline
def is_won(state: State) -> bool:
    return state.home == DECK


@inline
def last_fixed(setting: Setting, column: int, fixed: int) -> int:
    """The uppermost fixed card of a column, or `NO_CARD` if it has none left."""
    return signed(setting.fixed_cards[column, count_ones(fixed & setting.dealt[column])])


@inline
def buried_cards(setting: Setting, fixed: int) -> int:
    """The cards that lie somewhere under a fixed one."""
    buried = 0
    for column in range(COLUMNS):
        buried |= setting.beneath[last_fixed(setting, column, fixed)]
    return buried


@inline
def support_of(setting: Setting, state: State, card: int) -> int:
    """The card that this one lies on, as a set: empty in a cell or at the foot of a column."""
    on_near = (state.near >> card & 1) << parent(card, NEAR)
    on_far = (state.far >> card & 1) << parent(card, FAR)
    return on_near | on_far | signed(setting.support[card]) * (state.fixed >> card & 1)


@inline
def child_on(state: State, card: int) -> int:
    """The child that lies on this card, as a set."""
    return state.near & only(card ^ NEAR) >> SUITS | state.far & only(card ^ FAR) >> SUITS


@inline
def run_from(state: State, card: int) -> int:
    """This card and the child, grandchild and so on that lie on it."""
    run = 0
    while card != NO_CARD:
        run |= only(card)
        card = lowest(child_on(state, card))
    return run


@inline
def pack(state: State) -> Key:
    return Key(state.near | state.cells | state.fixed, state.far | state.cells, state.feet | state.fixed)


@inline
def fixed_in(key: Key) -> int:
    return key.first & key.third


@inline
def feet_in(key: Key) -> int:
    return key.third & ~key.first


@inline
def unpack(setting: Setting, key: Key) -> State:
    first, second, third = key
    fixed, cells = fixed_in(key), first & second
    near, far, in_play = first & ~(fixed | cells), second & ~cells, first | second | third
    covered = buried_cards(setting, fixed) | (swap_suits(near, NEAR) | swap_suits(far, FAR)) << SUITS
    return State(fixed, near, far, feet_in(key), cells, DECK & ~in_play, in_play & ~(cells | covered))
