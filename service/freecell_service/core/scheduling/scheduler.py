"""Lets only so many jobs run at once, in the order that `turns` gives.

A job checks in every few milliseconds. If it is then another's turn, it pauses on its own thread, and its
clock stands still. When paused jobs hold too many threads or too much memory, one is stopped and later run
afresh. Either way its answer is the same under any load.
"""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from time import monotonic, thread_time
from typing import Any, TypeVar

from freecell_service.core.calls.errors import detached, shutting_down
from freecell_service.core.calls.handlers import Work
from freecell_service.core.scheduling.turns import LONG, Claim, Turns
from freecell_service.solver import Supervisor

T = TypeVar("T")

SHORT = 0.025
"""The seconds of CPU within which a job counts as short. No search needs memory of its own so soon."""
_SECONDS_BETWEEN_LOOKS = 0.001
_PAUSED_JOBS, _PAUSED_JOBS_A_THREAD = 8, 2

_run: ContextVar["_Run | None"] = ContextVar("run", default=None)


class _StoppedError(Exception):
    """Unwinds work that has nothing to answer with when it is stopped."""


def give_way() -> None:
    """Long work that is no search calls this often. It does nothing outside a job."""
    if (run := _run.get()) and run.check_in():
        raise _StoppedError


@dataclass(eq=False)
class _Job(Claim):
    work: Callable[..., Any]
    pool: Work
    on_long: Callable[[], None] | None
    on_end: Callable[[], object]
    is_stopped: bool = False
    seconds_run: float = 0.0
    outcome: Any = None
    """What its last run returned or raised. If it is to run again, that is the best answer so far."""


class Scheduler:
    """Build it, run jobs and close it on one event loop."""

    def __init__(self, at_once: int) -> None:
        self._at_once, self._most_paused = at_once, _PAUSED_JOBS + _PAUSED_JOBS_A_THREAD * at_once
        self._loop = asyncio.get_running_loop()
        self._open_pools = set(Work)
        self._lock = threading.Lock()
        self._turns: Turns[_Job] = Turns()
        self._running: set[_Job] = set()
        self._paused: dict[_Job, _Run] = {}
        self._starting: SimpleQueue[_Job | None] = SimpleQueue()
        for _ in range(at_once + self._most_paused):
            threading.Thread(target=self._serve, name="solver", daemon=True).start()

    async def run(
        self,
        work: Callable[[Supervisor], T],
        pool: Work,
        caller: str = "",
        *,
        had: float = 0.0,
        seconds_left: float | None = None,
        on_long: Callable[[], None] | None = None,
        on_done: Callable[[float, float], None] = lambda *_: None,
    ) -> T | None:
        """Runs the work on a thread, perhaps afresh several times. It must end soon when told to stop.

        `had` is the CPU that it counts as having had. It is stopped in time to answer within `seconds_left`,
        and None means that it had no turn by then. `on_long` is called on its thread once it is no longer
        short, and may refuse it. `on_done` is told the seconds that it waited, and its seconds of CPU.
        """
        self._check_open(pool)
        ended, arrived = asyncio.Event(), monotonic()
        job = _Job(caller, had, work, pool, on_long, partial(self._loop.call_soon_threadsafe, ended.set))
        timers = [] if seconds_left is None else self._timers(job, seconds_left)
        with self._lock:
            self._turns.add(job)
            self._dispatch()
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
            self._stop(job)
            on_done(monotonic() - arrived - job.seconds_run, job.seconds - had)
            outcome = job.outcome = None  # An exception holds this frame, which must not hold it in turn.

    def count(self, pool: Work, *, is_waiting: bool) -> int:
        with self._lock:
            return sum(job.pool is pool and job.is_waiting == is_waiting for job in self._turns)

    def close(self, *pools: Work) -> None:
        """The callers of these pools' jobs get `NOT_SERVING`. The threads end with the last pool."""
        self._open_pools.difference_update(pools)
        with self._lock:
            jobs = [job for job in self._turns if job.pool in pools]
        for job in jobs:
            self._stop(job)
            job.on_end()
        if not self._open_pools:
            self._starting.put(None)

    def _check_open(self, pool: Work) -> None:
        if pool not in self._open_pools:
            raise shutting_down()

    def _timers(self, job: _Job, seconds_left: float) -> list[asyncio.TimerHandle]:
        """A search gets a moment to give what it has proved. The rest is kept for the network."""
        reserve = min(0.2 * seconds_left, 0.1 + 0.04 * seconds_left)  # gRPC rounds a deadline up a little
        return [
            self._loop.call_later(seconds_left - 1.5 * reserve, self._stop, job),
            self._loop.call_later(seconds_left - reserve, job.on_end),
        ]

    def _stop(self, job: _Job) -> None:
        with self._lock:
            job.is_stopped = True
            if job in self._paused:
                self._wake(job)
            elif job.is_waiting:
                self._turns.remove(job)

    def _serve(self) -> None:
        while job := self._starting.get():
            self._carry_out(job)
            del job
        self._starting.put(None)  # for the next thread

    def _carry_out(self, job: _Job) -> None:
        run = _Run(self, job)
        if not job.is_stopped:
            copy_context().run(run.work)
        with self._lock:
            self._turns.charge(job, run.spent())
            self._running.discard(job)
            if is_over := job.is_stopped or not run.is_abandoned:
                self._turns.remove(job)
            else:
                job.seconds = max(job.seconds, run.comes_back_with)
                self._turns.wait(job)
            self._dispatch()
        run.has_ended.set()
        if is_over:
            with suppress(RuntimeError):  # The loop has closed.
                job.on_end()

    def pause_if_due(self, job: _Job, run: "_Run") -> None:
        """For a run, on its own thread."""
        with self._lock:
            self._turns.charge(job, run.spent())
            if job.is_stopped or not self._turns.should_give_way(job):
                return
            self._running.remove(job)
            self._paused[job] = run
            self._turns.wait(job)
            self._dispatch()
            if len(self._paused) > self._most_paused:
                self._abandon(min(self._dispensable(), key=lambda job: self._paused[job].seconds))
        run.sleep()

    def make_room(self, run: "_Run") -> bool:
        """Frees the memory of the largest paused job. If only the oldest has any, this run yields to it."""
        with self._lock:
            holders = {job: other for job, other in self._paused.items() if other.seconds > SHORT}
            largest = max(
                holders.keys() & self._dispensable(), key=lambda job: holders[job].seconds, default=None
            )
            if largest is None:
                run.is_abandoned, run.comes_back_with = (
                    run.is_abandoned or bool(holders),
                    LONG * bool(holders),
                )
                return False
            self._abandon(largest)
        holders[largest].has_ended.wait()
        return True

    def _dispensable(self) -> set[_Job]:
        """The oldest job is never started again, so that something always ends."""
        return self._paused.keys() - {self._turns.oldest()}

    def _abandon(self, job: _Job) -> None:
        self._paused[job].is_abandoned = True
        self._wake(job)

    def _wake(self, job: _Job) -> None:
        self._turns.take(job)
        self._paused.pop(job).wake()

    def _dispatch(self) -> None:
        while len(self._running) < self._at_once and (job := self._turns.next()):
            self._running.add(job)
            if job in self._paused:
                self._wake(job)
            else:
                self._turns.take(job)
                self._starting.put(job)


