"""Scored moves that wait to be played: a linked stack for each priority."""

from typing import Annotated

import numpy as np

from freecell_service.solver.kernels.moves import Move
from freecell_service.solver.native.intrinsics import signed, unsigned
from freecell_service.solver.native.jit import inline
from freecell_service.solver.native.records import Array, Record

PRIORITIES = 4096
NO_OPTION = 0


class Option(Record):
    cards: int
    target: Annotated[int, np.uint16]
    origin: Annotated[int, np.uint16]
    """The waypoint that the move is played from."""
    below: Annotated[int, np.uint32]


class Queue(Record):
    tops: Annotated[Array, np.uint32, PRIORITIES]
    best: int
    worst: int
    """No priority outside this range has an option."""
    pushed: int
    popped: int


@inline
def clear(queue: Queue) -> None:
    for priority in range(unsigned(queue.best), unsigned(queue.worst + 1)):
        queue.tops[priority] = NO_OPTION
    queue.best, queue.worst, queue.pushed, queue.popped = PRIORITIES, 0, 0, 0


@inline
def is_empty(queue: Queue) -> bool:
    return queue.popped == queue.pushed


@inline
def push(queue: Queue, options: Array, origin: int, move: Move, score: int) -> None:
    """A score out of range counts as the nearest one in range."""
    priority = min(max(score + PRIORITIES // 2, 0), PRIORITIES - 1)
    queue.pushed += 1
    option = options[unsigned(queue.pushed)]
    option.cards, option.target, option.origin = move.cards, move.target, origin
    option.below, queue.tops[priority] = queue.tops[priority], queue.pushed
    queue.best, queue.worst = min(queue.best, priority), max(queue.worst, priority)


@inline
def pop(queue: Queue, options: Array) -> tuple[int, Move]:
    """The newest option of the lowest priority, which is then `queue.best`. The queue must not be empty."""
    best = unsigned(queue.best)
    while queue.tops[best] == NO_OPTION:
        best += unsigned(1)
    option = options[queue.tops[best]]
    queue.tops[best], queue.best = option.below, best
    queue.popped += 1
    return signed(option.origin), Move(option.cards, signed(option.target))
