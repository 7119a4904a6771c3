"""Scored moves that wait to be played: a linked stack for each priority."""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.intrinsics import signed, unsigned
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.cardsets import CARDS, DECK
from freecell_service.solver.model.moves import Move

PRIORITIES = 4096
NO_MOVE = 0


class QueuedMove(Record):
    move: int
    """Its cards, and above their bits its target."""
    origin: Annotated[int, np.uint32]
    """The frontier node that the move is played from."""
    below: Annotated[int, np.uint32]
    """The next move of its stack. Until it is pushed, its priority."""


class Queue(Record):
    tops: Annotated[Array, np.uint32, PRIORITIES]
    best: int
    worst: int
    """No priority outside this range has a move."""
    pushed: int
    popped: int


@inline
def clear(queue: Queue) -> None:
    for priority in range(unsigned(queue.best), unsigned(queue.worst + 1)):
        queue.tops[priority] = NO_MOVE
    queue.best, queue.worst, queue.pushed, queue.popped = PRIORITIES, 0, 0, 0


@inline
def is_empty(queue: Queue) -> bool:
    return queue.popped == queue.pushed


@inline
def prepare(queue: Queue, queued_moves: Array, index: int, origin: int, move: Move, score: int) -> None:
    """Writes one of the next moves to push. A score out of range counts as the nearest one in range."""
    queued = queued_moves[unsigned(queue.pushed + 1 + index)]
    queued.move, queued.origin = move.cards | move.target << CARDS, origin
    queued.below = _in_range(score + PRIORITIES // 2)


@inline
def add_to_prepared(queue: Queue, queued_moves: Array, index: int, points: int) -> None:
    queued = queued_moves[unsigned(queue.pushed + 1 + index)]
    queued.below = _in_range(signed(queued.below) + points)


@inline
def _in_range(priority: int) -> int:
    return min(max(priority, 0), PRIORITIES - 1)


@inline
def push_prepared(queue: Queue, queued_moves: Array, count: int) -> None:
    """A step apart, so that no move's score has to wait for the one before it."""
    best, worst, first = queue.best, queue.worst, queue.pushed + 1
    for number in range(first, first + count):
        queued = queued_moves[unsigned(number)]
        priority = queued.below
        queued.below, queue.tops[priority] = queue.tops[priority], number
        best, worst = min(best, signed(priority)), max(worst, signed(priority))
    queue.best, queue.worst, queue.pushed = best, worst, first + count - 1


@inline
def pop(queue: Queue, queued_moves: Array) -> tuple[int, Move]:
    """The newest move of the lowest priority, which is then `queue.best`. The queue must not be empty."""
    best = unsigned(queue.best)
    while queue.tops[best] == NO_MOVE:
        best += unsigned(1)
    queued = queued_moves[queue.tops[best]]
    queue.tops[best], queue.best = queued.below, best
    queue.popped += 1
    return signed(queued.origin), Move(queued.move & DECK, queued.move >> CARDS)
