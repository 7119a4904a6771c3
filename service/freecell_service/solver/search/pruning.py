"""The moves that a game built by suit can do without. docs/solver.md has the argument.

There a card has one parent, so going from a cell onto it, or back, changes nothing that matters. Of all the
positions that differ only so, a search needs the one with the fewest cards in cells, and the ways out of it.
"""

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.model.building_rule import children, parents
from freecell_service.solver.model.cardsets import DECK
from freecell_service.solver.model.context import Frame
from freecell_service.solver.model.moves import empty_cells, empty_columns
from freecell_service.solver.model.state import State


@inline
def cards_worth_moving(frame: Frame, state: State) -> int:
    """In a position without a forced move, the cards whose moves a complete search must try."""
    if not frame.by_suit:
        return DECK
    waiting = state.cells & children(frame, state.exposed)
    if waiting:
        card = waiting & -waiting
        return card | parents(frame, card) & _cards_on_a_way_out(frame, state)
    return state.cells | _cards_on_a_way_out(frame, state)


@inline
def _cards_on_a_way_out(frame: Frame, state: State) -> int:
    """Those that can make a move that matters, or can go to cells until a card of their run can."""
    cards = children(frame, state.exposed)
    if empty_columns(frame, state):
        cards |= frame.fillers & ~state.feet
    for _ in range(empty_cells(frame, state)):
        cards |= state.near & children(frame, cards) | state.fixed | state.feet
    return cards
