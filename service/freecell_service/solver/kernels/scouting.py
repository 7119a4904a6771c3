"""Following the network's advice, as dives and beams do.

A *stop* is a position that a scout has come to. Its moves are scored and queued, but only those that
leave the queue again are ever played, which is about one in ten.
"""

from freecell_service.solver.kernels import queue
from freecell_service.solver.kernels.board import add_run_moves, spread
from freecell_service.solver.kernels.evaluation import score, weigh_position
from freecell_service.solver.kernels.moves import Move, list_card_moves, listed_move, play
from freecell_service.solver.kernels.search import Search, is_running, reach
from freecell_service.solver.kernels.state import State, pack
from freecell_service.solver.kernels.table import Memory, hash_of
from freecell_service.solver.native.jit import inline, routine
from freecell_service.solver.native.records import Record
from freecell_service.solver.native.scheduling import let_others_run


class Stop(Record):
    node: int
    fixed: int
    near: int
    far: int
    feet: int
    cells: int
    home: int
    exposed: int


@inline
def stop_at(memory: Memory, stop: int, node: int, state: State) -> None:
    record = memory.stops[stop]
    record.fixed, record.near, record.far, record.feet, record.cells, record.home, record.exposed = state
    record.node = node
    memory.nodes[node].scouted = True


@inline
def state_at(memory: Memory, stop: int) -> State:
    record = memory.stops[stop]
    return State(
        record.fixed, record.near, record.far, record.feet, record.cells, record.home, record.exposed
    )


@inline
def list_moves(search: Search, state: State) -> int:
    """Spreads a state out on the board, fills `search.moves`, and returns how many there are."""
    spread(search.board, search.setting, state)
    count = list_card_moves(search.moves, search.setting, state)
    return add_run_moves(search.moves, count, search.board, search.setting, state)


@routine
def offer_moves(search: Search, memory: Memory, stop: int) -> None:
    state = state_at(memory, stop)
    count = list_moves(search, state)
    shared = weigh_position(search.evaluator, search.board, search.setting, state)
    for index in range(count):
        move = listed_move(search.moves, index)
        points = score(search.evaluator, search.board, search.setting, state, shared, move)
        queue.push(search.queue, memory.options, stop, move, points)
    search.scouted += 1
    let_others_run(search.scouted)


@inline
def follow(search: Search, memory: Memory, origin: int, move: Move, stop: int) -> bool:
    """Plays a move from one stop, and makes another there. Fails if a scout has been there before."""
    state = play(search.setting, state_at(memory, origin), move)
    node = reach(search, memory, memory.stops[origin].node, move, pack(state), hash_of(pack(state)))
    if memory.nodes[node].scouted or not is_running(search):
        return False
    stop_at(memory, stop, node, state)
    return True


@routine
def follow_best(search: Search, memory: Memory, stop: int) -> bool:
    """Makes a stop after the best move in the queue that leads somewhere new, if there is one."""
    while is_running(search) and not queue.is_empty(search.queue):
        origin, move = queue.pop(search.queue, memory.options)
        if follow(search, memory, origin, move, stop):
            return True
    return False
