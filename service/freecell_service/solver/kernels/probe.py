"""Probes: floods of the relaxed game, each of which may write off millions of real positions.

A probe starts from a position of the flood, and adds relaxed positions to the end of the tree. If it
runs out of moves, they stay as positions proved lost. If it wins or grows too large, they are removed.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.kernels import tree
from freecell_service.solver.kernels.moves import MAX_MOVES, list_card_moves, listed_move
from freecell_service.solver.kernels.relaxed import play_relaxed, relaxed_key, unpack_relaxed
from freecell_service.solver.kernels.search import Search
from freecell_service.solver.kernels.state import State, is_won
from freecell_service.solver.kernels.tree import NO_NODE, Memory, hash_of, key_of
from freecell_service.solver.native.jit import inline, routine
from freecell_service.solver.native.records import Record

_SHARE_OF_TREE = 4
_REMOVALS_PER_STEP = 4
_MOST_COLUMNS = 8


class Probe(Record):
    base: int
    """The last node before those of the probe that is under way, or `NO_NODE`."""
    expanded: int
    limit: int
    has_failed: Annotated[bool, np.bool_]
    proofs: int
    credit: int
    """What the flood has earned for probes, less what they have spent."""


@inline
def can_probe(search: Search) -> bool:
    """The relaxed game has up to two exposed cards a column, and its moves must fit in `MAX_MOVES`."""
    return not search.frame.by_suit and search.frame.columns <= _MOST_COLUMNS


@inline
def is_probing(probe: Probe) -> bool:
    return probe.base != NO_NODE


@inline
def is_written_off(probe: Probe, search: Search, memory: Memory, state: State) -> bool:
    """Whether a probe has proved this real position lost. Not to be asked while one is under way."""
    key = relaxed_key(state)
    return probe.proofs > 0 and tree.find(search.tree, memory, key, hash_of(key))[0] != NO_NODE


@routine
def start_probe(probe: Probe, search: Search, memory: Memory, state: State) -> None:
    """From a position that is not written off. Does nothing if the state limit leaves no room."""
    size = search.tree.size
    probe.limit = min(size + size // _SHARE_OF_TREE, search.max_states) - MAX_MOVES
    if probe.limit > size:
        probe.base = probe.expanded = size
        probe.has_failed = False
        _add(probe, search, memory, state)


@routine
def advance_probe(probe: Probe, search: Search, memory: Memory) -> None:
    if probe.has_failed:
        tree.shrink_to(search.tree, memory, max(probe.base, search.tree.size - _REMOVALS_PER_STEP))
        if search.tree.size == probe.base:
            probe.base = NO_NODE
    elif probe.expanded == search.tree.size:
        probe.base, probe.proofs = NO_NODE, probe.proofs + 1
    elif search.tree.size > probe.limit:
        probe.has_failed = True
    else:
        probe.expanded += 1
        state = unpack_relaxed(search.frame, key_of(memory, probe.expanded))
        for index in range(list_card_moves(search.moves, search.frame, state)):
            _add(probe, search, memory, play_relaxed(search.frame, state, listed_move(search.moves, index)))


@inline
def _add(probe: Probe, search: Search, memory: Memory, state: State) -> None:
    key = relaxed_key(state)
    node, slot = tree.find(search.tree, memory, key, hash_of(key))
    if node == NO_NODE:
        node = tree.insert(search.tree, memory, key, hash_of(key), slot)
        memory.nodes[node].expanded = True  # it is none of the flood's business
    probe.has_failed |= is_won(state)
