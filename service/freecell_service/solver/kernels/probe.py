"""Probes: sweeps of the relaxed game, each of which may write off millions of real positions.

A probe starts from a position of the sweep, and adds relaxed positions to the end of the table. If it
runs out of moves, they stay as positions proved lost. If it wins or grows too large, they are removed.
"""

from freecell_service.solver.kernels import table
from freecell_service.solver.kernels.moves import MAX_MOVES, list_card_moves, listed_move
from freecell_service.solver.kernels.relaxed import play_relaxed, relaxed_key, unpack_relaxed
from freecell_service.solver.kernels.search import Search
from freecell_service.solver.kernels.state import State, is_won
from freecell_service.solver.kernels.table import NO_NODE, Memory, hash_of, key_of
from freecell_service.solver.native.jit import inline, routine

_SHARE_OF_TABLE = 4
_REMOVALS_PER_STEP = 4


@inline
def is_probing(search: Search) -> bool:
    return search.probe.base != NO_NODE


@inline
def is_written_off(search: Search, memory: Memory, state: State) -> bool:
    """Whether a probe has proved this real position lost. Not to be asked while one is under way."""
    key = relaxed_key(state)
    return search.probe.proofs > 0 and table.find(search.table, memory, key, hash_of(key))[0] != NO_NODE


@routine
def start_probe(search: Search, memory: Memory, state: State) -> None:
    """From a position that is not written off. Does nothing if the state limit leaves no room."""
    probe, size = search.probe, search.table.size
    probe.limit = min(size + size // _SHARE_OF_TABLE, search.max_states) - MAX_MOVES
    if probe.limit > size:
        probe.base = probe.swept = size
        probe.has_failed = False
        _add(search, memory, state)


@routine
def advance_probe(search: Search, memory: Memory) -> None:
    probe = search.probe
    if probe.has_failed:
        table.shrink_to(search.table, memory, max(probe.base, search.table.size - _REMOVALS_PER_STEP))
        if search.table.size == probe.base:
            probe.base = NO_NODE
    elif probe.swept == search.table.size:
        probe.base, probe.proofs = NO_NODE, probe.proofs + 1
    elif search.table.size > probe.limit:
        probe.has_failed = True
    else:
        probe.swept += 1
        state = unpack_relaxed(search.setting, key_of(memory, probe.swept))
        for index in range(list_card_moves(search.moves, search.setting, state)):
            _add(search, memory, play_relaxed(search.setting, state, listed_move(search.moves, index)))


@inline
def _add(search: Search, memory: Memory, state: State) -> None:
    key = relaxed_key(state)
    node, slot = table.find(search.table, memory, key, hash_of(key))
    if node == NO_NODE:
        node = table.insert(search.table, memory, key, hash_of(key), slot)
        memory.nodes[node].swept = True  # it is none of the sweep's business
    search.probe.has_failed |= is_won(state)
