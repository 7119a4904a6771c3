"""The kernels that Python calls. Those that search return the status and the number of states.

Each takes its record in a *box*, an array of one, which Numba unwraps twenty times faster than a record:
a `Decider`, a `Beam`, an `AStar`, or for a solution the `Search` inside any of them.
"""

from freecell_service.solver.kernels import astar, beam, deals, plan, schedule, spelling
from freecell_service.solver.kernels.search import Status
from freecell_service.solver.kernels.tree import Memory
from freecell_service.solver.native.jit import entry_point
from freecell_service.solver.native.records import Array


@entry_point
def start_search(box: Array, memory: Memory, max_states: int) -> None:
    schedule.start(box[0], memory, max_states)


@entry_point
def advance(box: Array, memory: Memory, room: int, steps: int) -> tuple[int, int]:
    return schedule.advance(box[0], memory, room, steps)


@entry_point
def decide_deals(
    outcomes: Array, numbers: Array, box: Array, memory: Memory, max_states: int, room: int, steps: int
) -> int:
    """Writes a row of (status, states) for each deal, until about `steps` are spent. Returns how many.

    The search of the last one may be unfinished, and can be taken on with `advance`.
    """
    search = box[0].search
    for index in range(len(numbers)):
        deals.deal(search.start, search.frame, numbers[index])
        start_search(box, memory, max_states)
        status, states = advance(box, memory, room, steps)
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
    steps: Array, box: Array, memory: Memory, last_level: int, pause_at: int, work: int
) -> tuple[int, int, int]:
    return astar.advance(steps, box[0], memory, last_level, pause_at, work)


@entry_point
def goal_depth(box: Array, memory: Memory) -> int:
    return plan.goal_depth(box[0], memory)


@entry_point
def find_plan(steps: Array, box: Array, memory: Memory) -> int:
    return plan.find_plan(steps, box[0], memory)


@entry_point
def spell_out(steps: Array, found: Array, box: Array) -> int:
    return spelling.spell_out(steps, found, box[0])
