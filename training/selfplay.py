"""Playing deals with the present weights, and learning from those that are won."""

import numpy as np

from freecell_service.solver.jit.compiler import njit
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model.tree import Memory
from freecell_service.solver.search import decide
from freecell_service.solver.search.base import Status
from freecell_service.solver.search.beam import advance_beam, start_beam
from freecell_service.solver.solution.path import find_path, goal_depth
from training import lessons
from training.lessons import LONGEST_PATH, MOST_NODES

_UNTIL_THE_END = 1 << 62
_BEST_FIRST_DEAD_ENDS, _BEAM_DEAD_ENDS = 60, 200


@njit
def seed(number: int) -> None:
    np.random.seed(number)


@njit
def decide_deal(box: Array, memory: Memory, max_states: int) -> bool:
    """Says whether the deal was won."""
    decider = box[0]
    decide.start(decider, memory, max_states)
    return decide.advance(decider, memory, MOST_NODES, MOST_NODES)[0] == Status.WON.value


@njit
def beam_through(box: Array, memory: Memory, width: int) -> bool:
    beam = box[0]
    start_beam(beam, memory, MOST_NODES // 2, width, LONGEST_PATH)
    return advance_beam(beam, memory, _UNTIL_THE_END)[0] == Status.WON.value


@njit
def study(
    network_box: Array, lesson_box: Array, box: Array, memory: Memory, is_beam: bool
) -> tuple[int, int, float]:
    """Learns from a won search. Returns its steps, the positions scored and the loss; zeros if too long."""
    network, lesson, expander, search = network_box[0], lesson_box[0], box[0].expander, box[0].search
    path = np.empty((goal_depth(search, memory), 2), np.int64)
    length = find_path(path, search, memory)
    if not 0 < length <= LONGEST_PATH:
        return 0, 0, 0.0
    lessons.add_path(lesson, expander, search, memory, path[:length], is_beam)
    steps = lesson.size
    lessons.add_detours(lesson, search, memory)
    dead_ends = _BEAM_DEAD_ENDS if is_beam else _BEST_FIRST_DEAD_ENDS
    lessons.add_dead_ends(lesson, expander, search, memory, dead_ends, is_beam)
    loss = lessons.assess(lesson, steps, is_beam)
    lessons.learn(network, lesson, expander, search)
    return steps, expander.scored, loss
