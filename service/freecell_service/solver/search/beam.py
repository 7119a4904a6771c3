"""Beam search, for short solutions. Layer n holds the most promising positions after n moves.

Without auto-play, the needed cards' moves home are free: every solution has the same number of them. The
network knows only the way to a whole win. So for any other goal, the lower bound has a say too.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.records import Record
from freecell_service.solver.model import tree
from freecell_service.solver.model.cardsets import DECK, SUITS, next_home, without_lowest
from freecell_service.solver.model.moves import TO_HOME, Move, listed_move
from freecell_service.solver.model.tree import ROOT, Memory
from freecell_service.solver.optimal.bound import Bound, assess, first_bound
from freecell_service.solver.optimal.waste import blockers_added
from freecell_service.solver.search import queue
from freecell_service.solver.search.base import Search, Status, begin, is_running
from freecell_service.solver.search.scored_expansion import (
    Expander,
    follow,
    follow_best,
    score_moves,
    start_expander,
    start_frontier,
    state_at,
)

LAYER_STRETCH = 2
"""Moves to the foundations may make a layer this many times as large as the beam is wide."""
POINTS_PER_MOVE = 32
"""What a move in the lower bound adds to a score."""


class Beam(Record):
    lanes = 32

    search: Search
    expander: Expander
    bound: Bound
    has_started: Annotated[bool, np.bool_]
    """The caller clears it for a new search."""
    width: int
    layers_left: int
    layer_first: int
    layer_end: int
    """The current layer, as a range of frontier nodes. Layers take turns in the two halves of them."""
    is_filling: Annotated[bool, np.bool_]
    """A layer is first filled from the queue. Then its own moves are queued."""
    offered: int
    """The frontier node whose moves are queued next."""
    was_full: Annotated[bool, np.bool_]
    """Whether the width has been a limit."""


@routine
def start_beam(beam: Beam, memory: Memory, max_states: int, width: int, layers: int) -> None:
    root = begin(beam.search, memory, max_states)
    start_expander(beam.expander, beam.search)
    start_frontier(beam.expander, beam.search, memory, ROOT, root)
    first_bound(beam.bound, beam.search.context, root)
    beam.width, beam.layers_left, beam.is_filling, beam.was_full = width, layers, False, False
    beam.layer_first, beam.layer_end, beam.offered, beam.has_started = 0, 1, 0, True


@routine
def advance_beam(beam: Beam, memory: Memory, steps: int) -> tuple[int, int]:
    """Returns the status and the number of states."""
    search = beam.search
    while steps and is_running(search):
        steps -= 1
        if not tree.make_room(search.tree, memory, SUITS):
            continue
        if beam.is_filling:
            _fill(beam, memory)
        else:
            _offer(beam, memory)
    return search.status, search.tree.size


@inline
def _offer(beam: Beam, memory: Memory) -> None:
    """Queues the moves of one frontier node, and after the last starts the next layer."""
    capacity = LAYER_STRETCH * beam.width
    if not beam.search.context.auto_plays:
        _add_moves_home(beam, memory, beam.offered, beam.layer_first + capacity)
    count = score_moves(beam.expander, beam.search, memory, beam.offered)
    if beam.search.context.needed != DECK:
        _add_bounds(beam, memory, count)
    queue.push_prepared(beam.expander.queue, memory.queued_moves, count)
    beam.offered += 1
    if beam.offered == beam.layer_end:
        beam.was_full |= beam.layer_end - beam.layer_first >= beam.width
        beam.layer_first = beam.layer_end = beam.offered = capacity - beam.layer_first
        beam.is_filling, beam.layers_left = True, beam.layers_left - 1


@inline
def _add_bounds(beam: Beam, memory: Memory, count: int) -> None:
    bound = assess(beam.bound, beam.search.context, state_at(memory, beam.offered))
    for index in range(count):
        after = bound + blockers_added(
            beam.bound, beam.search.context, listed_move(beam.search.moves, index), 0
        )
        queue.add_to_prepared(beam.expander.queue, memory.queued_moves, index, POINTS_PER_MOVE * after)


@inline
def _fill(beam: Beam, memory: Memory) -> None:
    """Adds one frontier node to the layer, or ends its filling."""
    search, size = beam.search, beam.layer_end - beam.layer_first
    if size < beam.width and follow_best(beam.expander, search, memory, beam.layer_end):
        beam.layer_end += 1
    elif size and beam.layers_left:
        queue.clear(beam.expander.queue)
        beam.is_filling = False
    elif is_running(search):
        search.status = Status.EXHAUSTED.value


@inline
def _add_moves_home(beam: Beam, memory: Memory, entry: int, limit: int) -> None:
    search, state = beam.search, state_at(memory, entry)
    cards = (state.exposed | state.cells) & next_home(state.home) & search.context.needed
    while cards and beam.layer_end < limit and is_running(search):
        beam.layer_end += follow(search, memory, entry, Move(cards & -cards, TO_HOME), beam.layer_end)
        cards = without_lowest(cards)
