"""Which card may be put on which. Nothing else in the kernels knows a game's building rule.

In alternating colours a card has two parents, its `NEAR` and its `FAR` one. By suit it has only a `NEAR` one.
"""

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.model.cardsets import (
    DECK,
    NEAR,
    SUITS,
    TWIN,
    opposites,
    swap_suits,
)
from freecell_service.solver.model.context import Context


@inline
def counterpart(context: Context, card: int, side: int) -> int:
    """The card of this one's rank in the suit of its parent, and of its child, on one side."""
    return card if context.by_suit & (side == NEAR) else card ^ side


@inline
def counterparts(context: Context, cards: int, side: int) -> int:
    return cards * (side == NEAR) if context.by_suit else swap_suits(cards, side)


@inline
def parent(context: Context, card: int, side: int) -> int:
    """The card that this one may be put on. Only for a side on which it has a parent."""
    return counterpart(context, card, side) + SUITS


@inline
def children_by(context: Context, cards: int, side: int) -> int:
    """Every card whose parent on this side is one of these."""
    return counterparts(context, cards, side) >> SUITS


@inline
def children(context: Context, cards: int) -> int:
    """Every card that may be put on one of these."""
    return (cards if context.by_suit else opposites(cards)) >> SUITS


@inline
def parents(context: Context, cards: int) -> int:
    """Every card that one of these may be put on."""
    return (cards if context.by_suit else opposites(cards)) << SUITS & DECK


@inline
def stand_in(context: Context, card: int) -> int:
    """The other card that takes the same children, or this one if there is none."""
    return card if context.by_suit else card ^ TWIN
