"""Greedy best-first search. A short one finds most wins at once, but it proves nothing."""

from freecell_service.solver.jit.decorators import routine
from freecell_service.solver.model.state import State
from freecell_service.solver.model.tree import Memory
from freecell_service.solver.search import queue
from freecell_service.solver.search.base import Search
from freecell_service.solver.search.queue import PRIORITIES
from freecell_service.solver.search.scored_expansion import (
    Expander,
    follow_best,
    score_moves,
    start_frontier,
)

LONGEST_BEST_FIRST = 400
PATIENCE = 40
"""After this many steps without a better score, a best-first search is most likely in a lost position."""


@routine
def best_first_search(expander: Expander, search: Search, memory: Memory, node: int, state: State) -> None:
    start_frontier(expander, search, memory, node, state)
    best, best_at = PRIORITIES, 0
    for entry in range(LONGEST_BEST_FIRST):
        queue.push_prepared(expander.queue, memory.queued_moves, score_moves(expander, search, memory, entry))
        if not follow_best(expander, search, memory, entry + 1):
            return
        if expander.queue.best < best:
            best, best_at = expander.queue.best, entry
        elif entry - best_at >= PATIENCE:
            return
