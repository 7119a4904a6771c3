"""Beam search, for short solutions. Layer n holds the most promising positions after n moves.

Without auto-play, moves home are free: every solution has the same number of them.
"""

from freecell_service.solver.kernels import queue, table
from freecell_service.solver.kernels.cardsets import next_home, without_lowest
from freecell_service.solver.kernels.moves import TO_HOME, Move
from freecell_service.solver.kernels.scouting import follow, follow_best, offer_moves, state_at, stop_at
from freecell_service.solver.kernels.search import Search, Status, begin, is_running, root_state
from freecell_service.solver.kernels.table import ROOT, Memory
from freecell_service.solver.native.jit import inline, routine

LAYER_STRETCH = 2
"""Moves to the foundations may make a layer this many times as large as the beam is wide."""


@routine
def start_beam(search: Search, memory: Memory, max_states: int, home_is_free: bool) -> None:
    begin(search, memory, max_states)
    search.home_is_free = home_is_free
    stop_at(memory, 0, ROOT, root_state(search, memory))
    search.layer_first, search.layer_end = 0, 1


@routine
def advance_beam(search: Search, memory: Memory, width: int, layers: int) -> tuple[int, int]:
    """Goes some layers on. Returns the status and the number of states."""
    for _ in range(layers):
        if is_running(search):
            _next_layer(search, memory, width)
    return search.status, search.table.size


@inline
def _next_layer(search: Search, memory: Memory, width: int) -> None:
    """Layers take turns in the two halves of the stops."""
    capacity = LAYER_STRETCH * width
    while not table.make_room(search.table, memory, capacity + width):
        pass
    queue.clear(search.queue)
    stop = search.layer_first
    while stop < search.layer_end and is_running(search):
        if search.home_is_free:
            _add_moves_home(search, memory, stop, search.layer_first + capacity)
        offer_moves(search, memory, stop)
        stop += 1

    search.layer_first = search.layer_end = capacity - search.layer_first
    while search.layer_end < search.layer_first + width and follow_best(search, memory, search.layer_end):
        search.layer_end += 1
    if is_running(search) and search.layer_end == search.layer_first:
        search.status = Status.EXHAUSTED.value


@inline
def _add_moves_home(search: Search, memory: Memory, stop: int, limit: int) -> None:
    state = state_at(memory, stop)
    cards = (state.exposed | state.cells) & next_home(state.home)
    while cards and search.layer_end < limit and is_running(search):
        search.layer_end += follow(search, memory, stop, Move(cards & -cards, TO_HOME), search.layer_end)
        cards = without_lowest(cards)
