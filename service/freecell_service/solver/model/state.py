"""A position, told by what each card lies on. The order of columns and of cells does not appear in it."""

from typing import NamedTuple

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones, signed, unsigned
from freecell_service.solver.model.building_rule import (
    children_by,
    counterpart,
    counterparts,
    parent,
)
from freecell_service.solver.model.cardsets import (
    CARDS,
    DECK,
    FAR,
    NEAR,
    NO_CARD,
    SUITS,
    lowest,
    only,
)
from freecell_service.solver.model.context import IN_CELLS, MAX_COLUMNS, Context, Start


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


@routine
def set_up(context: Context, start: Start) -> State:
    """Fills in the context's account of the start, and returns the first state."""
    fixed = near = far = feet = exposed = 0
    cells = 0
    for cell in range(context.cell_count):
        cells |= only(signed(start.piles[IN_CELLS, cell])) & DECK
    in_play, context.known_fixed, context.known_buried = cells, 0, 0
    for column in range(context.columns):
        beneath = support = fixed_count = 0
        context.fixed_cards[column, 0] = NO_CARD
        for place in range(CARDS):
            card = signed(start.piles[column, place])
            if card == NO_CARD:
                break
            if not support:
                feet |= only(card)
            elif children_by(context, support, NEAR) == only(card):
                near |= only(card)
            elif children_by(context, support, FAR) == only(card):
                far |= only(card)
            else:
                fixed |= only(card)
                fixed_count += 1
                context.fixed_cards[column, fixed_count] = card
            context.support[card], context.beneath[card] = support, beneath
            support = only(card)
            beneath |= support
        context.dealt[column] = beneath
        in_play |= beneath
        exposed |= support
    return State(fixed, near, far, feet, cells, DECK & ~in_play, exposed)


@inline
def is_won(state: State) -> bool:
    return state.home == DECK


@inline
def last_fixed(context: Context, column: int, fixed: int) -> int:
    """The uppermost fixed card of a column, or `NO_CARD` if it has none left."""
    return signed(context.fixed_cards[column, unsigned(count_ones(fixed & context.dealt[column]))])


@inline
def buried_cards(context: Context, fixed: int) -> int:
    """The cards that lie somewhere under a fixed one."""
    if fixed != context.known_fixed:
        context.known_fixed, context.known_buried = fixed, _under_fixed(context, fixed)
    return context.known_buried


@routine
def _under_fixed(context: Context, fixed: int) -> int:
    buried = 0
    for column in range(MAX_COLUMNS):  # LLVM would make slow vector code for a count that it does not know.
        if column < context.columns:
            buried |= context.beneath[unsigned(last_fixed(context, column, fixed))]
    return buried


@inline
def support_of(context: Context, state: State, card: int) -> int:
    """The card that this one lies on, as a set: empty in a cell or at the foot of a column."""
    on_near = (state.near >> card & 1) << parent(context, card, NEAR)
    on_far = (state.far >> card & 1) << parent(context, card, FAR)
    return on_near | on_far | signed(context.support[unsigned(card)]) * (state.fixed >> card & 1)


@inline
def child_on(context: Context, state: State, card: int) -> int:
    """The child that lies on this card, as a set."""
    near, far = only(counterpart(context, card, NEAR)), only(counterpart(context, card, FAR))
    return state.near & near >> SUITS | state.far & far >> SUITS


@inline
def run_from(context: Context, state: State, card: int) -> int:
    """This card and the child, grandchild and so on that lie on it."""
    run = 0
    while card != NO_CARD:
        run |= only(card)
        card = lowest(child_on(context, state, card))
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
def placements(key: Key) -> State:
    """A key's state, but without its exposed cards."""
    first, second, third = key
    fixed, cells = fixed_in(key), first & second
    return State(
        fixed,
        first & ~(fixed | cells),
        second & ~cells,
        feet_in(key),
        cells,
        DECK & ~(first | second | third),
        0,
    )


@inline
def unpack(context: Context, key: Key) -> State:
    fixed, near, far, feet, cells, home, _ = placements(key)
    covered = (
        buried_cards(context, fixed)
        | (counterparts(context, near, NEAR) | counterparts(context, far, FAR)) << SUITS
    )
    return State(fixed, near, far, feet, cells, home, DECK & ~(home | cells | covered))
