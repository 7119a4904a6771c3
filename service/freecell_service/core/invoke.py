"""The way of every call: admission, then its handler, on a thread unless it is trivial."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Sequence
from contextlib import AbstractContextManager, aclosing
from functools import partial
from typing import Any, TypeAlias

from google.protobuf.message import Message

from freecell_service.core.calls import decode
from freecell_service.core.calls.errors import Reason, RefusalError
from freecell_service.core.calls.handlers import Work
from freecell_service.core.calls.resources import Resources
from freecell_service.core.calls.stream_calls import Stream
from freecell_service.core.keys import Keys
from freecell_service.core.metrics import Metrics
from freecell_service.core.records import Call, CallRecord
from freecell_service.core.scheduling.admission import LARGE_REQUEST_BYTES, Admission
from freecell_service.core.scheduling.batches import Batches
from freecell_service.core.scheduling.scheduler import Scheduler
from freecell_service.core.tracing import Tracer
from freecell_service.settings import Settings
from freecell_service.solver import Limits, Supervisor

TRIVIAL_REQUEST_BYTES = 2048
"""Enough for an ordinary game, which takes about as long to replay as to hand to a thread and back."""

_Chunk: TypeAlias = tuple[Message, bytes]


class Core:
    """Build and use it on one event loop. Whatever goes wrong with a call raises `RefusalError`."""

    def __init__(self, settings: Settings, tracer: Tracer | None = None) -> None:
        """Raises `SettingError`."""
        self.is_warm = False
        """Set it once the solver is loaded. Until then, calls are refused."""
        self._keys = settings.api_keys_file and Keys(settings.api_keys_file)
        self._tracer = tracer
        self._resources = Resources(settings)
        self._admission = Admission()
        self._turnstiles = {Work.DEALING: asyncio.Lock(), Work.SWEEP: asyncio.Lock()}
        self._scheduler = Scheduler(settings.solver_threads, settings.max_queue)
        self.metrics = Metrics(self._scheduler.lanes, self._resources.memory)

    async def invoke(self, call: Call) -> bytes:
        with CallRecord(call, self.metrics, self._tracer) as record:
            self._check_caller(call)
            if call.method.work is Work.RULES and (request := _quick_request(call)) is not None:
                return call.dump(call.method.handler(request, self._resources))
            with self._admission.place(call.method.work, len(call.body)):
                answering = self._search if call.method.work is Work.SEARCH else self._offload
                response = await answering(call, record)
            record.add_answer(response)
            return call.dump(response)

    async def stream(self, call: Call) -> AsyncGenerator[bytes, None]:
        """Closing the generator stops the work."""
        with CallRecord(call, self.metrics, self._tracer) as record:
            self._check_caller(call)
            with self._admission.place(call.method.work, len(call.body)):
                stream = (
                    await self._offload(call, record) if _quick_request(call) is None else self._handle(call)
                )
                async with aclosing(self._chunks(stream, call, record)) as chunks:
                    async for response, data in chunks:
                        record.add_answer(response)
                        yield data

    def receiving(self) -> AbstractContextManager[None]:
        """A transport holds this while a request arrives, so that a drain waits for it."""
        return self._admission.hold("arrivals")

    def uploading(self, authorization: str | None) -> AbstractContextManager[None]:
        """A transport that gathers a request itself holds this place, once the request has grown large."""
        if self._keys:
            self._keys.check(authorization)
        return self._admission.hold("uploads", is_unary=False)

    async def drain(self) -> None:
        """Ends the streams, since callers can resume them, and waits until no unary call is in progress."""
        self._scheduler.close(Work.SWEEP, Work.DEALING)
        while not self._admission.idle.is_set():  # A request that has arrived goes straight on as a call.
            await self._admission.idle.wait()

    def close(self) -> None:
        self._scheduler.close(*Work)

    def _check_caller(self, call: Call) -> None:
        if self._keys:
            self._keys.check(call.header("authorization"))
        if not self.is_warm:
            raise RefusalError(Reason.NOT_SERVING, "the server is starting up; retry, or try another replica")

    def _handle(self, call: Call) -> Any:
        return call.method.handler(call.parse(call.body), self._resources)

    async def _offload(self, call: Call, record: CallRecord) -> Any:
        return await self._scheduler.run(
            lambda _: self._handle(call), Work.RULES, is_bulk=_is_large(call), on_wait=record.add_wait
        )

    async def _search(self, call: Call, record: CallRecord) -> Any:
        def search(supervisor: Supervisor) -> Any:
            request = call.parse(call.body)
            limits = Limits(
                *decode.budget(getattr(request, "budget", None), self._resources.settings), supervisor
            )
            return self._resources.with_solver(lambda solver: call.method.handler(request, solver, limits))

        if _quick_request(call) is not None:
            response = search(glance := _Glance())
            if not glance.was_too_short:
                return response
        self._scheduler.lanes.check_room(Work.SEARCH)
        response = await self._scheduler.run(
            search,
            Work.SEARCH,
            is_bulk=_is_large(call),
            seconds_left=call.seconds_left,
            on_wait=record.add_wait,
        )
        return call.method.undecided() if response is None else response

    def _chunks(self, stream: Stream, call: Call, record: CallRecord) -> AsyncGenerator[_Chunk, None]:
        def answer(batch: Sequence[int], supervisor: Supervisor) -> tuple[int, _Chunk]:
            deals, response = stream.answer(batch, supervisor)
            return deals, (response, call.dump(response))

        def run(batch: Sequence[int]) -> Awaitable[Any]:
            return self._scheduler.run(partial(answer, batch), pool, is_bulk=True, on_wait=record.add_wait)

        async def deal(batch: Sequence[int]) -> Any:
            """Dealing holds the GIL, so a second thread at it would only starve the loop."""
            async with self._turnstiles[pool]:
                return await run(batch)

        async def sweep(batch: Sequence[int]) -> Any:
            """One batch starts in each round of the loop, or many sweeps would make every round long."""
            async with self._turnstiles[pool]:
                await asyncio.sleep(0)
            return await run(batch)

        pool = call.method.work
        if pool is Work.DEALING:
            return Batches(stream.numbers, deal, stream.largest_batch).in_order(1)
        self._scheduler.lanes.check_room(pool)  # Once it has started, a sweep waits instead.
        return Batches(stream.numbers, sweep, stream.largest_batch).in_order(
            self._resources.settings.solver_threads
        )


class _Glance(Supervisor):
    """Lets a search take its first slice, which is short enough for the event loop, and no other."""

    has_begun = was_too_short = False

    def check_in(self) -> bool:
        self.was_too_short, self.has_begun = self.has_begun, True
        return self.was_too_short


def _quick_request(call: Call) -> Message | None:
    """The request, if it is one for the event loop."""
    if len(call.body) > TRIVIAL_REQUEST_BYTES:
        return None
    request = call.parse(call.body)
    return request if call.method.is_quick(request) else None


def _is_large(call: Call) -> bool:
    return len(call.body) > LARGE_REQUEST_BYTES
