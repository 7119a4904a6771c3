"""Deciding a game: exhaustive search starts best-first searches, and takes turns with refinement."""

from freecell_service.solver.abstraction.abstract_state import MOST_ABSTRACT_MOVES
from freecell_service.solver.abstraction.refinement import (
    Refinement,
    advance_refinement,
    is_written_off,
    start_refinement,
)
from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import let_others_run
from freecell_service.solver.jit.records import Record
from freecell_service.solver.model import tree
from freecell_service.solver.model.moves import MAX_MOVES
from freecell_service.solver.model.state import unpack
from freecell_service.solver.model.tree import NO_NODE, Memory, key_of
from freecell_service.solver.search.base import Search, Status, begin, is_running, needs_memory
from freecell_service.solver.search.best_first import LONGEST_BEST_FIRST, best_first_search
from freecell_service.solver.search.exhaustive import Exhaustive, expand, next_node, start_exhaustive
from freecell_service.solver.search.scored_expansion import Expander, start_expander

_MOST_NODES_A_STEP = max(LONGEST_BEST_FIRST + MAX_MOVES, MOST_ABSTRACT_MOVES)

FREE_SCORING = 5000
"""Best-first searches may score this many positions before they must give way to the exhaustive search."""
EXPANSIONS_PER_SCORING = 3
"""From then on, the exhaustive search takes this many nodes for each of theirs."""
FREE_SCORING_IF_PRUNED, EXPANSIONS_PER_SCORING_IF_PRUNED = 400, 20
"""The same where untidy positions are pruned, which makes proofs small."""

EXPANSIONS_BEFORE_REFINEMENT = 700
"""Nearly all wins are found by then, and sooner without refinement."""
ABSTRACT_STATES_PER_REAL = 4
"""At the coarsest level. Each finer one gets one fewer, down to one: the finer, the likelier a real win."""


class Decider(Record):
    lanes = 16
    """A beam's network has twice as many. Here the better moves would not make up for their cost."""

    search: Search
    exhaustive: Exhaustive
    expander: Expander
    refinement: Refinement


@routine
def start(decider: Decider, memory: Memory, max_states: int) -> None:
    begin(decider.search, memory, max_states)
    start_exhaustive(decider.exhaustive, decider.search)
    start_expander(decider.expander, decider.search)
    start_refinement(decider.refinement, decider.search)


@routine
def advance(decider: Decider, memory: Memory, room: int, steps: int) -> tuple[int, int]:
    """Searches for a bounded time, within `room` nodes. Returns the status and the number of states."""
    search = decider.search
    for step in range(steps):
        let_others_run(step)
        if not is_running(search):
            break
        if needs_memory(search, room, _MOST_NODES_A_STEP):
            return Status.NEEDS_MEMORY.value, search.tree.size
        if not tree.make_room(search.tree, memory, _MOST_NODES_A_STEP):
            continue
        if _is_refinements_turn(decider):
            advance_refinement(decider.refinement, search, memory)
        else:
            node, opens_region = next_node(decider.exhaustive, search, memory)
            if node != NO_NODE:
                _visit(decider, memory, node, opens_region)
    return search.status, search.tree.size


@inline
def _is_refinements_turn(decider: Decider) -> bool:
    refinement = decider.refinement
    if decider.exhaustive.expanded < EXPANSIONS_BEFORE_REFINEMENT:
        return refinement.is_alone
    abstract, real = refinement.abstract.stored, decider.search.tree.size - refinement.abstract.stored
    return refinement.is_active and abstract < real * max(ABSTRACT_STATES_PER_REAL - refinement.level, 1)


@inline
def _may_search_best_first(decider: Decider) -> bool:
    scored, expanded = decider.expander.scored, decider.exhaustive.expanded
    if decider.search.context.prunes_untidy:
        return (scored - FREE_SCORING_IF_PRUNED) * EXPANSIONS_PER_SCORING_IF_PRUNED < expanded
    return (scored - FREE_SCORING) * EXPANSIONS_PER_SCORING < expanded


@inline
def _visit(decider: Decider, memory: Memory, node: int, opens_region: bool) -> None:
    search, exhaustive, expander = decider.search, decider.exhaustive, decider.expander
    state = unpack(search.context, key_of(memory, node))
    if is_written_off(decider.refinement, search, memory, state):
        memory.nodes[node].expanded = True
        return
    if opens_region and _may_search_best_first(decider):
        best_first_search(expander, search, memory, node, state)
    if is_running(search):
        expand(exhaustive, search, memory, node, state)
