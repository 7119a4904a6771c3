"""Scored moves that wait to be played: a linked stack for each priority."""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.intrinsics import signed, unsigned
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.cardsets import CARDS, DECK
from freecell_service.solver.model.moves import Move

PRIORITIES = 4096
NO_OPTION = 0


class Option(Record):
    move: int
    """Its cards, and above their bits its target."""
    origin: Annotated[int, np.uint32]
    """The waypoint that the move is played from."""
    below: Annotated[int, np.uint32]
    """The next option of its stack. Until it is pushed, its priority."""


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
def prepare(queue: Queue, options: Array, index: int, origin: int, move: Move, score: int) -> None:
    """Writes one of the next options to push. A score out of range counts as the nearest one in range."""
    option = options[unsigned(queue.pushed + 1 + index)]
    option.move, option.origin = move.cards | move.target << CARDS, origin
    option.below = min(max(score + PRIORITIES // 2, 0), PRIORITIES - 1)


@inline
def push_prepared(queue: Queue, options: Array, count: int) -> None:
    """A step apart, so that no move's score has to wait for the one before it."""
    best, worst, first = queue.best, queue.worst, queue.pushed + 1
    for number in range(first, first + count):
        option = options[unsigned(number)]
        priority = option.below
        option.below, queue.tops[priority] = queue.tops[priority], number
        best, worst = min(best, signed(priority)), max(worst, signed(priority))
    queue.best, queue.worst, queue.pushed = best, worst, first + count - 1


@inline
def pop(queue: Queue, options: Array) -> tuple[int, Move]:
    """The newest option of the lowest priority, which is then `queue.best`. The queue must not be empty."""
    best = unsigned(queue.best)
    while queue.tops[best] == NO_OPTION:
        best += unsigned(1)
    option = options[queue.tops[best]]
    queue.tops[best], queue.best = option.below, best
    queue.popped += 1
    return signed(option.origin), Move(option.move & DECK, option.move >> CARDS)
