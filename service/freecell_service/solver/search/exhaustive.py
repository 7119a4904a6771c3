"""Exhaustive search, the only complete one: it passes through the tree, and expands every position in it.

A *region* is the positions that have the same fixed cards. A few lost regions can hold most of a game,
so a pass takes only a quota of positions from each, and puts the rest off. The quota doubles every pass.
When a pass ends and has put nothing off, the tree is closed under moves: if it holds no win, there is none.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model import tree
from freecell_service.solver.model.board import Scratch, add_other_moves
from freecell_service.solver.model.moves import MAX_MOVES, list_moves_of, listed_move, play
from freecell_service.solver.model.state import Key, State, pack, placements
from freecell_service.solver.model.tree import NO_NODE, ROOT, Memory, hash_of, key_of
from freecell_service.solver.search.base import Search, Status, is_running, reach
from freecell_service.solver.search.pruning import cards_worth_moving

MOST_REGIONS = 1 << 16
FIRST_QUOTA = 2
EXPANSIONS_BEFORE_SPLIT = 20_000
"""A longer search is in large regions. It finds the ways out sooner if it splits them by their feet."""

_HASH = 3
_NODES_LOOKED_AT = 16


class Exhaustive(Record):
    expanded: int
    """How many nodes have had their successors added."""
    node: int
    """Where the pass has come to."""
    first_put_off: int
    quota: int
    regions: int
    splits_by_feet: Annotated[bool, np.bool_]
    scratch: Scratch
    successors: Annotated[Array, np.int64, MAX_MOVES, 4]
    """The key and hash that each move of the position at hand leads to."""
    visits: Annotated[Array, np.uint32, MOST_REGIONS]
    """By the hash of a region. Regions that share a count only disturb the order."""


@inline
def start_exhaustive(exhaustive: Exhaustive, search: Search) -> None:
    exhaustive.expanded, exhaustive.splits_by_feet = 0, False
    _start_pass(exhaustive, search, ROOT, FIRST_QUOTA)


@routine
def _start_pass(exhaustive: Exhaustive, search: Search, first_node: int, quota: int) -> None:
    exhaustive.node, exhaustive.first_put_off, exhaustive.quota = first_node - 1, NO_NODE, quota
    exhaustive.regions = min(search.tree.slot_count, MOST_REGIONS)
    visits = exhaustive.visits[: exhaustive.regions]
    for region in range(len(visits)):
        visits[region] = 0


@inline
def next_node(exhaustive: Exhaustive, search: Search, memory: Memory) -> tuple[int, bool]:
    """The node to expand, and whether it is its region's first in this pass. `NO_NODE` if none is near."""
    for _ in range(_NODES_LOOKED_AT):
        if exhaustive.node == search.tree.size:
            _end_pass(exhaustive, search)
            break
        exhaustive.node += 1
        if memory.nodes[exhaustive.node].expanded:
            continue
        region = _region_of(exhaustive, key_of(memory, exhaustive.node))
        visits = exhaustive.visits[region]
        if visits < exhaustive.quota:
            exhaustive.visits[region] = visits + 1
            return exhaustive.node, visits == 0
        if exhaustive.first_put_off == NO_NODE:
            exhaustive.first_put_off = exhaustive.node
    return NO_NODE, False


@inline
def _region_of(exhaustive: Exhaustive, key: Key) -> int:
    state = placements(key)
    return hash_of(Key(state.fixed, state.feet * exhaustive.splits_by_feet, 0)) & (exhaustive.regions - 1)


@inline
def _end_pass(exhaustive: Exhaustive, search: Search) -> None:
    if exhaustive.first_put_off == NO_NODE:
        search.status = Status.EXHAUSTED.value
    elif exhaustive.expanded > EXPANSIONS_BEFORE_SPLIT and not exhaustive.splits_by_feet:
        exhaustive.splits_by_feet = True
        _start_pass(exhaustive, search, exhaustive.first_put_off, FIRST_QUOTA)
    else:
        _start_pass(exhaustive, search, exhaustive.first_put_off, 2 * exhaustive.quota)


@inline
def expand(exhaustive: Exhaustive, search: Search, memory: Memory, node: int, state: State) -> None:
    """Adds the successors of a node, whose state this is."""
    successors = exhaustive.successors
    count = list_moves_of(search.moves, search.context, state, cards_worth_moving(search.context, state))
    if search.context.needs_runs or search.context.takes_back:
        count = add_other_moves(search.moves, count, exhaustive.scratch, search.context, state)
    # Two loops, so that the waits for memory overlap.
    for index in range(count):
        key = pack(play(search.context, state, listed_move(search.moves, index)))
        successors[index, 0], successors[index, 1], successors[index, 2] = key
        successors[index, _HASH] = hashed = hash_of(key)
        tree.expect(search.tree, memory, hashed)
    for index in range(count):
        key = Key(successors[index, 0], successors[index, 1], successors[index, 2])
        reach(search, memory, node, listed_move(search.moves, index), key, successors[index, _HASH])
        if not is_running(search):
            return
    memory.nodes[node].expanded = True
    exhaustive.expanded += 1
