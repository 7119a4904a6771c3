"""Lets only so many jobs run at once, in the order that `turns` gives.

A job checks in every few milliseconds. If it is then another's turn, it pauses on its own thread, and its
clock stands still. When threads or memory do not suffice for all, a job is dropped, and later run afresh.
Either way its answer is the same under any load.
"""

import asyncio
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from time import monotonic, thread_time
from typing import Any, TypeVar

from freecell_service.core.calls.errors import RefusalError, detached
from freecell_service.core.calls.handlers import Work
from freecell_service.core.scheduling.memory import left_out
from freecell_service.core.scheduling.turns import Claim, Turns
from freecell_service.solver import Supervisor

T = TypeVar("T")

SHORT = 0.025
"""The seconds of CPU within which a job counts as short."""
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
    check: Callable[[], None]
    on_long: Callable[[], None] | None
    ended: asyncio.Event
    refusal: RefusalError | None = None
    is_stopped: bool = False
    is_dropped: bool = False
    """Whether its present run must end, for the sake of another job."""
    seconds_run: float = 0.0
    outcome: Any = None
    """What its last run returned or raised. If it is to run again, that is the best answer so far."""

    @property
    def must_end(self) -> bool:
        return self.is_stopped or self.is_dropped


class Scheduler:
    """Build it, run jobs and close it on one event loop."""

    def __init__(self, at_once: int, memory_cap: int = 0) -> None:
        self._at_once, self._most_paused = at_once, _PAUSED_JOBS + _PAUSED_JOBS_A_THREAD * at_once
        self._memory_cap, self._loop = memory_cap, asyncio.get_running_loop()
        self._lock = threading.Condition()
        self._turns: Turns[_Job] = Turns()
        self._running: set[_Job] = set()
        self._paused: dict[_Job, _Run] = {}
        self._left_out: set[_Job] = set()  # They have no turns until there is memory for them.
        self._starting: SimpleQueue[_Job | None] = SimpleQueue()
        for _ in range(at_once + self._most_paused):
            threading.Thread(target=self._serve, name="solver", daemon=True).start()

    async def run(
        self,
        work: Callable[[Supervisor], T],
        pool: Work,
        caller: str = "",
        *,
        prior_seconds: float = 0.0,
        times: tuple[float, float] | None = None,
        check: Callable[[], None] = lambda: None,
        on_long: Callable[[], None] | None = None,
        on_done: Callable[[float, float], None] = lambda *_: None,
    ) -> T | None:
        """Runs the work on a thread, perhaps afresh several times. It must end soon when told to stop.

        `prior_seconds` is the CPU that it counts as having had. After the first of `times` it is stopped, and
        after the second it is given up, perhaps with None. `check` may refuse it, now or in `check_again`,
        and so may `on_long`, once it is no longer short. `on_done` is told its seconds of waiting and of CPU.
        """
        check()
        job, arrived = _Job(caller, prior_seconds, work, pool, check, on_long, asyncio.Event()), monotonic()
        actions: list[Callable[[], None]] = [partial(self._stop, job), job.ended.set]
        timers = [self._loop.call_later(*timer) for timer in zip(times or (), actions, strict=False)]
        with self._lock:
            self._turns.add(job)
            self._dispatch()
        try:
            await job.ended.wait()
            outcome: T | Exception | None = job.refusal or job.outcome
            if isinstance(outcome, Exception):
                raise outcome
            return outcome
        finally:
            for timer in timers:
                timer.cancel()
            self._stop(job)
            on_done(monotonic() - arrived - job.seconds_run, job.seconds - prior_seconds)
            outcome = job.outcome = job.refusal = None  # An exception and this frame would hold each other.

    def count(self, pool: Work, *, is_waiting: bool) -> int:
        with self._lock:
            return sum(job.pool is pool and (job not in self._running) == is_waiting for job in self._jobs())

    def check_again(self) -> None:
        with self._lock:
            for job in self._jobs():
                self._check(job, job.check)

    def close(self) -> None:
        self._starting.put(None)

    def _jobs(self) -> set[_Job]:
        return {*self._turns, *self._left_out}

    def _check(self, job: _Job, check: Callable[[], None]) -> None:
        try:
            if not (job.is_stopped or job.ended.is_set()):
                check()
        except RefusalError as refusal:
            job.refusal = detached(refusal)
            job.ended.set()

    def _stop(self, job: _Job) -> None:
        with self._lock:
            job.is_stopped = True
            if job in self._paused:
                self._wake(job)
            elif job.is_waiting or (job in self._left_out and not job.is_dropped):
                self._forget(job)

    def _serve(self) -> None:
        while job := self._starting.get():
            self._carry_out(job)
            del job
        self._starting.put(None)  # for the next thread

    def _carry_out(self, job: _Job) -> None:
        run = _Run(self, job)
        if not job.must_end:
            copy_context().run(run.work)
        with self._lock:
            self._turns.charge(job, run.spent())
            self._running.discard(job)
            is_over, job.is_dropped = job.is_stopped or not job.is_dropped, False
            if is_over:
                self._forget(job)
            elif job in self._left_out:
                self._turns.discard(job)
            else:
                self._turns.wait(job)
            self._dispatch()
            self._lock.notify_all()
        if is_over:
            self._on_loop(job.ended.set)

    def _on_loop(self, action: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(action)

    def pause_if_due(self, job: _Job, run: "_Run") -> None:
        """For a run, on its own thread."""
        with self._lock:
            self._turns.charge(job, run.spent())
            if job.on_long and job.seconds > SHORT:
                self._on_loop(partial(self._check, job, job.on_long))
                job.on_long = None
            if job.must_end or not self._turns.should_give_way(job):
                return
            self._running.remove(job)
            self._paused[job] = run
            self._turns.wait(job)
            self._dispatch()
            if len(self._paused) > self._most_paused:
                # Of the caller with the most, the one that has had least. It is never the oldest.
                counts = Counter(job.caller for job in self._paused)
                younger = sorted(self._paused, key=lambda job: job.arrival)[1:]
                self._drop(min(younger, key=lambda job: (-counts[job.caller], job.seconds)))
        run.wait(run.woken.get)

    def make_room(self, job: _Job, size: int) -> None:
        """For a run, on its own thread. It waits until those that are dropped for it have let go."""
        with self._lock:
            if size > job.memory:
                job.memory = size
                self._share_memory()
            self._lock.wait_for(lambda: job.is_dropped or not any(each.is_dropped for each in self._left_out))

    def _share_memory(self) -> None:
        before, self._left_out = self._left_out, left_out(self._jobs(), self._memory_cap)
        for job in self._left_out - before:
            if job.is_waiting and job not in self._paused:
                self._turns.discard(job)
            else:
                self._drop(job)
        for job in before - self._left_out:
            if not job.is_dropped:
                self._turns.add(job)
        self._dispatch()

    def _forget(self, job: _Job) -> None:
        self._turns.discard(job)
        self._left_out.discard(job)
        if job.memory:
            self._share_memory()

    def _drop(self, job: _Job) -> None:
        job.is_dropped = True
        if job in self._paused:
            self._wake(job)

    def _wake(self, job: _Job) -> None:
        self._turns.take(job)
        self._paused.pop(job).woken.put(None)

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
        self.woken: SimpleQueue[None] = SimpleQueue()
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
        if monotonic() >= self._next_look and not job.must_end:
            self._scheduler.pause_if_due(job, self)
            self._next_look = monotonic() + _SECONDS_BETWEEN_LOOKS
        return job.must_end

    def make_room(self, size: int) -> bool:
        self.wait(partial(self._scheduler.make_room, self._job, size))
        return not self._job.is_dropped

    def spent(self) -> float:
        """The CPU since the last time that this was asked."""
        before, self._cpu = self._cpu, thread_time()
        return self._cpu - before

    def wait(self, until: Callable[[], None]) -> None:
        began = monotonic()
        until()
        self._slept += monotonic() - began
