"""Greedy best-first search. A short one finds most wins at once, but it proves nothing."""

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.model.state import State
from freecell_service.solver.model.tree import Memory
from freecell_service.solver.search import queue
from freecell_service.solver.search.base import Search, is_running
from freecell_service.solver.search.obvious import obvious_move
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
SCORING_IN_HASTE = 150
"""A search that starts before so many positions are scored plays obvious moves. A harder game needs care."""


@routine
def best_first_search(expander: Expander, search: Search, memory: Memory, node: int, state: State) -> None:
    start_frontier(expander, search, memory, node, state)
    best, best_at, is_hasty = PRIORITIES, 0, expander.scored < SCORING_IN_HASTE
    for entry in range(LONGEST_BEST_FIRST):
        if is_hasty and _follow_obvious(search, memory, entry):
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
    move = obvious_move(search.context, state_at(memory, entry), memory.frontier[entry].uncovered)
    return move.cards != 0 and follow(search, memory, entry, move, entry + 1)
