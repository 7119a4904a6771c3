"""A*, which finds a shortest win, and proves on the way that no shorter one exists.

A position's *f-value* is the moves made to reach it plus its lower bound. A move *wastes* what it adds to the
f-value. The tree is filled in order of f-value, so it needs no priority queue: the positions of one f-value
are those that earlier ones reach by wasting just the difference, and all that follow without waste.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import signed
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model import tree
from freecell_service.solver.model.board import Scratch, add_other_moves
from freecell_service.solver.model.cardsets import CARDS, DECK, only
from freecell_service.solver.model.context import MAX_CELLS
from freecell_service.solver.model.moves import (
    MAX_MOVES,
    TO_CELL,
    Move,
    add_move,
    empty_cells,
    list_card_moves,
    listed_move,
    play,
)
from freecell_service.solver.model.state import Key, State, pack, unpack
from freecell_service.solver.model.tree import NO_NODE, ROOT, Memory, hash_of, key_of
from freecell_service.solver.optimal.bound import Bound, assess, first_bound
from freecell_service.solver.optimal.macro_moves import (
    MAX_MACRO_MOVES,
    Reach,
    clear_one,
    in_the_way,
    list_macro_moves,
    macro_move,
    within_reach,
)
from freecell_service.solver.optimal.waste import cost_of, is_exact, may_waste
from freecell_service.solver.search.base import Search, Status, begin, is_running, needs_memory, reach
from freecell_service.solver.solution.path import CARD, TARGET

_MOST_SUCCESSORS = max(MAX_MOVES, MAX_MACRO_MOVES)

_MOST_WASTE_OF_A_MOVE = 2
"""It costs one, and adds at most one block to the bound. Taking back may waste one more, and so may
each card that a macro move clears."""
_LONGEST_WITHOUT_WASTE = 2 * CARDS
"""Each such move lowers the bound or takes a card home."""
_HASH = 3
_WORK_OF_A_STEP = 50


class AStar(Record):
    search: Search
    bound: Bound
    scratch: Scratch
    reachable: Reach
    uses_macros: Annotated[bool, np.bool_]
    has_started: Annotated[bool, np.bool_]
    """The caller clears it for a new search. A second entry point would compile the bound twice."""
    f_value: int
    """The one being filled. No win takes fewer moves, leaving aside those home that cost nothing."""
    f_ends: Annotated[Array, np.int64, MAX_CELLS + _MOST_WASTE_OF_A_MOVE + 2]
    """The last node of each earlier f-value, by how many f-values back it is."""
    node: int
    waste: int
    """The next node of an earlier f-value to expand, and how many f-values back that is."""
    fresh: Annotated[Array, np.int32, _LONGEST_WITHOUT_WASTE * _MOST_SUCCESSORS]
    fresh_count: int
    """A stack of this f-value's nodes that are not yet expanded. Going deep first finds its win sooner."""
    moves: Annotated[Array, np.int64, _MOST_SUCCESSORS, 2]
    successors: Annotated[Array, np.int64, _MOST_SUCCESSORS, 4]
    """The key and hash that each of `moves` leads to."""
    path_length: int


@inline
def _start(astar: AStar, memory: Memory) -> None:
    search, context = astar.search, astar.search.context
    root = begin(search, memory, search.max_states)
    astar.has_started = True
    astar.f_value = first_bound(astar.bound, context, root)
    for back in range(len(astar.f_ends)):
        astar.f_ends[back] = NO_NODE
    astar.node, astar.waste, astar.fresh[0], astar.fresh_count = NO_NODE, 1, ROOT, 1


@routine
def advance(
    path: Array, astar: AStar, memory: Memory, room: int, f_limit: int, pause_at: int, work: int
) -> int:
    """Goes on until it has done so much work, or pauses at that f-value or with that many states.

    Returns the status. A win is written to `path`.
    """
    search, bound = astar.search, astar.bound
    if not astar.has_started:
        _start(astar, memory)
    bound.work = 0
    while is_running(search) and bound.work < work:
        if astar.f_value >= f_limit or search.tree.size >= pause_at:
            return Status.PAUSED.value
        if needs_memory(search, room, _MOST_SUCCESSORS):
            return Status.NEEDS_MEMORY.value
        bound.work += _WORK_OF_A_STEP
        if tree.make_room(search.tree, memory, _MOST_SUCCESSORS):
            _step(astar, memory)
    if search.status == Status.WON.value:
        astar.path_length = _trace(path, astar, memory)
    return search.status


