"""Dives: short best-first searches that find most wins at once, and prove nothing."""

from freecell_service.solver.kernels import queue
from freecell_service.solver.kernels.queue import PRIORITIES
from freecell_service.solver.kernels.scouting import follow_best, offer_moves, stop_at
from freecell_service.solver.kernels.search import Search
from freecell_service.solver.kernels.state import State
from freecell_service.solver.kernels.table import Memory
from freecell_service.solver.native.jit import inline

LONGEST_DIVE = 400
PATIENCE = 40
"""After this many steps without a better score, a dive is most likely in a lost position."""


@inline
def dive(search: Search, memory: Memory, node: int, state: State) -> None:
    queue.clear(search.queue)
    stop_at(memory, 0, node, state)
    best, best_stop = PRIORITIES, 0
    for stop in range(LONGEST_DIVE):
        offer_moves(search, memory, stop)
        if not follow_best(search, memory, stop + 1):
            return
        if search.queue.best < best:
            best, best_stop = search.queue.best, stop
        elif stop - best_stop >= PATIENCE:
            return
