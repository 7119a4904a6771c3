"""Which card may be put on which. A card has one parent by suit, two by colour, and four by rank."""

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.intrinsics import signed, unsigned
from freecell_service.solver.model.cardsets import DECK, SUITS, opposites, whole_ranks
from freecell_service.solver.model.context import BY_COLOUR, BY_SUIT, Context


@inline
def _fitting(context: Context, cards: int) -> int:
    """The cards of these ranks, in every suit that goes with theirs."""
    if context.build == BY_COLOUR:
        return opposites(cards)
    return cards if context.build == BY_SUIT else whole_ranks(cards)


@inline
def children(context: Context, cards: int) -> int:
    """Every card that may be put on one of these."""
    return _fitting(context, cards) >> SUITS


@inline
def parents(context: Context, cards: int) -> int:
    """Every card that one of these may be put on."""
    return _fitting(context, cards) << SUITS & DECK


@inline
def parents_of(context: Context, card: int) -> int:
    """The same for one card, and quicker."""
    return signed(context.parents[unsigned(card)])
