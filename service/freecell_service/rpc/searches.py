"""Decides where and for how long searches run."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Sequence
from typing import TypeAlias, TypeVar

from freecell.v1.service_pb2 import SolveDealsResponse
from freecell_service.rpc.metrics import Metrics
from freecell_service.rpc.pool import SolverPool
from freecell_service.rpc.priority import Priority
from freecell_service.rpc.sweep import SolveSome, Sweep
from freecell_service.settings import Settings
from freecell_service.solver import Limits, MemoryBudget, Solver

T = TypeVar("T")

Search: TypeAlias = Callable[[Solver, Limits], T]
"""If `Limits.stop` is already set, it must answer without using the solver."""


class Searches:
    """Unary calls and sweeps have a pool each, so that a hard deal in a sweep holds up no unary call."""

    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        memory = MemoryBudget(settings.search_memory)
        self._threads = threads = settings.solver_threads
        self._unary = SolverPool("unary", threads, settings.max_queue, Priority.LOW, memory)
        # One thread more than a sweep takes, so that a sweep of hard deals does not hold up the others.
        self._sweeps = SolverPool("sweep", threads + 1, settings.max_queue, Priority.IDLE, memory)
        self._idle_solver = Solver(memory)
        for pool in (self._unary, self._sweeps):
            metrics.watch_pool(pool.name, pool.running, pool.queued)
        metrics.watch("search_memory_bytes", "Memory that searches hold.", lambda: memory.used)
        metrics.watch("search_memory_cap_bytes", "The most that they may hold.", lambda: memory.cap)

    async def run(self, search: Search[T], limits: Limits, seconds_left: float | None) -> T:
        """Runs a unary call's search, and ends it in time to answer before the call's deadline."""
        self._unary.check_room()
        stop = threading.Event()
        limits = limits._replace(stop=stop)
        running = self._unary.run(lambda solver: search(solver, limits), stop)
        if seconds_left is None:
            return await running
        reserve = _time_to_answer(seconds_left)
        # Stopping it a little early lets a running search give what it has proved so far.
        timer = asyncio.get_running_loop().call_later(seconds_left - 1.5 * reserve, stop.set)
        try:
            async with asyncio.timeout(seconds_left - reserve):
                return await running
        except TimeoutError:
            # It is still queued, or slow to stop. Told to stop from the start, it answers at once.
            return search(self._idle_solver, limits)
        finally:
            timer.cancel()

    def sweep(
        self, numbers: Sequence[int], solve: SolveSome, largest_batch: int
    ) -> AsyncGenerator[SolveDealsResponse, None]:
        self._sweeps.check_room()
        return Sweep(
            self._sweeps, numbers, solve, workers=self._threads, largest_batch=largest_batch
        ).chunks()

    def stop_sweeps(self) -> None:
        self._sweeps.close()

    def stop_unary(self) -> None:
        self._unary.close()


def _time_to_answer(seconds_left: float) -> float:
    """The time kept for the network, and for gRPC's rounding up of a deadline by a few per cent."""
    return min(0.2 * seconds_left, 0.1 + 0.04 * seconds_left)
