"""Dives: short best-first searches that find most wins at once, and prove nothing."""

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.model.state import State
from freecell_service.solver.model.tree import Memory
from freecell_service.solver.search import queue
from freecell_service.solver.search.base import Search
from freecell_service.solver.search.queue import PRIORITIES
from freecell_service.solver.search.scored_expansion import Scout, follow_best, offer_moves, set_waypoint

LONGEST_DIVE = 400
PATIENCE = 40
"""After this many steps without a better score, a dive is most likely in a lost position."""


@inline
def dive(scout: Scout, search: Search, memory: Memory, node: int, state: State) -> None:
    queue.clear(scout.queue)
    set_waypoint(memory, 0, node, state)
    best, best_at = PRIORITIES, 0
    for waypoint in range(LONGEST_DIVE):
        offer_moves(scout, search, memory, waypoint)
        if not follow_best(scout, search, memory, waypoint + 1):
            return
        if scout.queue.best < best:
            best, best_at = scout.queue.best, waypoint
        elif waypoint - best_at >= PATIENCE:
            return
