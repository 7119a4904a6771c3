"""Threads that search, each with a solver of its own, and the bounded queue in front of them.

A `ThreadPoolExecutor` keeps abandoned jobs queued, and its hand-off costs as much as an easy search.
"""

import asyncio
import itertools
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from freecell_service.rpc.errors import Reason, RefusalError, shutting_down
from freecell_service.rpc.priority import Priority, lower_this_thread
from freecell_service.solver import MemoryBudget, Solver

T = TypeVar("T")


class SolverPool:
    """Runs jobs in order of arrival. Build it and run jobs on one event loop."""

    def __init__(
        self, name: str, threads: int, max_queue: int, priority: Priority, memory: MemoryBudget
    ) -> None:
        self.name = name
        self._threads = threads
        self._capacity = threads + max_queue
        self._closed = False
        self._loop = asyncio.get_running_loop()
        self._stops: set[threading.Event] = set()
        # The queue holds only tickets, so that an abandoned job can be dropped. None ends a thread.
        self._tickets = itertools.count(1)
        self._queue: SimpleQueue[int | None] = SimpleQueue()
        self._waiting: dict[int, tuple[Callable[[Solver], Any], asyncio.Future[Any]]] = {}
        for _ in range(threads):
            threading.Thread(
                target=self._work, args=(Solver(memory), priority), name=name, daemon=True
            ).start()

    def running(self) -> int:
        return min(len(self._stops), self._threads)

    def queued(self) -> int:
        return max(len(self._stops) - self._threads, 0)

    def check_room(self) -> None:
        if len(self._stops) >= self._capacity:
            raise RefusalError(Reason.SOLVER_BUSY, "the solver's queue is full; retry after a pause")

    async def run(self, job: Callable[[Solver], T], stop: threading.Event) -> T:
        """Waits for a thread, however long the queue, and runs the job there.

        The job must end soon after `stop` is set, as it is when the caller is cancelled or the pool closed.
        """
        self._check_open()
        ticket = next(self._tickets)
        future: asyncio.Future[T] = self._loop.create_future()
        self._stops.add(stop)
        self._waiting[ticket] = job, future
        self._queue.put(ticket)
        try:
            result = await future
        except asyncio.CancelledError:
            self._waiting.pop(ticket, None)
            stop.set()
            raise
        finally:
            self._stops.remove(stop)
        self._check_open()  # What a job made of being cut short is no answer.
        return result

    def close(self) -> None:
        """Stops every job, running or queued: their callers get `NOT_SERVING`."""
        self._closed = True
        for stop in self._stops:
            stop.set()
        for _ in range(self._threads):
            self._queue.put(None)

    def _check_open(self) -> None:
        if self._closed:
            raise shutting_down()

    def _work(self, solver: Solver, priority: Priority) -> None:
        lower_this_thread(priority)
        while ticket := self._queue.get():
            self._serve(ticket, solver)

    def _serve(self, ticket: int, solver: Solver) -> None:
        if not (waiting := self._waiting.pop(ticket, None)):
            return
        job, future = waiting
        try:
            settle = partial(future.set_result, job(solver))
        except Exception as error:
            settle = partial(future.set_exception, error)
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(_unless_cancelled, future, settle)


def _unless_cancelled(future: asyncio.Future[Any], settle: Callable[[], None]) -> None:
    if not future.cancelled():
        settle()
