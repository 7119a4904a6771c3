"""Keeps a Dask cluster supplied with ranges. Dask places the tasks, and repeats a dead worker's."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import dask.config
import distributed

from freecell_service.batch import BatchError
from freecell_service.batch.deal_sets import Deals
from freecell_service.batch.survey.shards import Shard, Terms, make_shard

LARGEST_SHARD = 100_000
SHARD_SECONDS = 10
"""A task ends its shard after this long, which bounds what a crash loses however hard the deals are."""
TASKS_A_THREAD = 2
"""One runs and one waits, so that no thread idles while a shard is saved."""

_SHORTEST_TASK_SECONDS = 0.25  # a shorter one would cost too much to schedule
_FIRST_GUESS = 4000  # deals a second
_CONNECT_SECONDS = 10
_LOOK_FOR_WORKERS_SECONDS = 2
_LEAVE_CTRL_C_TO_US = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"
_QUIET = {
    # Sampling stacks a hundred times a second takes time from the searches.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
    "logging.distributed": "critical",
}


@contextmanager
def connect(scheduler: str | None, workers: int) -> Iterator[distributed.Client]:
    """A client of the scheduler at this address, or else of a cluster of `workers` processes on loopback."""
    with dask.config.set(_QUIET), ExitStack() as stack:
        logging.disable(logging.ERROR)  # Dask logs tracebacks, but whatever matters is also raised
        stack.callback(logging.disable, logging.NOTSET)
        target = scheduler or stack.enter_context(
            distributed.LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                memory_limit=None,  # a search that cannot grow ends by itself
                preload=[_LEAVE_CTRL_C_TO_US],
                silence_logs=logging.CRITICAL,
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            )
        )
        try:
            if scheduler:
                distributed.comm.get_address_host_port(scheduler)  # a client would hang on to a bad one
            client = distributed.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BatchError(f"cannot reach a Dask scheduler at {target}: {error}") from error
        yield stack.enter_context(client)


def _check_releases(client: distributed.Client) -> None:
    """Another release of Dask may not understand our tasks, and one of ours may answer them differently."""
    versions = client.get_versions(packages=["freecell-service"])
    ours = versions["client"]["packages"]
    for name, peer in {"the scheduler": versions["scheduler"], **versions["workers"]}.items():
        for package in ("distributed", "freecell-service"):
            if (theirs := peer["packages"].get(package)) != ours[package]:
                has = f"{package} {theirs}" if theirs else f"no {package}"
                raise BatchError(
                    f"{name} has {has}, but this command has {ours[package]}; install that on all"
                )


def decide(
    client: distributed.Client, deals: Deals, terms: Terms, on_no_workers: Callable[[], None]
) -> Generator[Shard, None, None]:
    """Yields shards that cover each deal once, in no order. Closing it drops the tasks under way."""
    backlog = _Backlog(deals)
    running: dict[distributed.Future[Shard], range] = {}
    workers = None
    try:
        while backlog.count or running:
            if (present := client.nthreads()) != workers:
                _check_releases(client)
            workers = present
            yield from _collect(running, backlog)
            if not (threads := sum(workers.values())):
                on_no_workers()
            while backlog.count and len(running) < TASKS_A_THREAD * max(threads, 1):
                part = backlog.take(max(threads, 1))
                running[client.submit(make_shard, part, terms, SHARD_SECONDS, pure=False)] = part
            if running:
                with client.as_current(), suppress(TimeoutError):
                    distributed.wait(list(running), _LOOK_FOR_WORKERS_SECONDS, "FIRST_COMPLETED")
    except BatchError:
        raise
    except (Exception, asyncio.CancelledError) as error:
        if client.status != "running":
            raise BatchError("the connection to the Dask scheduler was lost") from error
        cause = str(error).strip().splitlines() or [""]
        raise BatchError(f"the cluster failed: {type(error).__name__}: {cause[0]}") from error


def _collect(running: dict[Any, range], backlog: "_Backlog") -> Iterator[Shard]:
    for task in [task for task in running if task.done()]:
        if isinstance(task.exception(), distributed.KilledWorker):
            backlog.try_smaller(running.pop(task))
        else:
            backlog.settle(running.pop(task), shard := task.result())
            yield shard


class _Backlog:
    """The deals that no task has. The parts shrink towards the end, so that the workers finish together."""

    def __init__(self, deals: Deals) -> None:
        self.count = len(deals)
        self._runs = deque(deals.runs)
        self._deals_a_second: float = _FIRST_GUESS

    def take(self, threads: int) -> range:
        smallest = int(self._deals_a_second * _SHORTEST_TASK_SECONDS) + 1
        size = min(LARGEST_SHARD, max(smallest, self.count // (2 * TASKS_A_THREAD * threads)))
        run = self._runs.popleft()
        if run[size:]:
            self._runs.appendleft(run[size:])
        self.count -= len(run[:size])
        return run[:size]

    def try_smaller(self, part: range) -> None:
        """Dask gives a task up when its fourth worker dies. Halving it tells bad luck from a deadly deal."""
        if len(part) == 1:
            raise BatchError(
                f"workers keep dying on deal {part[0]}; give them more memory, or lower --max-states"
            )
        self._runs.extendleft([part[len(part) // 2 :], part[: len(part) // 2]])
        self.count += len(part)

    def settle(self, part: range, shard: Shard) -> None:
        """Takes back what the part's task did not reach."""
        self._deals_a_second = len(shard.deals) / max(shard.seconds, 1e-3)
        if rest := part[len(shard.deals) :]:
            self._runs.appendleft(rest)
            self.count += len(rest)
