"""Playing deals with the present weights, and learning from those that are won."""

import numba
import numpy as np

from benchmarks.tuning import lessons
from benchmarks.tuning.gradient import Network
from benchmarks.tuning.lessons import LONGEST_PLAN, MOST_NODES, Lesson
from freecell_service.solver.kernels.beam import advance_beam, start_beam
from freecell_service.solver.kernels.deals import deal
from freecell_service.solver.kernels.plan import find_plan
from freecell_service.solver.kernels.schedule import advance
from freecell_service.solver.kernels.search import Search, Status, begin
from freecell_service.solver.kernels.table import Memory
from freecell_service.solver.native.records import Array

_DIVE_STATES = 4000
_DIVE_DEAD_ENDS, _BEAM_DEAD_ENDS = 60, 200


@numba.njit
def seed(number: int) -> None:
    np.random.seed(number)


@numba.njit
def study(
    network: Network, lesson: Lesson, search: Search, memory: Memory, games: Array, beam_width: int
) -> Array:
    """Plays rows of (deal, cells), by beam or else by dives. Returns (steps, scouted, loss) of each win."""
    wins = np.zeros((len(games), 3))
    plan = np.empty((MOST_NODES, 2), np.int64)
    is_beam = beam_width > 0
    for index in range(len(games)):
        deal(search.start, games[index, 0])
        search.start.cell_count = games[index, 1]
        length = find_plan(plan, search, memory) if _wins(search, memory, beam_width) else 0
        if not 0 < length <= LONGEST_PLAN:
            continue
        lessons.add_plan(lesson, search, memory, plan[:length], is_beam)
        steps = lesson.size
        lessons.excuse_detours(lesson, search, memory)
        lessons.add_dead_ends(
            lesson, search, memory, _BEAM_DEAD_ENDS if is_beam else _DIVE_DEAD_ENDS, is_beam
        )
        wins[index] = float(steps), float(search.scouted), lessons.assess(lesson, steps, is_beam)
        lessons.learn(network, lesson, search)
    return wins[wins[:, 0] > 0]


@numba.njit
def _wins(search: Search, memory: Memory, beam_width: int) -> bool:
    if beam_width:
        start_beam(search, memory, MOST_NODES // 2, home_is_free=True)
        status, _ = advance_beam(search, memory, beam_width, LONGEST_PLAN)
    else:
        begin(search, memory, _DIVE_STATES)
        status, _ = advance(search, memory, MOST_NODES, MOST_NODES)
    return status == Status.WON.value
