"""The scheduler alone, with work that goes on until a test lets it end."""

import asyncio
import functools
import gc
import random
import threading
import time
import weakref
from collections import Counter
from contextlib import ExitStack

import pytest

from freecell_service.core import Reason, RefusalError, give_way
from freecell_service.core.calls.handlers import Work
from freecell_service.core.scheduling.admission import Admission
from freecell_service.core.scheduling.memory import left_out
from freecell_service.core.scheduling.scheduler import Scheduler
from freecell_service.core.scheduling.turns import LONG, Claim, Turns
from freecell_service.settings import Settings
from freecell_service.solver import MemoryBudget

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
            turns.discard(job)
            turns.add(Claim("", 0))

    long = Claim("", LONG)
    turns = waiting(long, Claim("", 0), Claim("", 0))
    assert 240 < simulate(turns, 1000, replace_short_one)[long] < 330


def test_a_full_queue_still_has_each_other_callers_share():
    admission = Admission(Settings(solver_threads=1, max_queue=3), lambda: 2)
    with ExitStack() as calls:
        for caller, room in (("flood", 4), ("other", 2)):
            for _ in range(room):
                calls.enter_context(admission.places(caller)).take("searches")
            with pytest.raises(RefusalError, match="queue is full"):
                admission.places(caller).take("searches")
    admission.check("searches", "flood")


def wanting(*wants):
    """Jobs from the oldest on, each given as its caller and its memory."""
    jobs = [Claim(caller, 0) for caller, _ in wants]
    for job, (_, memory) in zip(jobs, wants, strict=True):
        job.memory = memory
    return jobs


@pytest.mark.parametrize(
    ("wants", "waiting"),
    [
        ([("a", 90), ("b", 10)], []),
        ([("a", 90), ("b", 11)], [0]),
        ([("a", 60), ("a", 45), ("a", 10)], [1]),
        ([("a", 90), ("a", 5), ("b", 20)], [0]),
        ([("a", 60), ("b", 70)], [1]),
    ],
    ids=["all fit", "over its share", "largest but the oldest", "small one stays", "the younger of two"],
)
def test_who_waits_for_memory(wants, waiting):
    jobs = wanting(*wants)
    assert left_out(jobs, 100) == {jobs[index] for index in waiting}


def test_memory_always_fits_and_a_caller_within_its_share_never_waits():
    rng = random.Random(1)
    for _ in range(2000):
        jobs = wanting(*[(rng.choice("abc"), rng.randint(1, 60)) for _ in range(rng.randint(1, 8))])
        out, share = left_out(jobs, 100), 100 / len({job.caller for job in jobs})
        assert 0 < sum(job.memory for job in jobs if job not in out) <= 100
        assert all(sum(job.memory for job in jobs if job.caller == each.caller) > share for each in out)


class Endless:
    """Checks in until it is released or stopped, and says which it was."""

    def __init__(self, memory=0):
        self.memory = memory
        self.release = threading.Event()
        self.runs = 0
        self.supervisor = None

    def __call__(self, supervisor):
        self.runs += 1
        self.supervisor = supervisor
        if not supervisor.make_room(self.memory):
            return "dropped"
        while not self.release.is_set():
            if supervisor.check_in():
                return "stopped"
        return "finished"

    def has_had(self, seconds):
        return self.supervisor and self.supervisor._job.seconds > seconds


def with_one_thread(test):
    @functools.wraps(test)
    def run():
        async def main():
            scheduler = Scheduler(at_once=1, memory_cap=100)
            try:
                await asyncio.wait_for(test(scheduler), 60)
            finally:
                scheduler.close()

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
async def test_a_job_that_is_dropped_for_memory_waits_for_it_and_is_charged_only_its_cpu(scheduler):
    greedy, modest, charged, began = Endless(80), Endless(30), [], time.process_time()
    first = start(scheduler, greedy, caller="greedy", on_done=lambda _, cpu: charged.append(cpu))
    await until(lambda: greedy.has_had(0.01))
    second = start(scheduler, modest, caller="modest")
    await until(lambda: modest.has_had(0.05))
    assert (greedy.runs, scheduler.count(Work.SEARCH, is_waiting=True)) == (1, 1)
    greedy.release.set()
    modest.release.set()
    assert await asyncio.gather(first, second) == ["finished", "finished"]
    assert (greedy.runs, modest.runs) == (2, 1)
    assert 0.01 < charged[0] < time.process_time() - began


@pytest.mark.parametrize("seed", range(2))
def test_jobs_that_compete_for_memory_all_get_what_they_would_alone(seed):
    def grow(steps, supervisor):
        try:
            for step in steps:
                if supervisor.check_in() or not budget.change(supervisor, step):
                    return "cut short"
                sum(range(30_000))
            return "whole"
        finally:
            budget.change(supervisor, -supervisor.bytes_held)

    async def main():
        scheduler = Scheduler(at_once=3, memory_cap=budget.cap)
        works = [functools.partial(grow, [rng.randint(1, 7) for _ in range(10)]) for _ in range(60)]
        calls = [start(scheduler, work, caller=rng.choice("abc")) for work in works]
        for call in calls[::4]:
            await asyncio.sleep(0.005)
            call.cancel()
        del calls[::4]
        assert set(await asyncio.gather(*calls)) == {"whole"}
        await until(lambda: not budget.used and not scheduler.count(Work.SEARCH, is_waiting=True))
        scheduler.close()

    rng, budget = random.Random(seed), MemoryBudget(100)
    asyncio.run(asyncio.wait_for(main(), 60))


@with_one_thread
async def test_a_flood_drops_only_its_own_jobs(scheduler):
    jobs = [Endless() for _ in range(20)]
    calls = [start(scheduler, job, caller="lone" if job is jobs[1] else "flood") for job in jobs]
    await until(lambda: sum(job.runs for job in jobs) > 30)
    for job in jobs:
        job.release.set()
    await asyncio.gather(*calls)
    assert jobs[1].runs == 1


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
    assert await start(scheduler, Endless(), times=(0.3, 30)) == "stopped"
    blocking = start(scheduler, lambda _: blocked.wait())
    assert await start(scheduler, lambda _: "ran", times=(0.05, 0.1)) is None
    blocked.set()
    await blocking


@with_one_thread
async def test_checking_again_ends_only_the_jobs_that_are_now_refused(scheduler):
    def check():
        if slow.runs:
            raise RefusalError(Reason.NOT_SERVING, "shutting down")

    slow = Endless()
    unary, sweep = start(scheduler, slow), start(scheduler, Endless(), Work.SWEEP, check=check)
    await asyncio.sleep(0)
    await until(lambda: slow.runs)
    scheduler.check_again()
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
