"""Deciding a game: the sweep goes on until the verdict is in, and launches dives on its way.

A *region* is the positions that have the same fixed cards. Leaving one can never be undone, so dives
start where the sweep enters a new region, and ever less often as it stays there.
"""

from freecell_service.solver.kernels import table
from freecell_service.solver.kernels.dive import LONGEST_DIVE, dive
from freecell_service.solver.kernels.moves import MAX_MOVES
from freecell_service.solver.kernels.search import REGION_BITS, REGIONS, Search, Status, is_running
from freecell_service.solver.kernels.state import State, unpack
from freecell_service.solver.kernels.sweep import sweep
from freecell_service.solver.kernels.table import Memory, key_of
from freecell_service.solver.native.intrinsics import WORD_BITS, wrapping_multiply
from freecell_service.solver.native.jit import inline, routine
from freecell_service.solver.native.records import Array
from freecell_service.solver.native.scheduling import let_others_run

HEADROOM = LONGEST_DIVE + MAX_MOVES
"""The most nodes that one step can add."""

FREE_SCOUTING = 3000
"""Dives may score this many positions before they must give way to the sweep."""
SWEEPS_PER_SCOUTING = 6
"""From then on, the sweep takes this many nodes for each of theirs."""

_REGION_MIXER = 0x2545F4914F6CDD1D
_POWERS_OF_FOUR = 0x5554


@routine
def advance(search: Search, memory: Memory, room: int, steps: int) -> tuple[int, int]:
    """Searches for a bounded time, within `room` nodes. Returns the status and the number of states."""
    for step in range(steps):
        let_others_run(step)
        if not is_running(search):
            break
        if search.table.size + HEADROOM > room:
            return Status.NEEDS_MEMORY.value, search.table.size
        if table.make_room(search.table, memory, HEADROOM):
            _step(search, memory)
        elif table.is_ready(search.table):
            _forget(search.visits)
    return search.status, search.table.size


@inline
def _step(search: Search, memory: Memory) -> None:
    node = search.swept + 1
    state = unpack(search.setting, key_of(memory, node))
    if _should_dive(search, state):
        dive(search, memory, node, state)
    if is_running(search):
        sweep(search, memory, state)


@inline
def _should_dive(search: Search, state: State) -> bool:
    if (search.scouted - FREE_SCOUTING) * SWEEPS_PER_SCOUTING >= search.swept:
        return False
    region = wrapping_multiply(state.fixed, _REGION_MIXER) >> (WORD_BITS - REGION_BITS) & (REGIONS - 1)
    visits = search.visits[region]
    search.visits[region] = visits + 1
    return bool(visits == 0 or (visits & (visits - 1) == 0 and visits & _POWERS_OF_FOUR != 0))


@inline
def _forget(visits: Array) -> None:
    """Regions share their counters, so in a growing search the counts go stale."""
    for region in range(REGIONS):
        visits[region] = 0
