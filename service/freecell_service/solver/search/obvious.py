"""Moves that are so seldom wrong that a search for any win saves time by playing them without scoring."""

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.model.building_rule import children, parents_of
from freecell_service.solver.model.cardsets import highest, lowest, next_home, only
from freecell_service.solver.model.context import Context
from freecell_service.solver.model.moves import TO_CELL, TO_HOME, Move, empty_cells
from freecell_service.solver.model.state import State

AMPLE_CELLS = 3
"""With so many empty, any exposed card may have an obvious move. With fewer, only one just uncovered."""


@inline
def obvious_move(context: Context, state: State, uncovered: int) -> Move:
    """The first of these that there is, or else a move without cards.

    1. A card that is *in the way*, since it was dealt above a lower one, goes onto a parent. So does the
       last card of a column, if it could come back.
    2. A card leaves its cell for a parent that is not in the way.
    3. A card goes home.
    4. A card that is in the way, and lies right on the next for home, goes to a cell.
    """
    room, wanted = empty_cells(context, state), next_home(state.home)
    in_the_way = state.fixed & context.above_lower
    candidates = state.exposed if room >= AMPLE_CELLS else uncovered
    leaving = candidates & (in_the_way | state.feet & context.fillers)
    if leaving & children(context, state.exposed):
        return _onto(context, leaving, state.exposed)
    if state.cells & children(context, state.exposed & ~in_the_way):
        return _onto(context, state.cells, state.exposed & ~in_the_way)
    ready = (state.exposed | state.cells) & wanted
    if ready or not room:
        return Move(ready & -ready, TO_HOME)
    while leaving and not context.support[highest(leaving)] & wanted:
        leaving ^= only(highest(leaving))
    return Move(only(highest(leaving)) if leaving else 0, TO_CELL)


@inline
def _onto(context: Context, cards: int, targets: int) -> Move:
    card = highest(cards & children(context, targets))
    return Move(only(card), lowest(parents_of(context, card) & targets))
