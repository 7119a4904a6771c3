"""Where jobs wait for a thread: a lane for each length of work, and only so many places."""

import enum
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from freecell_service.core.calls.errors import busy
from freecell_service.core.calls.handlers import Work


class Lane(enum.IntEnum):
    FIRST_TRY = 0
    BULK = 1  # the first try of a large request, or of a stream's next batch
    MEDIUM = 2
    LONG = 3
    BACKGROUND = 4  # the hard deals of sweeps, which must not keep a unary call waiting


@dataclass(eq=False)
class Job:
    work: Callable[..., Any]
    pool: Work
    lane: Lane
    on_end: Callable[[], object]
    is_stopped: bool = False
    seconds_run: float = 0.0
    outcome: Any = None
    """What its last run returned or raised. If it is to run again, that is the best answer so far."""


class Lanes:
    """Every job that is running or waiting. Hold `changed` to alter it."""

    def __init__(self, threads: int, max_queue: int) -> None:
        self.changed = threading.Condition()
        self.jobs: dict[Work, set[Job]] = {pool: set() for pool in Work}
        self.waiting: list[dict[Job, None]] = [{} for _ in Lane]
        self.idle_threads = 0
        self._places = dict.fromkeys(Work, threads + max_queue)
        self._places[Work.SWEEP] = threads * (1 + max_queue)  # A sweep has a job for each thread.

    def count(self, pool: Work, *, is_waiting: bool) -> int:
        with self.changed:
            return sum((job in self.waiting[job.lane]) == is_waiting for job in self.jobs[pool])

    def check_room(self, pool: Work, *, is_slow: bool = False) -> None:
        """Slow unary searches have places of their own, so that they cannot shut quick ones out."""
        rivals, places = self.jobs[pool], self._places[pool]
        if pool is Work.SEARCH and len(rivals) >= places:
            rivals = {job for job in rivals if (job.lane >= Lane.MEDIUM) == is_slow}
        if len(rivals) >= places:
            raise busy("the solver's queue is full")

    def put(self, job: Job) -> None:
        self.jobs[job.pool].add(job)
        self.waiting[job.lane][job] = None
        self.changed.notify()

    def take(self, lanes: int) -> Job | None:
        """From the first so many lanes. The slowest goes first, because it will give way to the others."""
        job = next((job for waiting in reversed(self.waiting[:lanes]) for job in waiting), None)
        if job:
            del self.waiting[job.lane][job]
        return job

    def stop(self, job: Job) -> None:
        with self.changed:
            job.is_stopped = True
            self.waiting[job.lane].pop(job, None)

    def slow_down(self, job: Job) -> None:
        """Moves a running job on to its next lane."""
        if job.lane < Lane.MEDIUM and job.pool is Work.SEARCH:
            self.check_room(job.pool, is_slow=True)
        last = Lane.BACKGROUND if job.pool is Work.SWEEP else Lane.LONG
        job.lane = Lane.MEDIUM if job.lane < Lane.MEDIUM else last
