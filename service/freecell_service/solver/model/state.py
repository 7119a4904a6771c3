"""A position, told by what each card lies on. The order of columns and of cells does not appear in it."""

from typing import NamedTuple

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones, signed, unsigned
from freecell_service.solver.model.building_rule import parents_of
from freecell_service.solver.model.cardsets import (
    CARDS,
    DECK,
    DIAMONDS,
    FAR,
    HEARTS,
    NEAR,
    NO_CARD,
    SPADES,
    SUITS,
    lowest,
    only,
    swap_suits,
    up_to,
    whole_rank,
)
from freecell_service.solver.model.context import IN_CELLS, MAX_COLUMNS, Context, Start


class State(NamedTuple):
    """The first five sets divide the deck between them."""

    fixed: int
    """Still on the card that it started on, and that card is not one of its parents."""
    stacked: int
    """On one of its parents."""
    feet: int
    """At the foot of a column."""
    cells: int
    home: int
    near: int
    far: int
    """The stacked cards whose suit differs from their parent's in its one bit, and in its other."""
    exposed: int
    """The last card of each column. It follows from the rest."""


class Key(NamedTuple):
    """A state in three bits a card. It is exact: equal keys are equal positions.

    The first bit tells whether a card is stacked. The others then name its parent, and else where it is.
    """

    first: int
    second: int
    third: int


@routine
def set_up(context: Context, start: Start) -> State:
    """Fills in the context's account of the start, and returns the first state."""
    fixed = stacked = near = far = feet = exposed = cells = above_lower = 0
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
            elif parents_of(context, card) & support:
                stacked |= only(card)
                near |= only(card) * differs(card, lowest(support), NEAR)
                far |= only(card) * differs(card, lowest(support), FAR)
            else:
                fixed |= only(card)
                fixed_count += 1
                context.fixed_cards[column, fixed_count] = card
            context.support[card], context.beneath[card] = support, beneath
            above_lower |= only(card) * (up_to(beneath, card) != 0)
            support = only(card)
            beneath |= support
        context.dealt[column] = beneath
        in_play |= beneath
        exposed |= support
    context.above_lower = above_lower
    return State(fixed, stacked, feet, cells, DECK & ~in_play, near, far, exposed)


@inline
def differs(card: int, other: int, suit_bit: int) -> bool:
    return (card ^ other) & suit_bit != 0


@inline
def is_won(context: Context, home: int) -> bool:
    return count_ones(home & context.goal_cards) >= context.goal_count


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
        if column == context.columns:
            break
        buried |= context.beneath[unsigned(last_fixed(context, column, fixed))]
    return buried


@inline
def parent_under(state: State, card: int) -> int:
    """The card that a stacked one lies on."""
    return (card ^ (state.near >> card & 1) * NEAR ^ (state.far >> card & 1) * FAR) + SUITS


@inline
def support_of(context: Context, state: State, card: int) -> int:
    """The card that this one lies on, as a set: empty in a cell or at the foot of a column."""
    on_parent = (state.stacked >> card & 1) << parent_under(state, card)
    return on_parent | signed(context.support[unsigned(card)]) * (state.fixed >> card & 1)


@inline
def carriers_of(state: State, cards: int) -> int:
    """The cards that these stacked ones lie on."""
    near, far = cards & state.near, cards & state.far
    swapped_near = swap_suits(near & ~far, NEAR) | cards & ~(near | far)
    return (swapped_near | swap_suits(swap_suits(near & far, NEAR) | far & ~near, FAR)) << SUITS


@inline
def child_on(state: State, card: int) -> int:
    """The child that lies on this card, as a set."""
    # The cards whose parent, if they are stacked, differs from this card in one bit of its suit or the other.
    by_near = state.near ^ (DIAMONDS | SPADES) ^ -signed(card & NEAR != 0)
    by_far = state.far ^ (HEARTS | SPADES) ^ -signed(card & FAR != 0)
    return state.stacked & whole_rank(card) >> SUITS & ~(by_near | by_far)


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
    return Key(state.stacked, state.near | state.cells | state.fixed, state.far | state.feet | state.fixed)


@inline
def placements(key: Key) -> State:
    """A key's state, but without its exposed cards."""
    stacked, second, third = key
    fixed, home = second & third & ~stacked, DECK & ~(stacked | second | third)
    feet, cells = third & ~(stacked | second), second & ~(stacked | third)
    return State(fixed, stacked, feet, cells, home, second & stacked, third & stacked, 0)


@inline
def with_exposed(state: State, exposed: int) -> State:
    fixed, stacked, feet, cells, home, near, far, _ = state
    return State(fixed, stacked, feet, cells, home, near, far, exposed)


@inline
def unpack(context: Context, key: Key) -> State:
    state = placements(key)
    covered = buried_cards(context, state.fixed) | carriers_of(state, state.stacked)
    return with_exposed(state, DECK & ~(state.home | state.cells | covered))
