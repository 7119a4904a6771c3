"""The memory that a search uses."""

import numpy as np

from freecell_service.solver.jit.records import zeros
from freecell_service.solver.limits import Limits, MemoryBudget, Supervisor
from freecell_service.solver.model.moves import MAX_MOVES
from freecell_service.solver.model.tree import FIRST_SLOTS, SLOTS_PER_NODE, Memory, Node
from freecell_service.solver.search.best_first import LONGEST_BEST_FIRST
from freecell_service.solver.search.queue import QueuedMove
from freecell_service.solver.search.scored_expansion import FrontierNode

RESIDENT_NODES = 1 << 17
"""What a solver keeps between searches, outside the budget: 5 MiB, enough for all but a few."""
MOST_NODES = (1 << 31) - 1

_GROWTH = 1.125
_SLOT = np.dtype(np.uint32)
_NODE, _QUEUED_MOVE, _FRONTIER_NODE = Node.dtype(), QueuedMove.dtype(), FrontierNode.dtype()


class Arena:
    """One solver's memory. A large search moves once to a mapping of its own, and fills that as it goes."""

    def __init__(self, budget: MemoryBudget, resident_nodes: int = RESIDENT_NODES) -> None:
        self._budget = budget
        self._taken, self._holder = 0, Supervisor()
        self._resident = self.memory = allocate(resident_nodes, LONGEST_BEST_FIRST + 1)
        self._resident_nodes = self.room = resident_nodes
        """How many nodes the search may store."""

    def grow(self, most_nodes: int, limits: Limits) -> bool:
        """Makes more room for the running search, which will never need more than `most_nodes`."""
        most_nodes = min(most_nodes, self._budget.cap // _NODE.itemsize, MOST_NODES)
        room = min(int(self.room * _GROWTH), most_nodes)
        if room <= self.room or not self._take(_table_bytes(room), limits):
            return False
        if self.memory is self._resident:
            if not self._move_to(most_nodes, LONGEST_BEST_FIRST + 1):
                return False
            self.memory.nodes[: len(self._resident.nodes)] = self._resident.nodes
            self.memory.slots[: len(self._resident.slots)] = self._resident.slots
        self.room = room
        return True

    def reserve(self, nodes: int, frontier: int, queued: int, limits: Limits) -> bool:
        """Gives a new search all that it may need at once, and room to queue so many moves."""
        self.release()
        if nodes <= self._resident_nodes and frontier <= len(self._resident.frontier):
            return True
        size = _table_bytes(nodes) + frontier * _FRONTIER_NODE.itemsize + queued * _QUEUED_MOVE.itemsize
        return self._take(size, limits) and self._move_to(nodes, frontier, queued)

    def release(self) -> None:
        self.memory, self.room = self._resident, self._resident_nodes
        if self._taken:
            self._budget.change(self._holder, -self._taken)
            self._taken = 0

    def _take(self, total: int, limits: Limits) -> bool:
        if not self._budget.change(limits.supervisor, total - self._taken):
            return False
        self._taken, self._holder = total, limits.supervisor
        return True

    def _move_to(self, nodes: int, frontier: int, queued: int | None = None) -> bool:
        try:
            self.memory = allocate(nodes, frontier, queued)
        except OSError:  # the system has no more to give
            return False
        return True


def _slot_count(nodes: int) -> int:
    return 1 << (nodes * SLOTS_PER_NODE - 1).bit_length()


def _table_bytes(nodes: int) -> int:
    return nodes * _NODE.itemsize + _slot_count(nodes) * _SLOT.itemsize


def allocate(nodes: int, frontier: int, queued: int | None = None) -> Memory:
    """Nodes and moves are numbered from 1. By default the queue takes the moves of every frontier node."""
    return Memory(
        nodes=zeros(nodes + 1, _NODE),
        slots=zeros(max(_slot_count(nodes), FIRST_SLOTS), _SLOT),
        queued_moves=zeros((queued or frontier * MAX_MOVES) + 1, _QUEUED_MOVE),
        frontier=zeros(frontier, _FRONTIER_NODE),
    )
