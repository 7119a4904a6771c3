"""The way of every call: its caller, admission, and then its handler, on a thread unless it is quick."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from google.protobuf.message import Message

from freecell_service.core.callers import Caller, Callers
from freecell_service.core.calls import decode
from freecell_service.core.calls.errors import Reason, RefusalError, shutting_down, too_large
from freecell_service.core.calls.handlers import Work, never
from freecell_service.core.calls.resources import Resources
from freecell_service.core.calls.stream_calls import Stream
from freecell_service.core.records import Call, CallRecord, verdicts_in
from freecell_service.core.scheduling.admission import (
    LARGE_REQUEST_BYTES,
    MAX_REQUEST_BYTES,
    Admission,
    Places,
)
from freecell_service.core.scheduling.batches import Batches
from freecell_service.core.scheduling.scheduler import Scheduler
from freecell_service.settings import Settings
from freecell_service.solver import Limits, Supervisor

if TYPE_CHECKING:
    from freecell_service.core.metrics import Metrics
    from freecell_service.core.tracing import Tracer
    from freecell_service.solver import Solver

QUICK_REQUEST_BYTES = 2048
"""Enough for an ordinary game, which takes about as long to replay as to hand to a thread and back."""
MOST_SLICES_ON_THE_LOOP = 16
"""Enough for the searches of a hint in the middle of a game."""
MOST_PRIOR_SECONDS = 0.5
"""A batch counts as having had its stream's CPU, up to so many seconds, so that it still gets turns."""
REQUEST_BYTES_ANSWERED_A_SECOND = 32 * 1024
MOST_SECONDS_TO_WRITE = 2

_AWAITED_BY_A_DRAIN = ("arriving requests", "replays", "searches", "long searches")
_DRAIN_POLL_SECONDS = 0.01

_Answer: TypeAlias = tuple[Sequence[Any], bytes]
"""The verdicts in a response, and its bytes. The message itself can be ten times as large."""


