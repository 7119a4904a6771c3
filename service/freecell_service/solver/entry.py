"""The kernels that Python calls. Those that search return the status and the number of states.

Each takes its record in a *box*, an array of one, which Numba unwraps twenty times faster than a record:
a `Decider`, a `Beam`, an `AStar`, or for a solution the `Search` inside any of them.
"""

import numpy as np

from freecell_service.solver.jit.decorators import entry_point
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model import deals
from freecell_service.solver.model.tree import Memory
from freecell_service.solver.optimal import astar
from freecell_service.solver.search import beam, decide
from freecell_service.solver.search.base import Status
from freecell_service.solver.solution import path, supermoves

_UNDER_WAY = 0
"""In place of a deal's number: the search that has been started."""


@entry_point
def start_search(box: Array, memory: Memory, max_states: int) -> None:
    decide.start(box[0], memory, max_states)


def advance(box: Array, memory: Memory, room: int, steps: int) -> tuple[int, int]:
    """Goes by way of `decide_deals`, since each entry point has its own copy of the kernels to compile."""
    outcome = np.empty((1, 2), np.int64)
    decide_deals(outcome, np.array([_UNDER_WAY], np.int64), box, memory, 0, room, steps)
    return outcome.item(0), outcome.item(1)


@entry_point
def decide_deals(
    outcomes: Array, numbers: Array, box: Array, memory: Memory, max_states: int, room: int, steps: int
) -> int:
    """Writes a row of (status, states) for each deal, until about `steps` are spent. Returns how many.

    The search of the last one may be unfinished, and can be taken on with `advance`.
    """
    decider = box[0]
    for index in range(len(numbers)):
        if numbers[index] != _UNDER_WAY:
            deals.deal(decider.search.start, decider.search.context, numbers[index])
            decide.start(decider, memory, max_states)
        status, states = decide.advance(decider, memory, room, steps)
        outcomes[index, 0], outcomes[index, 1] = status, states
        steps -= states
        if steps <= 0 or status in (Status.RUNNING.value, Status.NEEDS_MEMORY.value):
            return index + 1
    return len(numbers)


@entry_point
def start_beam(box: Array, memory: Memory, max_states: int, width: int, layers: int) -> None:
    beam.start_beam(box[0], memory, max_states, width, layers)


@entry_point
def advance_beam(box: Array, memory: Memory, steps: int) -> tuple[int, int]:
    return beam.advance_beam(box[0], memory, steps)


@entry_point
def advance_astar(
    steps: Array, box: Array, memory: Memory, f_limit: int, pause_at: int, work: int
) -> tuple[int, int, int]:
    return astar.advance(steps, box[0], memory, f_limit, pause_at, work)


@entry_point
def goal_depth(box: Array, memory: Memory) -> int:
    return path.goal_depth(box[0], memory)


@entry_point
def find_path(steps: Array, box: Array, memory: Memory) -> int:
    return path.find_path(steps, box[0], memory)


@entry_point
def expand_path(steps: Array, found: Array, box: Array) -> int:
    return supermoves.expand_path(steps, found, box[0])
