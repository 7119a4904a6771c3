"""The way of every call: admission, then its handler, on a thread unless it is trivial."""

import math
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from functools import partial
from typing import Any, NamedTuple, cast

from google.protobuf.message import Message

from freecell.v1.search_pb2 import Budget
from freecell_service.core import decode
from freecell_service.core.admission import LARGE_REQUEST_BYTES, Admission
from freecell_service.core.batches import Batches, Chunk
from freecell_service.core.errors import Reason, RefusalError
from freecell_service.core.lanes import Pool
from freecell_service.core.methods import Method
from freecell_service.core.metrics import Metrics
from freecell_service.core.records import Record
from freecell_service.core.resources import Resources
from freecell_service.core.scheduler import Scheduler
from freecell_service.core.stream_calls import Stream
from freecell_service.settings import Settings
from freecell_service.solver import Limits, Supervisor

TRIVIAL_REQUEST_BYTES = 2048
"""Enough for an ordinary game, which takes about as long to replay as to hand to a thread and back."""


class Call(NamedTuple):
    """What a transport knows of a call."""

    method: Method
    body: bytes
    parse: Callable[[bytes], Message]
    """Makes the request of the body, or raises `RefusalError`. It may run on a thread."""
    seconds_left: float | None
    peer: Callable[[], str]


class Core:
    """Build and use it on one event loop. Whatever goes wrong with a call raises `RefusalError`."""

    def __init__(self, settings: Settings) -> None:
        self.is_warm = False
        """Set it once the solver is loaded. Until then, calls are refused."""
        self._resources = Resources(settings)
        self._admission = Admission()
        self._scheduler = Scheduler(settings.solver_threads, settings.max_queue)
        self.metrics = Metrics(self._scheduler, self._resources.memory)

    async def invoke(self, call: Call) -> Message:
        with Record(call.method.name, call.peer, self.metrics):
            self._check_warm()
            if call.method.pool is Pool.RULES and _is_trivial(call):
                return cast(Message, self._handle(call))
            with self._admission.place(call.method.pool, len(call.body)):
                answering = self._search if call.method.pool is Pool.UNARY else self._offload
                response: Message = await answering(call)
            self.metrics.count_verdicts(response)
            return response

    async def stream(self, call: Call) -> AsyncGenerator[Message, None]:
        """Closing the generator stops the work."""
        pool = call.method.pool
        with Record(call.method.name, call.peer, self.metrics), self._admission.place(pool, len(call.body)):
            self._check_warm()
            stream = self._handle(call) if _is_trivial(call) else await self._offload(call)
            async with aclosing(self._chunks(stream, pool)) as chunks:
                async for chunk in chunks:
                    self.metrics.count_verdicts(chunk)
                    yield chunk

    async def drain(self) -> None:
        """Ends the streams, since callers can resume them, and waits until no unary call is in progress."""
        self._scheduler.close(Pool.SWEEP, Pool.DEALING)
        await self._admission.idle.wait()

    def close(self) -> None:
        self._scheduler.close(*Pool)

    def _check_warm(self) -> None:
        if not self.is_warm:
            raise RefusalError(Reason.NOT_SERVING, "the server is starting up; retry, or try another replica")

    def _handle(self, call: Call) -> Any:
        return call.method.handler(call.parse(call.body), self._resources)

    async def _offload(self, call: Call) -> Any:
        return await self._scheduler.run(lambda _: self._handle(call), Pool.RULES, is_bulk=_is_large(call))

    async def _search(self, call: Call) -> Message:
        settings = self._resources.settings

        def search(supervisor: Supervisor) -> Any:
            request = call.parse(call.body)
            budget: Budget | None = getattr(request, "budget", None)
            limits = Limits(*decode.budget(budget, settings), supervisor)
            return self._resources.with_solver(lambda solver: call.method.handler(request, solver, limits))

        self._scheduler.check_room(Pool.UNARY)
        seconds_left = math.inf if call.seconds_left is None else call.seconds_left
        response = await self._scheduler.run(
            search, Pool.UNARY, is_bulk=_is_large(call), seconds_left=seconds_left
        )
        return call.method.undecided() if response is None else response

    def _chunks(self, stream: Stream, pool: Pool) -> AsyncGenerator[Message, None]:
        async def answer(batch: Sequence[int]) -> Chunk:
            chunk = await self._scheduler.run(partial(stream.answer, batch), pool, is_bulk=True)
            assert chunk is not None, "it has no deadline"
            return chunk

        threads = 1  # Dealing holds the GIL.
        if pool is Pool.SWEEP:
            threads = self._resources.settings.solver_threads
            self._scheduler.check_room(pool)  # Once it has started, a sweep waits instead.
        return Batches(stream.numbers, answer, stream.largest_batch).in_order(threads)


def _is_trivial(call: Call) -> bool:
    return call.method.is_light and len(call.body) <= TRIVIAL_REQUEST_BYTES


def _is_large(call: Call) -> bool:
    return len(call.body) > LARGE_REQUEST_BYTES
