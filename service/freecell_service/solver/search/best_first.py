"""Greedy best-first search. A short one finds most wins at once, but it proves nothing."""

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.model.building_rule import children, parents_of
from freecell_service.solver.model.cardsets import highest, lowest, next_home, only
from freecell_service.solver.model.context import Context
from freecell_service.solver.model.moves import TO_CELL, TO_HOME, Move, empty_cells
from freecell_service.solver.model.state import State
from freecell_service.solver.model.tree import Memory
from freecell_service.solver.search import queue
from freecell_service.solver.search.base import Search, is_running
from freecell_service.solver.search.queue import PRIORITIES
from freecell_service.solver.search.scored_expansion import (
    Expander,
    follow,
    follow_best,
    score_moves,
    start_frontier,
    state_at,
)

LONGEST_BEST_FIRST = 400
PATIENCE = 40
"""After this many steps without a better score, a best-first search is most likely in a lost position."""


@routine
def best_first_search(expander: Expander, search: Search, memory: Memory, node: int, state: State) -> None:
    start_frontier(expander, search, memory, node, state)
    best, best_at, is_first = PRIORITIES, 0, not expander.scored
    for entry in range(LONGEST_BEST_FIRST):
        if is_first and _follow_obvious(search, memory, entry):
            continue
        if not is_running(search):
            return
        count = score_moves(expander, search, memory, entry)
        queue.push_prepared(expander.queue, memory.queued_moves, count)
        if not follow_best(expander, search, memory, entry + 1):
            return
        if expander.queue.best < best:
            best, best_at = expander.queue.best, entry
        elif entry - best_at >= PATIENCE:
            return


@inline
def _follow_obvious(search: Search, memory: Memory, entry: int) -> bool:
    """It spares the first try a third of its scoring. A game that needs more is too hard for haste."""
    move = _obvious_move(search.context, state_at(memory, entry), memory.frontier[entry].uncovered)
    return move.cards != 0 and follow(search, memory, entry, move, entry + 1)


@inline
def _obvious_move(context: Context, state: State, uncovered: int) -> Move:
    """A move that is played without scoring any. If there is none, it has no cards.

    A card that was just uncovered, and lies above a lower one, goes on to a parent. Any card that can
    goes home. And an uncovered card that is the last in the way of the next for home goes to a cell.
    """
    in_the_way = uncovered & state.fixed & context.above_lower
    fitting, wanted = in_the_way & children(context, state.exposed), next_home(state.home)
    if fitting:
        card = highest(fitting)
        return Move(only(card), lowest(parents_of(context, card) & state.exposed))
    ready = (state.exposed | state.cells) & wanted
    if (
        not ready
        and in_the_way
        and empty_cells(context, state)
        and context.support[highest(in_the_way)] & wanted
    ):
        return Move(only(highest(in_the_way)), TO_CELL)
    return Move(ready & -ready, TO_HOME)
