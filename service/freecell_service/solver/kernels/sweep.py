"""The complete search: passes through the table that add every successor of every position in it.

A *region* is the positions that have the same fixed cards. A few lost regions can hold most of a game,
so a pass takes only a quota of positions from each, and puts the rest off. The quota doubles every pass.
When a pass ends and has put nothing off, the table is closed under moves: if it holds no win, there is none.
"""

from freecell_service.solver.kernels import table
from freecell_service.solver.kernels.moves import list_card_moves, listed_move, play
from freecell_service.solver.kernels.search import (
    FIRST_QUOTA,
    Search,
    Status,
    Walk,
    is_running,
    reach,
    start_pass,
)
from freecell_service.solver.kernels.state import Key, State, feet_in, fixed_in, pack
from freecell_service.solver.kernels.table import NO_NODE, Memory, hash_of, key_of
from freecell_service.solver.native.jit import inline

SWEEPS_BEFORE_SPLIT = 20_000
"""A longer search is in large regions. It finds the ways out sooner if it splits them by their feet."""

_HASH = 3
_NODES_LOOKED_AT = 16


@inline
def next_node(search: Search, memory: Memory) -> tuple[int, bool]:
    """The node to sweep now, and whether it is its region's first in this pass. `NO_NODE` if none is near."""
    walk = search.walk
    for _ in range(_NODES_LOOKED_AT):
        if walk.node == search.table.size:
            _end_pass(search)
            break
        walk.node += 1
        if memory.nodes[walk.node].swept:
            continue
        region = _region_of(walk, key_of(memory, walk.node))
        visits = walk.visits[region]
        if visits < walk.quota:
            walk.visits[region] = visits + 1
            return walk.node, visits == 0
        if walk.first_put_off == NO_NODE:
            walk.first_put_off = walk.node
    return NO_NODE, False


@inline
def _region_of(walk: Walk, key: Key) -> int:
    feet = feet_in(key) if walk.splits_by_feet else 0
    return hash_of(Key(fixed_in(key), feet, 0)) & (walk.regions - 1)


@inline
def _end_pass(search: Search) -> None:
    walk = search.walk
    if walk.first_put_off == NO_NODE:
        search.status = Status.EXHAUSTED.value
    elif search.swept > SWEEPS_BEFORE_SPLIT and not walk.splits_by_feet:
        walk.splits_by_feet = True
        start_pass(search, walk.first_put_off, FIRST_QUOTA)
    else:
        start_pass(search, walk.first_put_off, 2 * walk.quota)


@inline
def sweep(search: Search, memory: Memory, node: int, state: State) -> None:
    """Adds the successors of a node, whose state this is."""
    successors = search.successors
    count = list_card_moves(search.moves, search.setting, state)
    # Two loops, so that the waits for memory overlap.
    for index in range(count):
        key = pack(play(search.setting, state, listed_move(search.moves, index)))
        successors[index, 0], successors[index, 1], successors[index, 2] = key
        successors[index, _HASH] = hashed = hash_of(key)
        table.expect(search.table, memory, hashed)
    for index in range(count):
        key = Key(successors[index, 0], successors[index, 1], successors[index, 2])
        reach(search, memory, node, listed_move(search.moves, index), key, successors[index, _HASH])
        if not is_running(search):
            return
    memory.nodes[node].swept = True
    search.swept += 1
