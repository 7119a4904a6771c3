"""The kernels that Python calls. Those that search return the status and the number of states.

Each takes its record in a *box*, which is an array of one: a `Dealer`, a `Decider`, a `Beam`, an `AStar`, or
for a solution the `Search` inside any of them.
"""

from freecell_service.solver.jit.decorators import entry_point
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model import context, deals, state
from freecell_service.solver.model.tree import Memory
from freecell_service.solver.optimal import astar, bound
from freecell_service.solver.search import beam, decide
from freecell_service.solver.search.base import Status
from freecell_service.solver.solution import path, player, supermoves

TRACE = -1


@entry_point
def deal_all(starts: Array, numbers: Array, box: Array) -> None:
    """Each row of `starts` is a `Start.piles`, flattened."""
    for index in range(len(numbers)):
        deals.deal(starts[index], box[0], numbers[index])


@entry_point
def decide_all(
    outcomes: Array, starts: Array, box: Array, memory: Memory, max_states: int, room: int, steps: int
) -> int:
    """Writes a row of (status, states) for each start, until about `steps` are spent. Returns how many.

    The last search may be unfinished, and a call without starts takes it on. That is no entry point of its
    own, since each would have its own copy of the kernels to compile.
    """
    decider = box[0]
    for index in range(max(len(starts), 1)):
        if len(starts):
            context.copy_piles(decider.search.start, starts[index])
            decide.start(decider, memory, max_states)
        status, states = decide.advance(decider, memory, room, steps)
        outcomes[index, 0], outcomes[index, 1] = status, states
        steps -= states
        if steps <= 0 or status in (Status.RUNNING.value, Status.NEEDS_MEMORY.value):
            break
    return index + 1


@entry_point
def bound_all(bounds: Array, alternatives: Array, box: Array) -> None:
    """Writes the lower bound for bringing home each set of cards, from the start of a `Beam`'s search."""
    search = box[0].search
    root = state.set_up(search.context, search.start)
    for index in range(len(alternatives)):
        search.context.needed = alternatives[index]
        bounds[index] = bound.first_bound(box[0].bound, search.context, root)


@entry_point
def advance_beam(
    box: Array, memory: Memory, max_states: int, width: int, layers: int, steps: int
) -> tuple[int, int]:
    if not box[0].has_started:
        beam.start_beam(box[0], memory, max_states, width, layers)
    return beam.advance_beam(box[0], memory, steps)


@entry_point
def advance_astar(
    steps: Array, box: Array, memory: Memory, room: int, f_limit: int, pause_at: int, work: int
) -> tuple[int, int]:
    return astar.advance(steps, box[0], memory, room, f_limit, pause_at, work), box[0].search.tree.size


@entry_point
def write_solution(
    codes: Array,
    steps: Array,
    found: Array,
    length: int,
    box: Array,
    player_box: Array,
    memory: Memory,
    finish_early: bool,
) -> int:
    """Writes the player's moves for the first `length` steps of `found`, and returns how many there are.

    A `length` of `TRACE` stands for the path of a search that has won. If `found` has too few rows for that,
    the result is minus the number that it needs. `codes` and `steps`, which is room to work in, need
    `MOST_STEPS_PER_RUN` rows for each of `found`, and one for each card.
    """
    search = box[0]
    if length == TRACE:
        depth = path.goal_depth(search, memory)
        if depth > len(found):
            return -depth
        length = path.find_path(found, search, memory)
    search.context.limit = context.AS_ALLOWED
    steps = (
        found[:length]
        if search.context.auto_plays
        else steps[: supermoves.expand_path(steps, found[:length], search)]
    )
    count = player.write_moves(codes, steps, player_box[0], search.context, search.start, finish_early)
    search.context.limit = context.AS_SEARCHED
    return count
