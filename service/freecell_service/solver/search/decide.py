"""Deciding a game: the flood launches dives on its way, and takes turns with the prover."""

from freecell_service.solver.abstraction.abstract_state import MOST_OUTLINE_MOVES
from freecell_service.solver.abstraction.refinement import (
    Prover,
    advance_prover,
    is_written_off,
    start_prover,
)
from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.records import Record
from freecell_service.solver.jit.scheduling import let_others_run
from freecell_service.solver.model import tree
from freecell_service.solver.model.moves import MAX_MOVES
from freecell_service.solver.model.state import unpack
from freecell_service.solver.model.tree import NO_NODE, Memory, key_of
from freecell_service.solver.search.base import Search, Status, begin, is_running
from freecell_service.solver.search.best_first import LONGEST_DIVE, dive
from freecell_service.solver.search.exhaustive import Flood, expand, next_node, start_flood
from freecell_service.solver.search.scored_expansion import Scout, start_scout

HEADROOM = max(LONGEST_DIVE + MAX_MOVES, MOST_OUTLINE_MOVES)
"""The most nodes that one step can add."""

FREE_SCOUTING = 5000
"""Dives may score this many positions before they must give way to the flood."""
EXPANSIONS_PER_SCOUTING = 6
"""From then on, the flood takes this many nodes for each of theirs."""
FREE_SCOUTING_BY_SUIT, EXPANSIONS_PER_SCOUTING_BY_SUIT = 400, 20
"""The same for games built by suit, where losses are common and their floods small."""

EXPANSIONS_BEFORE_OUTLINES = 2000
"""Nearly all wins are found by then, and sooner without the prover."""


class Decider(Record):
    search: Search
    flood: Flood
    scout: Scout
    prover: Prover


@routine
def start(decider: Decider, memory: Memory, max_states: int) -> None:
    begin(decider.search, memory, max_states)
    start_flood(decider.flood, decider.search)
    start_scout(decider.scout, decider.search)
    start_prover(decider.prover, decider.search)


@routine
def advance(decider: Decider, memory: Memory, room: int, steps: int) -> tuple[int, int]:
    """Searches for a bounded time, within `room` nodes. Returns the status and the number of states."""
    search = decider.search
    for step in range(steps):
        let_others_run(step)
        if not is_running(search):
            break
        if search.tree.size + HEADROOM > room:
            return Status.NEEDS_MEMORY.value, search.tree.size
        if not tree.make_room(search.tree, memory, HEADROOM):
            continue
        if _is_provers_turn(decider):
            advance_prover(decider.prover, search, memory)
        else:
            node, opens_region = next_node(decider.flood, search, memory)
            if node != NO_NODE:
                _visit(decider, memory, node, opens_region)
    return search.status, search.tree.size


@inline
def _is_provers_turn(decider: Decider) -> bool:
    """Outlines may take up half of the tree."""
    prover = decider.prover
    if decider.flood.expanded < EXPANSIONS_BEFORE_OUTLINES:
        return prover.is_alone
    return prover.is_active and 2 * prover.explorer.stored < decider.search.tree.size


@inline
def _may_dive(decider: Decider) -> bool:
    scouted, expanded = decider.scout.scouted, decider.flood.expanded
    if decider.search.frame.by_suit:
        return (scouted - FREE_SCOUTING_BY_SUIT) * EXPANSIONS_PER_SCOUTING_BY_SUIT < expanded
    return (scouted - FREE_SCOUTING) * EXPANSIONS_PER_SCOUTING < expanded


@inline
def _visit(decider: Decider, memory: Memory, node: int, opens_region: bool) -> None:
    search, flood, scout = decider.search, decider.flood, decider.scout
    state = unpack(search.frame, key_of(memory, node))
    if is_written_off(decider.prover, search, memory, state):
        memory.nodes[node].expanded = True
        return
    if opens_region and _may_dive(decider):
        dive(scout, search, memory, node, state)
    if is_running(search):
        expand(flood, search, memory, node, state)
