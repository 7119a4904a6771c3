"""Following the network's advice, as dives and beams do.

A *waypoint* is a position that a scout has come to. Its moves are scored and queued, but only those that
leave the queue again are ever played, which is about one in ten.
"""

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.records import Record
from freecell_service.solver.jit.scheduling import let_others_run
from freecell_service.solver.model.board import Board, add_run_moves, spread
from freecell_service.solver.model.moves import Move, list_card_moves, listed_move, play
from freecell_service.solver.model.state import State, pack
from freecell_service.solver.model.tree import Memory, hash_of
from freecell_service.solver.search import queue
from freecell_service.solver.search.base import Search, is_running, reach
from freecell_service.solver.search.network import Evaluator, score, weigh_position, weigh_unmoved_cards
from freecell_service.solver.search.queue import Queue


class Scout(Record):
    evaluator: Evaluator
    board: Board
    queue: Queue
    scouted: int
    """How many times the moves of a position were scored."""


class Waypoint(Record):
    node: int
    fixed: int
    near: int
    far: int
    feet: int
    cells: int
    home: int
    exposed: int


@inline
def start_scout(scout: Scout, search: Search) -> None:
    weigh_unmoved_cards(scout.evaluator, search.frame, search.start)
    scout.scouted = 0


@inline
def set_waypoint(memory: Memory, waypoint: int, node: int, state: State) -> None:
    record = memory.waypoints[waypoint]
    record.fixed, record.near, record.far, record.feet, record.cells, record.home, record.exposed = state
    record.node = node
    memory.nodes[node].scouted = True


@inline
def state_at(memory: Memory, waypoint: int) -> State:
    record = memory.waypoints[waypoint]
    return State(
        record.fixed, record.near, record.far, record.feet, record.cells, record.home, record.exposed
    )


@inline
def list_moves(scout: Scout, search: Search, state: State) -> int:
    """Spreads a state out on the board, fills `search.moves`, and returns how many there are."""
    spread(scout.board, search.frame, state)
    count = list_card_moves(search.moves, search.frame, state)
    # A part of a run is of little use in an empty column.
    return add_run_moves(search.moves, count, scout.board, search.frame, state, state.fixed)


@routine
def offer_moves(scout: Scout, search: Search, memory: Memory, waypoint: int) -> None:
    state = state_at(memory, waypoint)
    count = list_moves(scout, search, state)
    shared = weigh_position(scout.evaluator, scout.board, search.frame, state)
    for index in range(count):
        move = listed_move(search.moves, index)
        points = score(scout.evaluator, scout.board, search.frame, state, shared, move)
        queue.prepare(scout.queue, memory.options, index, waypoint, move, points)
    queue.push_prepared(scout.queue, memory.options, count)
    scout.scouted += 1
    let_others_run(scout.scouted)


@inline
def follow(search: Search, memory: Memory, origin: int, move: Move, waypoint: int) -> bool:
    """Plays a move from one waypoint, and makes another there. Fails if a scout has been there before."""
    state = play(search.frame, state_at(memory, origin), move)
    node = reach(search, memory, memory.waypoints[origin].node, move, pack(state), hash_of(pack(state)))
    if memory.nodes[node].scouted or not is_running(search):
        return False
    set_waypoint(memory, waypoint, node, state)
    return True


@routine
def follow_best(scout: Scout, search: Search, memory: Memory, waypoint: int) -> bool:
    """Makes a waypoint after the best move in the queue that leads somewhere new, if there is one."""
    while is_running(search) and not queue.is_empty(scout.queue):
        origin, move = queue.pop(scout.queue, memory.options)
        if follow(search, memory, origin, move, waypoint):
            return True
    return False
