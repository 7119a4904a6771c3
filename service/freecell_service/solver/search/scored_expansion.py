"""Expanding a position in the order that the network advises, as best-first search and beam search do.

The *frontier* holds the positions that such a search has come to, unpacked. Their moves are scored and
queued, but only those that leave the queue again are ever played, which is about one in ten.
"""

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import let_others_run
from freecell_service.solver.jit.records import Record
from freecell_service.solver.model.board import Board, add_run_moves, spread
from freecell_service.solver.model.moves import Move, list_card_moves, listed_move, play
from freecell_service.solver.model.state import State, pack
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
    node: int
    fixed: int
    near: int
    far: int
    feet: int
    cells: int
    home: int
    exposed: int


@inline
def start_expander(expander: Expander, search: Search) -> None:
    weigh_unmoved_cards(expander.evaluator, search.context, search.start)
    expander.scored = 0


@inline
def add_to_frontier(memory: Memory, entry: int, node: int, state: State) -> None:
    record = memory.frontier[entry]
    record.fixed, record.near, record.far, record.feet, record.cells, record.home, record.exposed = state
    record.node = node
    memory.nodes[node].scored = True


@inline
def state_at(memory: Memory, entry: int) -> State:
    record = memory.frontier[entry]
    return State(
        record.fixed, record.near, record.far, record.feet, record.cells, record.home, record.exposed
    )


@inline
def list_moves(expander: Expander, search: Search, state: State) -> int:
    """Spreads a state out on the board, fills `search.moves`, and returns how many there are."""
    spread(expander.board, search.context, state)
    count = list_card_moves(search.moves, search.context, state)
    # A part of a run is of little use in an empty column.
    return add_run_moves(search.moves, count, expander.board, search.context, state, state.fixed)


@routine
def offer_moves(expander: Expander, search: Search, memory: Memory, entry: int) -> None:
    state = state_at(memory, entry)
    count = list_moves(expander, search, state)
    shared = weigh_position(expander.evaluator, expander.board, search.context, state)
    for index in range(count):
        move = listed_move(search.moves, index)
        points = score(expander.evaluator, expander.board, shared, move)
        queue.prepare(expander.queue, memory.queued_moves, index, entry, move, points)
    queue.push_prepared(expander.queue, memory.queued_moves, count)
    expander.scored += 1
    let_others_run(expander.scored)


@inline
def follow(search: Search, memory: Memory, origin: int, move: Move, entry: int) -> bool:
    """Plays a move from a frontier node, and adds another there. Fails if that one has been scored before."""
    state = play(search.context, state_at(memory, origin), move)
    node = reach(search, memory, memory.frontier[origin].node, move, pack(state), hash_of(pack(state)))
    if memory.nodes[node].scored or not is_running(search):
        return False
    add_to_frontier(memory, entry, node, state)
    return True


@routine
def follow_best(expander: Expander, search: Search, memory: Memory, entry: int) -> bool:
    """Makes a frontier node after the best move in the queue that leads somewhere new, if there is one."""
    while is_running(search) and not queue.is_empty(expander.queue):
        origin, move = queue.pop(expander.queue, memory.queued_moves)
        if follow(search, memory, origin, move, entry):
            return True
    return False
