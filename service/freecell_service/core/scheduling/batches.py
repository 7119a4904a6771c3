"""Spreads a stream's deals over the threads in batches, and hands the answers back in order."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from typing import Generic, TypeVar

Chunk = TypeVar("Chunk")

BATCHES_AHEAD = 16
"""How far each thread may go on past a hard deal."""
FIRST_BATCHES_IN_LARGEST = 64
"""A new stream waits for the first batch of each stream before it, so that one is small."""


class Batches(Generic[Chunk]):
    """`answer` says how many of its numbers it answered. No batch starts while the reader stalls."""

    def __init__(
        self,
        numbers: Sequence[int],
        answer: Callable[[Sequence[int]], Awaitable[tuple[int, Chunk]]],
        largest: int,
    ) -> None:
        self._numbers, self._answer, self._largest = numbers, answer, largest
        self._size, self._taken = 1, 0
        self._running: dict[asyncio.Future[tuple[int, Chunk]], range] = {}
        self._answered: dict[int, tuple[int, Chunk]] = {}

    async def in_order(self, at_once: int) -> AsyncGenerator[Chunk, None]:
        """Closing the generator stops the work."""
        sent = 0
        even_part = len(self._numbers) // (at_once * BATCHES_AHEAD)
        self._size = max(1, min(even_part, self._largest // FIRST_BATCHES_IN_LARGEST))
        try:
            while sent < len(self._numbers):
                while len(self._running) < at_once and self._may_take(at_once):
                    first, self._taken = self._taken, min(self._taken + self._size, len(self._numbers))
                    self._start(range(first, self._taken))
                if sent in self._answered:
                    deals, chunk = self._answered.pop(sent)
                    sent += deals
                    yield chunk
                else:
                    for task in (await asyncio.wait(self._running, return_when=asyncio.FIRST_COMPLETED))[0]:
                        self._collect(task)
        finally:
            for task in self._running:
                if not task.cancel():
                    task.exception()  # or asyncio would log it as lost

    def _may_take(self, at_once: int) -> bool:
        return self._taken < len(self._numbers) and len(self._answered) < at_once * BATCHES_AHEAD

    def _start(self, batch: range) -> None:
        self._running[asyncio.ensure_future(self._answer(self._numbers[batch.start : batch.stop]))] = batch

    def _collect(self, task: asyncio.Future[tuple[int, Chunk]]) -> None:
        batch = self._running.pop(task)
        self._answered[batch.start] = deals, _ = task.result()
        # Large batches make easy deals cheap; small ones keep every thread busy with hard deals.
        if rest := batch[deals:]:
            self._size = deals
            self._start(rest)
        else:
            self._size = min(max(self._size, 2 * deals), self._largest)