@inline
def _step(astar: AStar, memory: Memory) -> None:
    if astar.fresh_count:
        astar.fresh_count -= 1
        _expand(astar, memory, signed(astar.fresh[astar.fresh_count]), 0)
    elif astar.node > astar.f_ends[astar.waste + 1]:
        astar.node -= 1
        _expand(astar, memory, astar.node + 1, astar.waste)
    elif astar.waste < _most_waste(astar, astar.search.context.cell_count):
        astar.waste += 1
    else:
        for back in range(len(astar.f_ends) - 1, 1, -1):
            astar.f_ends[back] = astar.f_ends[back - 1]
        astar.node = astar.f_ends[1] = astar.search.tree.size
        astar.f_value, astar.waste = astar.f_value + 1, 1


@inline
def _most_waste(astar: AStar, room: int) -> int:
    return _MOST_WASTE_OF_A_MOVE + astar.search.context.takes_back + astar.uses_macros * room


@routine
def _expand(astar: AStar, memory: Memory, node: int, waste: int) -> None:
    """Adds the successors of a node by the moves that waste just so much."""
    search, context, successors = astar.search, astar.search.context, astar.successors
    state = unpack(context, key_of(memory, node))
    count = (
        _list_moves(astar, state, waste) if waste <= _most_waste(astar, empty_cells(context, state)) else 0
    )
    # Two loops, so that the waits for memory overlap.
    for index in range(count):
        key = pack(_play(astar, state, listed_move(astar.moves, index)))
        successors[index, 0], successors[index, 1], successors[index, 2] = key
        successors[index, _HASH] = hashed = hash_of(key)
        tree.expect(search.tree, memory, hashed)
    for index in range(count):
        key, known = Key(successors[index, 0], successors[index, 1], successors[index, 2]), search.tree.size
        successor = reach(
            search, memory, node, listed_move(astar.moves, index), key, successors[index, _HASH]
        )
        if not is_running(search):
            return
        astar.fresh[astar.fresh_count] = successor
        astar.fresh_count += successor > known


@routine
def _play(astar: AStar, state: State, move: Move) -> State:
    context, covering_cards = astar.search.context, _covering_cards(astar, move)
    while covering_cards:
        state, card = clear_one(context, state, covering_cards)
        covering_cards &= ~only(card)
    return play(context, state, move)


@inline
def _covering_cards(astar: AStar, move: Move) -> int:
    return in_the_way(astar.reachable, move) if astar.uses_macros else 0


@routine
def _list_moves(astar: AStar, state: State, waste: int) -> int:
    """Fills `astar.moves` with those that waste just so much, and returns how many there are."""
    context, bound, moves = astar.search.context, astar.bound, astar.moves
    total = assess(bound, context, state) + waste
    if astar.uses_macros:
        count = list_macro_moves(moves, astar.reachable, bound, context, state, waste)
    else:
        count = 0
        for index in range(
            add_other_moves(moves, list_card_moves(moves, context, state), astar.scratch, context, state)
        ):
            move = listed_move(moves, index)
            if may_waste(bound, context, state, move, 0, waste):
                count = add_move(moves, count, move.cards, move.target)
    return count if is_exact(bound, context) else _keep_wasting(astar, state, count, total)


@inline
def _keep_wasting(astar: AStar, state: State, count: int, total: int) -> int:
    """Keeps the listed moves whose cost, and the bound after them, add up to the total."""
    context, kept = astar.search.context, 0
    for index in range(count):
        move = listed_move(astar.moves, index)
        cost = cost_of(context, state, move, _covering_cards(astar, move))
        if cost + assess(astar.bound, context, _play(astar, state, move)) == total:
            kept = add_move(astar.moves, kept, move.cards, move.target)
    return kept


@routine
def _trace(path: Array, astar: AStar, memory: Memory) -> int:
    """Writes the path of a won search, with its macro moves written out, and returns its length."""
    context, nodes, depth, node = astar.search.context, astar.fresh, 0, astar.search.goal
    while node != ROOT:
        nodes[depth], depth, node = node, depth + 1, signed(memory.nodes[node].parent)
    length = 0
    for place in range(depth - 1, -1, -1):
        record = memory.nodes[nodes[place]]
        state = unpack(context, key_of(memory, signed(record.parent)))
        within_reach(astar.reachable, context, state, DECK, astar.bound.moves_runs)
        move = macro_move(
            astar.reachable, state, signed(record.card), signed(record.target), astar.bound.moves_runs
        )
        covering_cards = _covering_cards(astar, move)
        while covering_cards:
            state, card = clear_one(context, state, covering_cards)
            path[length, CARD], path[length, TARGET] = card, TO_CELL
            covering_cards, length = covering_cards & ~only(card), length + 1
        path[length, CARD], path[length, TARGET], length = record.card, record.target, length + 1
    return length