class _Run(Supervisor):
    """One attempt at a job, from its start."""

    def __init__(self, scheduler: Scheduler, job: _Job) -> None:
        self._scheduler, self._job = scheduler, job
        self.is_abandoned = False
        self.seconds = self.comes_back_with = 0.0
        self.has_ended = threading.Event()
        self._woken: SimpleQueue[None] = SimpleQueue()
        self._cpu, self._slept, self._next_look = thread_time(), 0.0, monotonic() + _SECONDS_BETWEEN_LOOKS

    def work(self) -> None:
        _run.set(self)
        started = self.now()
        try:
            self._job.outcome = self._job.work(self)
        except _StoppedError:
            pass
        except Exception as error:
            self._job.outcome = detached(error)
        finally:
            self._job.seconds_run += self.now() - started

    def now(self) -> float:
        return monotonic() - self._slept

    def check_in(self) -> bool:
        job = self._job
        if monotonic() >= self._next_look and not (job.is_stopped or self.is_abandoned):
            if job.seconds > SHORT and (on_long := job.on_long):
                job.on_long = None
                on_long()
            self._scheduler.pause_if_due(job, self)
            self._next_look = monotonic() + _SECONDS_BETWEEN_LOOKS
        return job.is_stopped or self.is_abandoned

    def make_room(self) -> bool:
        return self._scheduler.make_room(self)

    def spent(self) -> float:
        """The CPU since the last time that this was asked."""
        before, self._cpu = self._cpu, thread_time()
        self.seconds += self._cpu - before
        return self._cpu - before

    def sleep(self) -> None:
        began = monotonic()
        self._woken.get()
        self._slept += monotonic() - began

    def wake(self) -> None:
        self._woken.put(None)
