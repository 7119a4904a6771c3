"""A component: the abstract states that follow from one without moving a fixed card or sending a card home.

Its other moves are *exits*, and never lead back. It is lost if all its exits are. Otherwise all its states
are marked won. That can be too kind where a move cannot be undone, as in ForeCell, but nothing is concluded
from a win.

Abstract states are nodes of the search's tree, and count as its states. They have no parent or move, so a
node's `parent` names the next one in its queue, and its `card` holds its outcome.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.intrinsics import signed
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.cardsets import lowest, only
from freecell_service.solver.model.tree import Memory

OPEN, WON, LOST = range(3)
"""The outcomes of an abstract state."""

QUEUES = 16
URGENT, DONE = 0, QUEUES - 1
"""The first queue and the last, which holds the abstract states that have been expanded."""

_MARKS_PER_STEP = 32


class Component(Record):
    level: int
    outcome: int
    in_use: int
    """A bit for each queue that is not empty."""
    firsts: Annotated[Array, np.int32, QUEUES]
    lasts: Annotated[Array, np.int32, QUEUES]


@inline
def outcome_of(memory: Memory, node: int) -> int:
    return signed(memory.nodes[node].card)


@inline
def admit(component: Component, memory: Memory, node: int, queue: int) -> None:
    """Makes a new node an abstract state of this component."""
    memory.nodes[node].card = OPEN
    memory.nodes[node].expanded = True  # it is none of the exhaustive search's business
    put(component, memory, node, queue)


@inline
def put(component: Component, memory: Memory, node: int, queue: int) -> None:
    if component.in_use & only(queue):
        memory.nodes[component.lasts[queue]].parent = node
    else:
        component.firsts[queue] = node
    component.lasts[queue] = node
    component.in_use |= only(queue)


@inline
def take(component: Component, memory: Memory) -> int:
    """The oldest node of the first queue that has any."""
    queue = lowest(component.in_use)
    node = signed(component.firsts[queue])
    component.firsts[queue] = memory.nodes[node].parent
    if node == component.lasts[queue]:
        component.in_use &= ~only(queue)
    return node


@inline
def is_exhausted(component: Component) -> bool:
    return component.in_use == only(DONE)


@inline
def mark_some(component: Component, memory: Memory) -> bool:
    """Gives a few more abstract states the component's outcome. Says whether all have it now."""
    for _ in range(_MARKS_PER_STEP):
        memory.nodes[take(component, memory)].card = component.outcome
        if not component.in_use:
            return True
    return False