class Core:
    """Build and use it on one event loop. Whatever goes wrong with a call raises `RefusalError`."""

    def __init__(self, settings: Settings, tracer: "Tracer | None" = None) -> None:
        """Raises `SettingError`."""
        self.is_warm = False
        """Set it once the solver is loaded. Until then, calls are refused."""
        self._callers = Callers(settings.api_keys_file)
        self._tracer = tracer
        self._closed_pools: set[Work] = set()
        self._resources = Resources(settings)
        self._admission = Admission(settings, lambda: len(self._callers.names))
        self._solving = Scheduler(settings.solver_threads, settings.search_memory)
        # Other work holds the GIL, so a second job at once would only starve the loop.
        self._interpreting = Scheduler(1)
        self._metrics: Metrics | None = None

    def start_metrics(self) -> "Metrics":
        """Only a core that is asked keeps any, so that a command need not load Prometheus's library."""
        from freecell_service.core.metrics import Metrics

        self._metrics = Metrics(self._solving, self._resources.memory)
        self._metrics.expect_callers(self._callers.names)
        return self._metrics

    async def invoke(self, call: Call) -> bytes:
        with CallRecord(call, self._metrics, self._tracer) as record:
            await self._receive(call, record)
            is_search, request = call.method.work is Work.SEARCH, _quick_request(call)
            if request is not None and not is_search:
                return call.dump(call.method.handler(request, self._resources))
            if request is not None and (response := self._try_on_loop(call, request, record)) is not None:
                verdicts, body = _dumped(call, response)
            else:
                with self._admission.places(record.caller.name) as places:
                    if len(call.body) > LARGE_REQUEST_BYTES:
                        places.take("large requests")
                    verdicts, body = await (self._search if is_search else self._replay)(call, record, places)
            record.add_verdicts(verdicts)
            return body

    async def stream(self, call: Call) -> AsyncGenerator[bytes, None]:
        """Closing the generator stops the work."""
        with CallRecord(call, self._metrics, self._tracer) as record:
            await self._receive(call, record)
            with self._admission.places(record.caller.name) as places:
                places.take("large streams" if len(call.body) > LARGE_REQUEST_BYTES else "streams")
                if (request := _quick_request(call)) is None:
                    stream = await self._run(lambda _: self._handle(call), Work.RULES, record)
                else:
                    stream = call.method.handler(request, self._resources)
                async with aclosing(self._chunks(stream, call, record)) as chunks:
                    async for verdicts, data in chunks:
                        record.add_verdicts(verdicts)
                        yield data

    def reload_keys(self) -> None:
        """Ends the calls of keys that are gone. Raises `SettingError`, and then changes nothing."""
        self._callers.reload()
        self._end_unwanted()
        if self._metrics:
            self._metrics.expect_callers(self._callers.names)

    async def drain(self) -> None:
        """Ends the streams, since callers can resume them, and waits until no unary call is in progress."""
        self._end_unwanted(Work.SWEEP, Work.DEALING)
        while any(self._admission.held[what] for what in _AWAITED_BY_A_DRAIN):  # noqa: ASYNC110
            await asyncio.sleep(_DRAIN_POLL_SECONDS)

    def close(self) -> None:
        self._end_unwanted(*Work)
        self._solving.close()
        self._interpreting.close()

    def _end_unwanted(self, *closed_pools: Work) -> None:
        self._closed_pools.update(closed_pools)
        self._solving.check_again()
        self._interpreting.check_again()

    def _check_wanted(self, pool: Work, caller: Caller) -> None:
        self._callers.check_still_known(caller)
        if pool in self._closed_pools:
            raise shutting_down()

    async def _receive(self, call: Call, record: CallRecord) -> None:
        record.caller = caller = self._callers.identify(call.header)
        if not self.is_warm:
            raise RefusalError(Reason.NOT_SERVING, "the server is starting up; retry, or try another replica")
        caller.count_call()
        with self._admission.places(caller.name) as places:
            places.take("arriving requests", must=True)
            call.body = await call.read(places.hold_upload)
        self._callers.check_still_known(caller)
        if len(call.body) > MAX_REQUEST_BYTES:
            raise too_large(MAX_REQUEST_BYTES)

    def _handle(self, call: Call) -> Any:
        return call.method.handler(call.parse(call.body), self._resources)

    async def _run(
        self, work: Callable[[Supervisor], Any], pool: Work, record: CallRecord, **options: Any
    ) -> Any:
        is_search = pool in (Work.SEARCH, Work.SWEEP)
        return await (self._solving if is_search else self._interpreting).run(
            work,
            pool,
            record.caller.name,
            check=partial(self._check_wanted, pool, record.caller),
            prior_seconds=min(record.cpu_seconds, MOST_PRIOR_SECONDS),
            on_done=partial(record.add_work, is_search=is_search),
            **options,
        )

    async def _replay(self, call: Call, record: CallRecord, places: Places) -> _Answer:
        places.take("replays")
        answer: _Answer = await self._run(lambda _: _dumped(call, self._handle(call)), Work.RULES, record)
        return answer

    async def _search(self, call: Call, record: CallRecord, places: Places) -> _Answer:
        places.take("searches")

        def search(supervisor: Supervisor) -> _Answer:
            solve = partial(self._solve, call, call.parse(call.body), supervisor)
            return _dumped(call, self._resources.with_solver(solve))

        answer: _Answer | None = await self._run(
            search,
            Work.SEARCH,
            record,
            times=_times_to_answer(call),
            on_long=partial(places.swap, "searches", "long searches"),
        )
        return answer or _dumped(call, call.method.undecided())

    def _try_on_loop(self, call: Call, request: Message, record: CallRecord) -> Message | None:
        """Most searches take less time than handing them to a thread would."""
        began = time.thread_time()
        response = self._solve(call, request, supervisor := _LoopSupervisor(), self._resources.loops_solver)
        record.add_work(0.0, time.thread_time() - began, is_search=True)
        return None if supervisor.was_too_short else response

    def _solve(self, call: Call, request: Message, supervisor: Supervisor, solver: "Solver") -> Message:
        budget = decode.budget(getattr(request, "budget", None), self._resources.settings)
        response: Message = call.method.handler(request, solver, Limits(*budget, supervisor))
        return response

    def _chunks(self, stream: Stream, call: Call, record: CallRecord) -> AsyncGenerator[_Answer, None]:
        def answer(batch: Sequence[int], supervisor: Supervisor) -> tuple[int, _Answer]:
            deals, response = stream.answer(batch, supervisor)
            return deals, _dumped(call, response)

        async def run(batch: Sequence[int]) -> Any:
            with self._admission.places(record.caller.name) as places:
                places.take("batches of sweeps", is_sweep, must=True)  # Once it has started, a sweep waits.
                return await self._run(partial(answer, batch), call.method.work, record)

        if is_sweep := call.method.work is Work.SWEEP:
            self._admission.check("batches of sweeps", record.caller.name)
        at_once = self._resources.settings.solver_threads if is_sweep else 1
        return Batches(stream.numbers, run, stream.largest_batch).in_order(at_once)


class _LoopSupervisor(Supervisor):
    """Lets a call take a few brief slices, which together are short enough for the event loop."""

    was_too_short = False
    _slices = 0

    def check_in(self) -> bool:
        self.was_too_short = True
        return True

    def check_in_briefly(self) -> bool:
        self._slices += 1
        return self._slices > MOST_SLICES_ON_THE_LOOP and self.check_in()


def _quick_request(call: Call) -> Message | None:
    """The request, if it is one for the event loop."""
    if len(call.body) > QUICK_REQUEST_BYTES or call.method.is_quick is never:
        return None
    request = call.parse(call.body)
    return request if call.method.is_quick(request) else None


def _times_to_answer(call: Call) -> tuple[float, float] | None:
    """In how many seconds a search must stop, and by when it must have given what it has proved.

    The rest is kept for the network. A long request can have a long answer, which takes a while to write.
    """
    if (left := call.seconds_left()) is None:
        return None
    network = min(0.2 * left, 0.1 + 0.04 * left)  # gRPC rounds a deadline up a little
    writing = min(len(call.body) / REQUEST_BYTES_ANSWERED_A_SECOND, MOST_SECONDS_TO_WRITE)
    return left - min(1.5 * network + writing, 0.3 * left), left - network


def _dumped(call: Call, response: Message) -> _Answer:
    return verdicts_in(response), call.dump(response)
