"""Deciding a game: the sweep goes on until the verdict is in, and launches dives and probes on its way."""

from freecell_service.solver.kernels import table
from freecell_service.solver.kernels.dive import LONGEST_DIVE, dive
from freecell_service.solver.kernels.moves import MAX_MOVES
from freecell_service.solver.kernels.probe import advance_probe, is_probing, is_written_off, start_probe
from freecell_service.solver.kernels.search import Search, Status, is_running
from freecell_service.solver.kernels.state import unpack
from freecell_service.solver.kernels.sweep import next_node, sweep
from freecell_service.solver.kernels.table import NO_NODE, Memory, key_of
from freecell_service.solver.native.jit import inline, routine
from freecell_service.solver.native.scheduling import let_others_run

HEADROOM = LONGEST_DIVE + MAX_MOVES
"""The most nodes that one step can add."""

FREE_SCOUTING = 5000
"""Dives may score this many positions before they must give way to the sweep."""
SWEEPS_PER_SCOUTING = 6
"""From then on, the sweep takes this many nodes for each of theirs."""

SWEEPS_BEFORE_PROBES = 70_000
"""Nearly all games are decided by then, and sooner without probes."""
SWEEPS_PER_PROBE_STEP = 2


@routine
def advance(search: Search, memory: Memory, room: int, steps: int) -> tuple[int, int]:
    """Searches for a bounded time, within `room` nodes. Returns the status and the number of states."""
    for step in range(steps):
        let_others_run(step)
        if not is_running(search):
            break
        if search.table.size + HEADROOM > room:
            return Status.NEEDS_MEMORY.value, search.table.size
        if not table.make_room(search.table, memory, HEADROOM):
            continue
        if is_probing(search):
            advance_probe(search, memory)
            search.probe.credit -= SWEEPS_PER_PROBE_STEP
        else:
            node, opens_region = next_node(search, memory)
            if node != NO_NODE:
                _visit(search, memory, node, opens_region)
    return search.status, search.table.size


@inline
def _visit(search: Search, memory: Memory, node: int, opens_region: bool) -> None:
    state = unpack(search.setting, key_of(memory, node))
    if is_written_off(search, memory, state):
        memory.nodes[node].swept = True
        return
    if opens_region and (search.scouted - FREE_SCOUTING) * SWEEPS_PER_SCOUTING < search.swept:
        dive(search, memory, node, state)
    if is_running(search):
        sweep(search, memory, node, state)
    search.probe.credit += 1
    if is_running(search) and search.probe.credit > SWEEPS_BEFORE_PROBES:
        start_probe(search, memory, state)
