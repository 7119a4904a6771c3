"""What all ways of searching share. Each keeps the rest of its working state in a record of its own."""

import enum
from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model import tree
from freecell_service.solver.model.context import Context, Start
from freecell_service.solver.model.moves import MAX_MOVES, Move, settle
from freecell_service.solver.model.state import Key, State, is_won, pack, placements, set_up, unpack
from freecell_service.solver.model.tree import NO_NODE, ROOT, Memory, Tree, hash_of, key_of


class Status(enum.IntEnum):
    RUNNING = 0
    WON = 1
    EXHAUSTED = 2
    """There is nothing left to try."""
    STATE_LIMIT = 3
    NEEDS_MEMORY = 4
    PAUSED = 5
    """It has come as far as it was asked to."""


SPARE_NODES = 1024
"""No step of any search adds more nodes than this."""


class Search(Record):
    start: Start
    context: Context
    tree: Tree
    moves: Annotated[Array, np.int64, MAX_MOVES, 2]
    """The moves of the position at hand."""
    max_states: int
    status: int
    goal: int
    """The won position's node."""


@routine
def begin(search: Search, memory: Memory, max_states: int) -> State:
    """Starts afresh from `search.start`, and returns the root. No earlier search has any effect on it."""
    root = set_up(search.context, search.start)
    if search.context.settles_start:
        root = settle(search.context, root)
    tree.clear(search.tree, memory)
    search.max_states, search.status = max_states, Status.RUNNING.value
    reach(search, memory, NO_NODE, Move(0, 0), pack(root), hash_of(pack(root)))
    return root


@inline
def is_running(search: Search) -> bool:
    return search.status == Status.RUNNING.value


@inline
def needs_memory(search: Search, room: int, nodes: int) -> bool:
    return search.tree.size + nodes > room


@inline
def root_state(search: Search, memory: Memory) -> State:
    return unpack(search.context, key_of(memory, ROOT))


@inline
def reach(search: Search, memory: Memory, parent: int, move: Move, key: Key, hashed: int) -> int:
    """The node of the position that a move leads to, stored now if it is new. This may end the search."""
    node, slot = tree.find(search.tree, memory, key, hashed)
    if node != NO_NODE:
        return node
    if search.tree.size >= search.max_states:
        search.status = Status.STATE_LIMIT.value
        return parent
    node = tree.insert(search.tree, memory, key, hashed, slot)
    tree.link(memory, node, parent, move)
    if is_won(search.context, placements(key).home):
        search.status, search.goal = Status.WON.value, node
    return node
