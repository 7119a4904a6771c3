"""Expanding a position in the order that the network advises, as best-first search and beam search do.

The *frontier* holds the positions that such a search has come to, unpacked. Their moves are scored and
queued, but only those that leave the queue again are ever played, which is about one in ten.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import let_others_run, signed, unsigned
from freecell_service.solver.jit.records import Record
from freecell_service.solver.model.board import Board, Places, add_run_moves, carry, find_places, spread
from freecell_service.solver.model.moves import Move, list_card_moves, listed_move, play
from freecell_service.solver.model.state import Key, State, pack, placements, with_exposed
from freecell_service.solver.model.tree import Memory, hash_of
from freecell_service.solver.search import queue
from freecell_service.solver.search.base import Search, is_running, reach
from freecell_service.solver.search.network import Evaluator, score, weigh_position, weigh_unmoved_cards
from freecell_service.solver.search.queue import Queue


class Expander(Record):
    evaluator: Evaluator
    board: Board
    queue: Queue
    scored: int
    """How many times the moves of a position were scored."""


class FrontierNode(Record):
    node: Annotated[int, np.int32]
    vacant: Annotated[int, np.int32]
    """The board's, once the node's moves have been listed."""
    first: int
    second: int
    third: int
    exposed: int
    uncovered: int
    """The cards that the move to it exposed."""
    places: Places


@inline
def start_expander(expander: Expander, search: Search) -> None:
    weigh_unmoved_cards(expander.evaluator, search.context, search.start)
    expander.scored = 0


@inline
def start_frontier(expander: Expander, search: Search, memory: Memory, node: int, state: State) -> None:
    queue.clear(expander.queue)
    find_places(memory.frontier[0].places, search.context, state)
    _add_to_frontier(memory, 0, node, state, state.exposed)


@inline
def _add_to_frontier(memory: Memory, entry: int, node: int, state: State, exposed_before: int) -> None:
    record = memory.frontier[unsigned(entry)]
    record.first, record.second, record.third = pack(state)
    record.node, record.exposed, record.uncovered = node, state.exposed, state.exposed & ~exposed_before
    memory.nodes[unsigned(node)].scored = True


@inline
def state_at(memory: Memory, entry: int) -> State:
    record = memory.frontier[unsigned(entry)]
    return with_exposed(placements(Key(record.first, record.second, record.third)), record.exposed)


@inline
def list_moves(expander: Expander, search: Search, places: Places, state: State) -> int:
    """Spreads a state out on the board, fills `search.moves`, and returns how many there are."""
    spread(expander.board, places, search.context, state)
    count = list_card_moves(search.moves, search.context, state)
    # A part of a run is of little use in an empty column.
    return add_run_moves(search.moves, count, expander.board, places, search.context, state, state.fixed)


@routine
def score_moves(expander: Expander, search: Search, memory: Memory, entry: int) -> int:
    """Lists the moves of a frontier node, and prepares them for the queue. Returns how many."""
    state, places = state_at(memory, entry), memory.frontier[unsigned(entry)].places
    count = list_moves(expander, search, places, state)
    memory.frontier[unsigned(entry)].vacant = expander.board.vacant
    shared = weigh_position(expander.evaluator, expander.board, places, search.context, state)
    for index in range(count):
        move = listed_move(search.moves, index)
        points = score(expander.evaluator, places, shared, move)
        queue.prepare(expander.queue, memory.queued_moves, index, entry, move, points)
    expander.scored += 1
    let_others_run(expander.scored)
    return count


@inline
def follow(search: Search, memory: Memory, origin: int, move: Move, entry: int) -> bool:
    """Plays a move from a frontier node, and adds another there. Fails if that one has been scored before."""
    before, state = memory.frontier[unsigned(origin)], play(search.context, state_at(memory, origin), move)
    node = reach(search, memory, signed(before.node), move, pack(state), hash_of(pack(state)))
    if memory.nodes[unsigned(node)].scored or not is_running(search):
        return False
    carry(memory.frontier[unsigned(entry)].places, before.places, move, signed(before.vacant))
    _add_to_frontier(memory, entry, node, state, before.exposed)
    return True


@routine
def follow_best(expander: Expander, search: Search, memory: Memory, entry: int) -> bool:
    """Makes a frontier node after the best move in the queue that leads somewhere new, if there is one."""
    while is_running(search) and not queue.is_empty(expander.queue):
        origin, move = queue.pop(expander.queue, memory.queued_moves)
        if follow(search, memory, origin, move, entry):
            return True
    return False
