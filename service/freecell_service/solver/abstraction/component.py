"""A stage: the outlines that follow from one without moving a fixed card or sending a card home.

Such moves can be undone, so a stage is won or lost as a whole. Its other moves are *exits*, and never lead
back. Outlines are nodes of the search's tree, and count as its states. They have no parent or move, so a
node's `parent` names the next one in its queue, and its `card` holds its standing.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.intrinsics import signed
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.cardsets import lowest, only
from freecell_service.solver.model.tree import Memory

OPEN, WON, LOST = range(3)
"""The standings of an outline."""

QUEUES = 16
URGENT, DONE = 0, QUEUES - 1
"""The first queue and the last, which holds the outlines that have been expanded."""

_MARKS_PER_STEP = 32


class Stage(Record):
    level: int
    standing: int
    in_use: int
    """A bit for each queue that is not empty."""
    firsts: Annotated[Array, np.int32, QUEUES]
    lasts: Annotated[Array, np.int32, QUEUES]


@inline
def standing_of(memory: Memory, node: int) -> int:
    return signed(memory.nodes[node].card)


@inline
def admit(stage: Stage, memory: Memory, node: int, queue: int) -> None:
    """Makes a new node an outline of this stage."""
    memory.nodes[node].card = OPEN
    memory.nodes[node].expanded = True  # it is none of the flood's business
    put(stage, memory, node, queue)


@inline
def put(stage: Stage, memory: Memory, node: int, queue: int) -> None:
    if stage.in_use & only(queue):
        memory.nodes[stage.lasts[queue]].parent = node
    else:
        stage.firsts[queue] = node
    stage.lasts[queue] = node
    stage.in_use |= only(queue)


@inline
def take(stage: Stage, memory: Memory) -> int:
    """The oldest node of the first queue that has any."""
    queue = lowest(stage.in_use)
    node = signed(stage.firsts[queue])
    stage.firsts[queue] = memory.nodes[node].parent
    if node == stage.lasts[queue]:
        stage.in_use &= ~only(queue)
    return node


@inline
def is_exhausted(stage: Stage) -> bool:
    return stage.in_use == only(DONE)


@inline
def mark_some(stage: Stage, memory: Memory) -> bool:
    """Gives a few more outlines the stage's standing. Says whether all have it now."""
    for _ in range(_MARKS_PER_STEP):
        memory.nodes[take(stage, memory)].card = stage.standing
        if not stage.in_use:
            return True
    return False
