"""Beam search, for short solutions. Layer n holds the most promising positions after n moves.

Without auto-play, moves home are free: every solution has the same number of them.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.kernels import queue, tree
from freecell_service.solver.kernels.cardsets import next_home, without_lowest
from freecell_service.solver.kernels.moves import TO_HOME, Move
from freecell_service.solver.kernels.scouting import (
    Scout,
    follow,
    follow_best,
    offer_moves,
    set_waypoint,
    start_scout,
    state_at,
)
from freecell_service.solver.kernels.search import Search, Status, begin, is_running, root_state
from freecell_service.solver.kernels.tree import ROOT, Memory
from freecell_service.solver.native.jit import inline, routine
from freecell_service.solver.native.records import Record

LAYER_STRETCH = 2
"""Moves to the foundations may make a layer this many times as large as the beam is wide."""


class Beam(Record):
    search: Search
    scout: Scout
    layer_first: int
    layer_end: int
    """The current layer, as a range of waypoints."""
    home_is_free: Annotated[bool, np.bool_]


@routine
def start_beam(beam: Beam, memory: Memory, max_states: int, home_is_free: bool) -> None:
    search = beam.search
    begin(search, memory, max_states)
    start_scout(beam.scout, search)
    beam.home_is_free = home_is_free
    set_waypoint(memory, 0, ROOT, root_state(search, memory))
    beam.layer_first, beam.layer_end = 0, 1


@routine
def advance_beam(beam: Beam, memory: Memory, width: int, layers: int) -> tuple[int, int]:
    """Goes some layers on. Returns the status and the number of states."""
    search = beam.search
    for _ in range(layers):
        if is_running(search):
            _next_layer(beam, memory, width)
    return search.status, search.tree.size


@inline
def _next_layer(beam: Beam, memory: Memory, width: int) -> None:
    """Layers take turns in the two halves of the waypoints."""
    search, scout = beam.search, beam.scout
    capacity = LAYER_STRETCH * width
    while not tree.make_room(search.tree, memory, capacity + width):
        pass
    queue.clear(scout.queue)
    waypoint = beam.layer_first
    while waypoint < beam.layer_end and is_running(search):
        if beam.home_is_free:
            _add_moves_home(beam, memory, waypoint, beam.layer_first + capacity)
        offer_moves(scout, search, memory, waypoint)
        waypoint += 1

    beam.layer_first = beam.layer_end = capacity - beam.layer_first
    while beam.layer_end < beam.layer_first + width and follow_best(scout, search, memory, beam.layer_end):
        beam.layer_end += 1
    if is_running(search) and beam.layer_end == beam.layer_first:
        search.status = Status.EXHAUSTED.value


@inline
def _add_moves_home(beam: Beam, memory: Memory, waypoint: int, limit: int) -> None:
    search, state = beam.search, state_at(memory, waypoint)
    cards = (state.exposed | state.cells) & next_home(state.home)
    while cards and beam.layer_end < limit and is_running(search):
        beam.layer_end += follow(search, memory, waypoint, Move(cards & -cards, TO_HOME), beam.layer_end)
        cards = without_lowest(cards)
