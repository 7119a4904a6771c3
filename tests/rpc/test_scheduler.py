"""The scheduler alone, with work that goes on until a test lets it end."""

import asyncio
import functools
import gc
import threading
import time
import weakref

import pytest

from freecell_service.core import Reason, RefusalError, give_way
from freecell_service.core.calls.handlers import Work
from freecell_service.core.scheduling.lanes import Lanes
from freecell_service.core.scheduling.scheduler import Scheduler


class Endless:
    """Checks in until it is released or stopped, and says which it was."""

    def __init__(self):
        self.release = threading.Event()
        self.runs = self.steps = 0
        self.threads = set()

    def __call__(self, supervisor):
        self.runs += 1
        self.threads.add(threading.get_ident())
        while not self.release.is_set():
            if supervisor.check_in():
                return "stopped"
            self.steps += 1
        return "finished"


def with_one_thread(test):
    @functools.wraps(test)
    def run():
        async def main():
            scheduler = Scheduler(threads=1, max_queue=1)
            try:
                await asyncio.wait_for(test(scheduler), 60)
            finally:
                scheduler.close(*Work)

        asyncio.run(main())

    del run.__wrapped__
    return run


def start(scheduler, work, pool=Work.SEARCH, **options):
    return asyncio.ensure_future(scheduler.run(work, pool, is_bulk=pool is not Work.SEARCH, **options))


async def until(condition):
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.005)


async def fill(scheduler):
    """One job that has the thread for good, and one that waits for it."""
    first, second = Endless(), Endless()
    calls = [start(scheduler, first), start(scheduler, second)]
    await until(lambda: second.runs == 2 and scheduler.lanes.count(Work.SEARCH, is_waiting=True) == 1)
    return first, second, calls


@with_one_thread
async def test_quick_work_passes_slow_work_on_the_same_thread(scheduler):
    first, second, calls = await fill(scheduler)
    for pool in Work:
        assert {await start(scheduler, lambda _: threading.get_ident(), pool)} == first.threads
    assert not any(call.done() for call in calls)
    first.release.set()
    second.release.set()
    assert await asyncio.gather(*calls) == ["finished", "finished"]


@with_one_thread
async def test_work_that_cannot_stop_still_gives_way(scheduler):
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


def test_more_threads_leave_room_for_as_many_sweeps():
    lanes = Lanes(threads=16, max_queue=4)
    for _ in range(5):
        lanes.check_room(Work.SWEEP)
        lanes.jobs[Work.SWEEP].update(object() for _ in range(16))
    with pytest.raises(RefusalError):
        lanes.check_room(Work.SWEEP)


@with_one_thread
async def test_slow_work_without_a_place_is_refused(scheduler):
    *_, calls = await fill(scheduler)
    scheduler.lanes.check_room(Work.SEARCH)
    with pytest.raises(RefusalError, match="queue is full"):
        await start(scheduler, Endless())
    assert not any(call.done() for call in calls)


@with_one_thread
async def test_work_alone_is_run_once_and_is_not_starved_by_a_stream(scheduler):
    slow = Endless()
    call = start(scheduler, slow)
    steps = []
    await until(lambda: slow.steps)

    async def stream():
        while len(set(steps)) < 20:
            await start(scheduler, lambda _: steps.append(slow.steps), Work.SWEEP)

    await asyncio.gather(stream(), stream(), stream())
    slow.release.set()
    assert (await call, slow.runs) == ("finished", 1)


@with_one_thread
async def test_the_clock_of_a_job_stands_while_it_gives_way(scheduler):
    supervisors, slow = [], Endless()
    call = start(scheduler, lambda supervisor: supervisors.append(supervisor) or slow(supervisor))
    await until(lambda: slow.steps)
    await start(scheduler, lambda _: time.sleep(0.3), Work.SWEEP)
    steps = slow.steps
    await until(lambda: slow.steps > steps)
    assert supervisors[0].now() + 0.3 <= time.monotonic()
    call.cancel()


@with_one_thread
async def test_a_deadline_in_the_queue_gives_the_answer_so_far_or_none(scheduler):
    blocked = threading.Event()
    slow = Endless()
    calls = [start(scheduler, slow)]
    await until(lambda: slow.steps)
    assert await start(scheduler, Endless(), seconds_left=2) == "stopped"
    calls.append(start(scheduler, lambda _: blocked.wait()))
    assert await start(scheduler, lambda _: "ran", seconds_left=0.1) is None
    blocked.set()


@with_one_thread
async def test_closing_a_pool_refuses_its_jobs_alone(scheduler):
    slow = Endless()
    unary, sweep = start(scheduler, slow), start(scheduler, Endless(), Work.SWEEP)
    await until(lambda: slow.steps)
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
