"""Whose turn it is: the caller that has had the least CPU, and of its jobs the one that has had the least.

Two things are added to that rule. A job is interrupted only by one that has had under half as much, so that
equals do not take turns all the time. And a quarter of a caller's time goes to its oldest job, so that long
work ends however much short work arrives.
"""

import bisect
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

SLACK = 0.004
"""Seconds of CPU. A smaller difference is not worth a change of threads."""
LONG = 2.0
"""Jobs that have had so many seconds count as equal, and go in their order of arrival. Otherwise they would
all hold their memory at once, and all end late."""
OLDEST_JOBS_PART = 1 / 4


@dataclass(eq=False)
class Claim:
    """A job, as far as its turns go."""

    caller: str
    seconds: float
    """The CPU that it has had."""
    memory: int = field(default=0, init=False)
    """The most that it has asked for."""
    is_waiting: bool = field(default=False, init=False)
    arrival: int = field(default_factory=itertools.count().__next__, init=False)

    def rank(self) -> tuple[float, int]:
        return min(self.seconds, LONG), self.arrival


Job = TypeVar("Job", bound=Claim)


@dataclass
class _Share(Generic[Job]):
    """Of a caller that has jobs."""

    seconds: float
    owed_to_oldest: float = 0.0
    jobs: dict[Job, None] = field(default_factory=dict)  # oldest first
    waiting: list[Job] = field(default_factory=list)  # by rank

    @property
    def oldest(self) -> Job:
        return next(iter(self.jobs))


class Turns(Generic[Job]):
    """Every job that is running or waiting. It has no lock of its own."""

    def __init__(self) -> None:
        self._shares: dict[str, _Share[Job]] = {}

    def __iter__(self) -> Iterator[Job]:
        return (job for share in self._shares.values() for job in share.jobs)

    def add(self, job: Job) -> None:
        """A caller that had no jobs starts just ahead of the others. Having been idle earns it no more."""
        if job.caller not in self._shares:
            least = min((share.seconds for share in self._shares.values()), default=0.0)
            self._shares[job.caller] = _Share(least - 2 * SLACK)
        self._shares[job.caller].jobs[job] = None
        self.wait(job)

    def discard(self, job: Job) -> None:
        self.take(job)
        if (share := self._shares.get(job.caller)) and job in share.jobs:
            del share.jobs[job]
            if not share.jobs:
                del self._shares[job.caller]

    def wait(self, job: Job) -> None:
        job.is_waiting = True
        bisect.insort(self._shares[job.caller].waiting, job, key=Claim.rank)

    def take(self, job: Job) -> None:
        if job.is_waiting:
            job.is_waiting, waiting = False, self._shares[job.caller].waiting
            del waiting[bisect.bisect_left(waiting, job.rank(), key=Claim.rank)]

    def charge(self, job: Job, seconds: float) -> None:
        """Of a job that is not waiting."""
        share = self._shares[job.caller]
        job.seconds += seconds
        share.seconds += seconds
        if job is share.oldest:
            share.owed_to_oldest = max(0.0, share.owed_to_oldest - seconds * (1 - OLDEST_JOBS_PART))
        elif share.oldest.is_waiting:
            share.owed_to_oldest += seconds * OLDEST_JOBS_PART

    def next(self) -> Job | None:
        shares = [share for share in self._shares.values() if share.waiting]
        if not shares:
            return None
        share = min(shares, key=lambda share: share.seconds)
        return share.oldest if share.owed_to_oldest > SLACK and share.oldest.is_waiting else share.waiting[0]

    def should_give_way(self, job: Job) -> bool:
        """Of a job that is running."""
        rival, share = self.next(), self._shares[job.caller]
        if rival is None:
            return False
        if rival.caller != job.caller:
            return self._shares[rival.caller].seconds + SLACK < share.seconds
        if rival is share.oldest and share.owed_to_oldest > SLACK:
            return True
        is_being_repaid = job is share.oldest and share.owed_to_oldest > 0
        return not is_being_repaid and 2 * rival.rank()[0] + SLACK < job.rank()[0]
