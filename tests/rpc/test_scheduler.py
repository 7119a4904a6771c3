"""The scheduler alone, with work that goes on until a test lets it end."""

import asyncio
import functools
import gc
import threading
import time
import weakref
from collections import Counter

import pytest

from freecell_service.core import Reason, RefusalError, give_way
from freecell_service.core.calls.handlers import Work
from freecell_service.core.scheduling import scheduler as scheduling
from freecell_service.core.scheduling.admission import Admission
from freecell_service.core.scheduling.scheduler import Scheduler
from freecell_service.core.scheduling.turns import LONG, Claim, Turns
from freecell_service.settings import Settings

SLICE = 0.002


def simulate(turns, slices, after_each=lambda job: None):
    """Gives one thread out slice by slice, and counts the slices of each job."""
    had, job = Counter(), None
    for _ in range(slices):
        if job and job in turns and turns.should_give_way(job):
            turns.wait(job)
        if job is None or job not in turns or job.is_waiting:
            turns.take(job := turns.next())
        turns.charge(job, SLICE)
        had[job] += 1
        after_each(job)
    return had


def waiting(*jobs):
    turns = Turns()
    for job in jobs:
        turns.add(job)
    return turns


def test_the_job_that_has_had_the_least_gets_all_but_the_oldests_quarter():
    oldest, other, new = Claim("", 1.5), Claim("", 1.0), Claim("", 0)
    had = simulate(waiting(oldest, other, new), 200)
    assert (had[other], round(had[oldest] / 200, 1)) == (0, pytest.approx(0.25, abs=0.06))


def test_callers_take_equal_shares_however_many_jobs_they_have():
    lone = Claim("lone", LONG)
    had = simulate(waiting(*(Claim("flood", 0) for _ in range(50)), lone), 1000)
    assert had[lone] == pytest.approx(500, abs=10)


def test_long_jobs_go_one_after_another():
    first, second = Claim("", LONG + 5), Claim("", LONG)
    assert simulate(waiting(first, second), 500) == {first: 500}


def test_a_long_job_goes_on_under_a_steady_flow_of_short_ones():
    def replace_short_one(job):
        if job is not long:
            turns.remove(job)
            turns.add(Claim("", 0))

    long = Claim("", LONG)
    turns = waiting(long, Claim("", 0), Claim("", 0))
    assert 240 < simulate(turns, 1000, replace_short_one)[long] < 330


def test_a_full_queue_still_has_each_other_callers_share():
    admission = Admission(Settings(solver_threads=1, max_queue=3), lambda: 2)
    flood, other = admission.places("flood"), admission.places("other")
    with flood, other:
        for places, room in ((flood, 4), (other, 2)):
            for _ in range(room):
                places.take("searches")
            with pytest.raises(RefusalError, match="queue is full"):
                places.take("searches")
    admission.check("searches", "flood")


class Endless:
    """Checks in until it is released or stopped, and says which it was."""

    def __init__(self):
        self.release = threading.Event()
        self.runs = 0
        self.supervisor = None

    def __call__(self, supervisor):
        self.runs += 1
        self.supervisor = supervisor
        while not self.release.is_set():
            if supervisor.check_in():
                return "stopped"
        return "finished"

    def has_had(self, seconds):
        return self.supervisor and self.supervisor.seconds > seconds


def with_one_thread(test):
    @functools.wraps(test)
    def run():
        async def main():
            scheduler = Scheduler(at_once=1)
            try:
                await asyncio.wait_for(test(scheduler), 60)
            finally:
                scheduler.close(*Work)

        asyncio.run(main())

    del run.__wrapped__
    return run


def start(scheduler, work, pool=Work.SEARCH, **options):
    return asyncio.ensure_future(scheduler.run(work, pool, **options))


async def until(condition):
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.005)


@with_one_thread
async def test_a_job_pauses_for_a_shorter_one_and_its_clock_stands_still(scheduler):
    slow = Endless()
    call = start(scheduler, slow)
    await until(lambda: slow.has_had(0.01))
    await start(scheduler, lambda _: time.sleep(0.3))
    slow.release.set()
    assert (await call, slow.runs) == ("finished", 1)
    assert slow.supervisor.now() + 0.3 <= time.monotonic()


@with_one_thread
async def test_work_that_is_no_search_gives_way_too(scheduler):
    began, passed = threading.Event(), threading.Event()

    def read(_):
        began.set()
        while not passed.is_set():
            give_way()
        return "read"

    reading = start(scheduler, read, Work.RULES)
    await until(began.is_set)
    await start(scheduler, lambda _: passed.set())
    assert await reading == "read"


@with_one_thread
async def test_more_jobs_than_threads_are_run_afresh_but_never_the_oldest(scheduler):
    jobs = [Endless() for _ in range(15)]
    calls = [start(scheduler, job) for job in jobs]
    await until(lambda: any(job.runs > 1 for job in jobs))
    for job in jobs:
        job.release.set()
    assert set(await asyncio.gather(*calls)) == {"finished"}
    assert jobs[0].runs == 1


@with_one_thread
async def test_a_job_that_needs_memory_gets_it_from_paused_ones_but_waits_for_the_oldest(scheduler):
    oldest, large, answers = Endless(), Endless(), []
    calls = [start(scheduler, oldest), start(scheduler, large)]
    await until(lambda: oldest.has_had(scheduling.SHORT) and large.has_had(scheduling.SHORT))

    def needy(supervisor):
        if not answers:
            answers.extend([supervisor.make_room(), supervisor.make_room()])
            return "short of memory"
        return "answered"

    calls.append(start(scheduler, needy))
    await until(lambda: large.runs == 2)
    oldest.release.set()
    large.release.set()
    assert await asyncio.gather(*calls) == ["finished", "finished", "answered"]
    assert (answers, oldest.runs) == ([True, False], 1)


@with_one_thread
async def test_a_job_may_be_refused_when_it_grows_long(scheduler):
    def refuse():
        raise RefusalError(Reason.SOLVER_BUSY, "no place")

    assert await start(scheduler, lambda _: "short", on_long=refuse) == "short"
    with pytest.raises(RefusalError, match="no place"):
        await start(scheduler, Endless(), on_long=refuse)


@with_one_thread
async def test_a_deadline_gives_the_answer_so_far_or_none(scheduler):
    blocked = threading.Event()
    assert await start(scheduler, Endless(), seconds_left=1) == "stopped"
    blocking = start(scheduler, lambda _: blocked.wait())
    assert await start(scheduler, lambda _: "ran", seconds_left=0.1) is None
    blocked.set()
    await blocking


@with_one_thread
async def test_closing_a_pool_refuses_its_jobs_alone(scheduler):
    slow = Endless()
    unary, sweep = start(scheduler, slow), start(scheduler, Endless(), Work.SWEEP)
    await until(lambda: slow.runs)
    scheduler.close(Work.SWEEP)
    with pytest.raises(RefusalError, match="shutting down"):
        await sweep
    slow.release.set()
    assert await unary == "finished"


@with_one_thread
async def test_what_a_refused_job_held_is_freed_without_a_collection(scheduler):
    held = []

    def refuse(_):
        request = Endless()
        held.append(weakref.ref(request))
        raise RefusalError(Reason.TOO_LARGE, "too large")

    gc.disable()
    try:
        with pytest.raises(RefusalError):
            await start(scheduler, refuse)
        assert held[0]() is None
    finally:
        gc.enable()
