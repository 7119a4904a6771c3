"""The moves that a game built by suit can do without. docs/solver.md has the argument.

There a card has one parent, so going from a cell onto it, or back, changes nothing that matters. Of all the
positions that differ only so, a search needs the one with the fewest cards in cells, and the ways out of it.
"""

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.model.building_rule import children, parents
from freecell_service.solver.model.cardsets import DECK
from freecell_service.solver.model.context import Context
from freecell_service.solver.model.moves import empty_cells, empty_columns
from freecell_service.solver.model.state import State


@inline
def cards_worth_moving(context: Context, state: State) -> int:
    """In a position without a forced move, the cards whose moves a complete search must try."""
    if not context.prunes_untidy:
        return DECK
    waiting = state.cells & children(context, state.exposed)
    if waiting:
        card = waiting & -waiting
        return card | parents(context, card) & _cards_on_a_way_out(context, state)
    return state.cells | _cards_on_a_way_out(context, state)


@inline
def _cards_on_a_way_out(context: Context, state: State) -> int:
    """Those that can make a move that matters, or can go to cells until a card of their run can."""
    cards = children(context, state.exposed)
    if empty_columns(context, state):
        cards |= context.fillers & ~state.feet
    for _ in range(empty_cells(context, state)):
        cards |= state.stacked & children(context, cards) | state.fixed | state.feet
    return cards
