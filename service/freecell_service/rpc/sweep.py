"""Spreads a long sequence of deals over the solver's threads, and hands the answers back in order."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Sequence
from functools import partial

from freecell.v1.service_pb2 import SolveDealsResponse
from freecell_service.rpc.pool import SolverPool
from freecell_service.solver import Solver

TURN_SECONDS = 0.05
"""After this long a batch starts no further deal, and other sweeps get the thread."""

BATCHES_AHEAD = 16
"""How far each worker may run ahead of the reader: past a hard deal, but not far for a stalled reader."""

SolveSome = Callable[[Sequence[int], threading.Event, Solver], SolveDealsResponse]
"""Answers the first of the numbers, and as many more as `TURN_SECONDS` allows."""

_Answers = asyncio.Queue[SolveDealsResponse | Exception]


class Sweep:
    """Workers take batches of consecutive numbers; the reader follows the batches in the order taken."""

    def __init__(
        self, pool: SolverPool, numbers: Sequence[int], solve: SolveSome, *, workers: int, largest_batch: int
    ) -> None:
        self._pool = pool
        self._numbers = numbers
        self._solve = solve
        self._workers = workers
        self._largest_batch = largest_batch
        self._batch_size = 1
        self._taken = 0
        self._room = asyncio.Semaphore(workers * BATCHES_AHEAD)
        self._batches: asyncio.Queue[tuple[int, _Answers]] = asyncio.Queue()

    async def chunks(self) -> AsyncGenerator[SolveDealsResponse, None]:
        """Closing the generator stops the searches."""
        workers = [asyncio.create_task(self._work()) for _ in range(self._workers)]
        try:
            answered = 0
            while answered < len(self._numbers):
                end, answers = await self._batches.get()
                while answered < end:
                    chunk = await answers.get()
                    if isinstance(chunk, Exception):
                        raise chunk
                    answered += len(chunk.results)
                    yield chunk
                self._room.release()
        finally:
            for worker in workers:
                worker.cancel()

    async def _work(self) -> None:
        while await self._room.acquire() and self._taken < len(self._numbers):
            batch = self._numbers[self._taken : self._taken + self._batch_size]
            self._taken += len(batch)
            answers: _Answers = asyncio.Queue()
            self._batches.put_nowait((self._taken, answers))
            try:
                await self._answer(batch, answers)
            except Exception as error:
                answers.put_nowait(error)
                return

    async def _answer(self, batch: Sequence[int], answers: _Answers) -> None:
        while batch:
            stop = threading.Event()
            chunk = await self._pool.run(partial(self._solve, batch, stop), stop)
            answers.put_nowait(chunk)
            # Large batches make easy deals cheap; small ones keep every thread busy with hard deals.
            done = len(chunk.results)
            grown = min(max(self._batch_size, 2 * done), self._largest_batch)
            self._batch_size = grown if done == len(batch) else done
            batch = batch[done:]
