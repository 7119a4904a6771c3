"""Deciding a game: the flood goes on until the verdict is in, and launches dives and probes on its way."""

from freecell_service.solver.kernels import tree
from freecell_service.solver.kernels.dive import LONGEST_DIVE, dive
from freecell_service.solver.kernels.flood import Flood, expand, next_node, start_flood
from freecell_service.solver.kernels.moves import MAX_MOVES
from freecell_service.solver.kernels.probe import (
    Probe,
    advance_probe,
    can_probe,
    is_probing,
    is_written_off,
    start_probe,
)
from freecell_service.solver.kernels.scouting import Scout, start_scout
from freecell_service.solver.kernels.search import Search, Status, begin, is_running
from freecell_service.solver.kernels.state import unpack
from freecell_service.solver.kernels.tree import NO_NODE, Memory, key_of
from freecell_service.solver.native.jit import inline, routine
from freecell_service.solver.native.records import Record
from freecell_service.solver.native.scheduling import let_others_run

HEADROOM = LONGEST_DIVE + MAX_MOVES
"""The most nodes that one step can add."""

FREE_SCOUTING = 5000
"""Dives may score this many positions before they must give way to the flood."""
EXPANSIONS_PER_SCOUTING = 6
"""From then on, the flood takes this many nodes for each of theirs."""

EXPANSIONS_BEFORE_PROBES = 70_000
"""Nearly all games are decided by then, and sooner without probes."""
EXPANSIONS_PER_PROBE_STEP = 2


class Decider(Record):
    search: Search
    flood: Flood
    scout: Scout
    probe: Probe


@routine
def start(decider: Decider, memory: Memory, max_states: int) -> None:
    begin(decider.search, memory, max_states)
    start_flood(decider.flood, decider.search)
    start_scout(decider.scout, decider.search)
    decider.probe.base = decider.probe.proofs = decider.probe.credit = 0


@routine
def advance(decider: Decider, memory: Memory, room: int, steps: int) -> tuple[int, int]:
    """Searches for a bounded time, within `room` nodes. Returns the status and the number of states."""
    search, probe = decider.search, decider.probe
    for step in range(steps):
        let_others_run(step)
        if not is_running(search):
            break
        if search.tree.size + HEADROOM > room:
            return Status.NEEDS_MEMORY.value, search.tree.size
        if not tree.make_room(search.tree, memory, HEADROOM):
            continue
        if is_probing(probe):
            advance_probe(probe, search, memory)
            probe.credit -= EXPANSIONS_PER_PROBE_STEP
        else:
            node, opens_region = next_node(decider.flood, search, memory)
            if node != NO_NODE:
                _visit(decider, memory, node, opens_region)
    return search.status, search.tree.size


@inline
def _visit(decider: Decider, memory: Memory, node: int, opens_region: bool) -> None:
    search, flood, scout, probe = decider.search, decider.flood, decider.scout, decider.probe
    state = unpack(search.frame, key_of(memory, node))
    if is_written_off(probe, search, memory, state):
        memory.nodes[node].expanded = True
        return
    if opens_region and (scout.scouted - FREE_SCOUTING) * EXPANSIONS_PER_SCOUTING < flood.expanded:
        dive(scout, search, memory, node, state)
    if is_running(search):
        expand(flood, search, memory, node, state)
    probe.credit += 1
    if is_running(search) and probe.credit > EXPANSIONS_BEFORE_PROBES and can_probe(search):
        start_probe(probe, search, memory, state)
