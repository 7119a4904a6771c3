"""Threads that search, each with a solver of its own, and the bounded queue in front of them."""

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from freecell_service.rpc.errors import Reason, RefusalError, shutting_down
from freecell_service.solver import MemoryBudget, Solver

T = TypeVar("T")


class SolverPool:
    """Runs jobs in order of arrival. Call its methods on the event loop only."""

    def __init__(self, name: str, threads: int, max_queue: int, niceness: int, memory: MemoryBudget) -> None:
        self.name = name
        self._capacity = threads + max_queue
        self._thread_count = threads
        self._closed = False
        self._jobs: set[threading.Event] = set()
        # Jobs wait here and not in the executor, whose queue would keep the abandoned ones.
        self._turns = asyncio.Semaphore(threads)
        self._local = threading.local()
        self._threads = ThreadPoolExecutor(threads, name, self._set_up_thread, (niceness, memory))

    def running(self) -> int:
        return min(len(self._jobs), self._thread_count)

    def queued(self) -> int:
        return max(len(self._jobs) - self._thread_count, 0)

    def check_room(self) -> None:
        if len(self._jobs) >= self._capacity:
            raise RefusalError(Reason.SOLVER_BUSY, "the solver's queue is full; retry after a pause")

    async def run(self, job: Callable[[Solver], T], stop: threading.Event) -> T:
        """Waits for a thread, however long the queue, and runs the job there.

        The job must end soon after `stop` is set, as it is when the caller is cancelled or the pool closed.
        """
        self._jobs.add(stop)
        try:
            async with self._turns:
                self._check_open()
                return await asyncio.get_running_loop().run_in_executor(self._threads, self._work, job)
        finally:
            self._jobs.remove(stop)
            stop.set()

    def close(self) -> None:
        """Stops every job, running or queued: their callers get `NOT_SERVING`."""
        self._closed = True
        for stop in self._jobs:
            stop.set()
        self._threads.shutdown(wait=False)

    def _check_open(self) -> None:
        if self._closed:
            raise shutting_down()

    def _work(self, job: Callable[[Solver], T]) -> T:
        try:
            return job(self._local.solver)
        finally:
            self._check_open()  # What a job made of being cut short is no answer.

    def _set_up_thread(self, niceness: int, memory: MemoryBudget) -> None:
        # Only on Linux is priority a property of the thread; elsewhere this would slow the event loop too.
        if sys.platform == "linux":
            with contextlib.suppress(OSError):
                os.nice(niceness)
        self._local.solver = Solver(memory)
