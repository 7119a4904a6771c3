"""Shares the solver threads between callers, so that short work goes first.

Nobody knows how long a search will take, so each starts in a quick lane. One that outgrows its lane goes on
in a slower one, or, if it must wait its turn there, is stopped and later run afresh. Its answer is therefore
the same under any load.

A search checks in every few milliseconds, and its thread then runs the jobs of quicker lanes before it goes
on. So no job waits for a slower one, and yet no more threads run than the settings allow.
"""

import asyncio
import math
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar, copy_context
from functools import partial
from time import monotonic, thread_time
from typing import TypeVar

from freecell_service.core.calls.errors import detached, shutting_down
from freecell_service.core.calls.handlers import Work
from freecell_service.core.scheduling.lanes import Job, Lane, Lanes
from freecell_service.solver import Supervisor

T = TypeVar("T")

ALLOWANCES = {Lane.FIRST_TRY: 0.025, Lane.BULK: 0.05, Lane.MEDIUM: 0.3}
"""The seconds of CPU after which a job has outgrown its lane."""
LONGEST_PAUSE = 0.02
"""Once it has given way for so many seconds, a job takes a step of its own."""


_turn: ContextVar["_Turn | None"] = ContextVar("turn", default=None)


def give_way() -> None:
    """For long work that is no search: lets quicker jobs use its thread, if it is on one."""
    if turn := _turn.get():
        turn.give_way()


class Scheduler:
    """Build it, run jobs and close it on one event loop."""

    def __init__(self, threads: int, max_queue: int) -> None:
        self.lanes = Lanes(threads, max_queue)
        self._loop = asyncio.get_running_loop()
        self._open_pools = set(Work)
        for _ in range(threads):
            threading.Thread(target=self._serve, name="solver", daemon=True).start()

    async def run(
        self,
        work: Callable[[Supervisor], T],
        pool: Work,
        *,
        is_bulk: bool,
        seconds_left: float | None = None,
        on_wait: Callable[[float], None] = lambda _: None,
    ) -> T | None:
        """Runs the work on a thread, perhaps afresh several times. It must end soon when told to stop.

        It is stopped in time to answer within `seconds_left`. None means that it had no turn by then.
        `on_wait` is told how many seconds went by without its running.
        """
        self._check_open(pool)
        ended, arrived = asyncio.Event(), monotonic()
        on_end = partial(self._loop.call_soon_threadsafe, ended.set)
        job = Job(work, pool, Lane.BULK if is_bulk else Lane.FIRST_TRY, on_end)
        timers = [] if seconds_left is None else self._timers(job, seconds_left)
        with self.lanes.changed:
            self.lanes.put(job)
        try:
            await ended.wait()
            self._check_open(pool)  # What a job made of being cut short is no answer.
            outcome: T | Exception | None = job.outcome
            if isinstance(outcome, Exception):
                raise outcome
            return outcome
        finally:
            for timer in timers:
                timer.cancel()
            with self.lanes.changed:
                self.lanes.stop(job)
                self.lanes.jobs[pool].remove(job)
            on_wait(monotonic() - arrived - job.seconds_run)
            outcome = job.outcome = None  # An exception holds this frame, which must not hold it in turn.

    def close(self, *pools: Work) -> None:
        """The callers of these pools' jobs get `NOT_SERVING`. The threads end with the last pool."""
        with self.lanes.changed:
            self._open_pools.difference_update(pools)
            for pool in pools:
                for job in self.lanes.jobs[pool]:
                    job.on_end()
            self.lanes.changed.notify_all()

    def _check_open(self, pool: Work) -> None:
        if pool not in self._open_pools:
            raise shutting_down()

    def _timers(self, job: Job, seconds_left: float) -> list[asyncio.TimerHandle]:
        """A running search gets a moment to give what it has proved. The rest is kept for the network."""
        reserve = min(0.2 * seconds_left, 0.1 + 0.04 * seconds_left)  # gRPC rounds a deadline up a little
        return [
            self._loop.call_later(seconds_left - 1.5 * reserve, self.lanes.stop, job),
            self._loop.call_later(seconds_left - reserve, job.on_end),
        ]

    def _serve(self) -> None:
        lanes = self.lanes
        while self._open_pools:
            with lanes.changed:
                while not (job := lanes.take(len(Lane))) and self._open_pools:
                    lanes.idle_threads += 1
                    lanes.changed.wait()
                    lanes.idle_threads -= 1
            if job:
                _Turn(lanes, job, len(Lane)).run()


class _Turn(Supervisor):
    """One run of a job, which may use the first `reach` lanes: those quicker than any job under it."""

    def __init__(self, lanes: Lanes, job: Job, reach: int) -> None:
        self._lanes, self._job, self._reach = lanes, job, reach
        self._cpu_start = thread_time()
        self._paused = self._own_time_ends = 0.0
        self._must_wait = False

    def now(self) -> float:
        return monotonic() - self._paused

    def run(self) -> None:
        job = self._job
        self.give_way()
        started = self.now()
        try:
            job.outcome = copy_context().run(self._work)
        except Exception as error:
            job.outcome = detached(error)
        job.seconds_run += self.now() - started
        with self._lanes.changed:
            if self._must_wait and not job.is_stopped:
                self._lanes.put(job)
            else:
                with suppress(RuntimeError):  # The loop has closed.
                    job.on_end()

    def _work(self) -> object:
        _turn.set(self)
        return self._job.work(self)

    def check_in(self) -> bool:
        job = self._job
        if not self._must_wait and thread_time() - self._cpu_start > ALLOWANCES.get(job.lane, math.inf):
            with self._lanes.changed:
                self._lanes.slow_down(job)
                self._must_wait = job.lane >= self._reach or bool(self._lanes.waiting[job.lane])
        self.give_way()
        return self._must_wait or job.is_stopped

    def give_way(self) -> None:
        """First tries never wait. Other quicker work gets about half of the thread."""
        lanes, lane = self._lanes, self._job.lane
        if self._must_wait or lanes.idle_threads or not any(lanes.waiting[:lane]):
            return
        start, cpu_start = monotonic(), thread_time()
        is_sharing = start >= self._own_time_ends
        while monotonic() - start < LONGEST_PAUSE and not self._job.is_stopped:
            with lanes.changed:
                job = lanes.take(lane if is_sharing else Lane.BULK)
            if job is None:
                break
            _Turn(lanes, job, lane).run()
        pause = monotonic() - start
        self._paused += pause
        self._cpu_start += thread_time() - cpu_start
        if is_sharing:
            self._own_time_ends = monotonic() + min(pause, ALLOWANCES[Lane.MEDIUM])
