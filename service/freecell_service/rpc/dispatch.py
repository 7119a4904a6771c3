"""What every call goes through: admission, parsing, and the status, metrics and log line at its end."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from typing import Any, NamedTuple, TypeAlias, TypeVar

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from freecell.v1 import service_pb2
from freecell_service.rpc.errors import Reason, RefusalError, shutting_down
from freecell_service.rpc.metrics import Metrics

T = TypeVar("T")

log = logging.getLogger(__name__)

SERVICE = service_pb2.DESCRIPTOR.services_by_name["FreeCellService"]

Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"
_Unary: TypeAlias = Callable[[Message, Context], Awaitable[Message]]
_Stream: TypeAlias = Callable[[Message, Context], AsyncGenerator[Message, None]]


class _Ending(NamedTuple):
    code: str
    reason: str = ""
    details: str = ""


_OK = _Ending("OK")


class Dispatcher:
    """Refuses calls until it is opened, and again once it is closed."""

    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics
        self._refusal: Callable[[], RefusalError] | None = _starting_up
        self._unary_calls = 0
        self.idle = asyncio.Event()
        """Set while no unary call is in progress."""
        self.idle.set()

    def is_open(self) -> bool:
        return self._refusal is None

    def open(self) -> None:
        self._refusal = None

    def close(self) -> None:
        """Streams end at their next chunk, since callers can resume them. Unary calls go on."""
        self._refusal = shutting_down

    def handlers(self, *servicers: object) -> grpc.GenericRpcHandler:
        """Routes each RPC of the contract to the servicer that has a method of its name."""
        handlers = {}
        for method in SERVICE.methods:
            [handler] = [getattr(each, method.name) for each in servicers if hasattr(each, method.name)]
            wrap = self._stream if method.server_streaming else self._unary
            handlers[method.name] = wrap(method, handler)
        return grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)

    def _unary(self, method: MethodDescriptor, handler: _Unary) -> "grpc.RpcMethodHandler[bytes, bytes]":
        async def respond(request: Message, context: Context) -> bytes:
            self._unary_calls += 1
            self.idle.clear()
            try:
                return (await handler(request, context)).SerializeToString()
            finally:
                self._unary_calls -= 1
                if not self._unary_calls:
                    self.idle.set()

        return grpc.unary_unary_rpc_method_handler(self._guarded(method, respond))

    def _stream(self, method: MethodDescriptor, handler: _Stream) -> "grpc.RpcMethodHandler[bytes, bytes]":
        async def respond(request: Message, context: Context) -> None:
            async with aclosing(handler(request, context)) as chunks:
                async for chunk in chunks:
                    self._check_open()
                    await _unless_gone(context.write(chunk.SerializeToString()))

        return grpc.unary_stream_rpc_method_handler(self._guarded(method, respond))

    def _guarded(
        self, method: MethodDescriptor, respond: Callable[[Message, Context], Awaitable[T]]
    ) -> Callable[[bytes, Context], Awaitable[T]]:
        name, request_type = method.name, GetMessageClass(method.input_type)

        async def handle(data: bytes, context: Context) -> T:
            started = time.perf_counter()
            try:
                self._check_open()
                response = await respond(_parse(request_type, data), context)
            except asyncio.CancelledError:
                self._record(name, context, started, _Ending("CANCELLED"))
                raise
            except Exception as error:
                refusal = error if isinstance(error, RefusalError) else _report_bug(name)
                self._record(
                    name, context, started, _Ending(refusal.code.name, refusal.reason.name, str(refusal))
                )
                return await _unless_gone(context.abort(refusal.code, str(refusal), refusal.trailers()))
            self._record(name, context, started, _OK)
            return response

        return handle

    def _check_open(self) -> None:
        if self._refusal:
            raise self._refusal()

    def _record(self, method: str, context: Context, started: float, ending: _Ending) -> None:
        seconds = time.perf_counter() - started
        self._metrics.count_call(method, ending.code, ending.reason, seconds)
        if log.isEnabledFor(logging.DEBUG):
            fields = {"method": method, "peer": context.peer(), "seconds": round(seconds, 6)}
            log.debug("call", extra=fields | {name: text for name, text in ending._asdict().items() if text})


def _parse(request_type: type[Message], data: bytes) -> Message:
    """Left to gRPC, bytes that do not parse would give `UNKNOWN` and a traceback in the log."""
    try:
        return request_type.FromString(data)
    except DecodeError:
        message = f"the bytes sent are not a {request_type.DESCRIPTOR.full_name}"
        raise RefusalError(Reason.INVALID_REQUEST, message) from None


async def _unless_gone(sending: Awaitable[T]) -> T:
    """Sending to a caller who has just left can fail before gRPC reports the cancellation."""
    try:
        return await sending
    except grpc.aio.InternalError:
        raise asyncio.CancelledError from None


def _starting_up() -> RefusalError:
    return RefusalError(Reason.NOT_SERVING, "the server is starting up; retry, or try another replica")


def _report_bug(method: str) -> RefusalError:
    log.exception("call failed", extra={"method": method})
    return RefusalError(Reason.INTERNAL, "the server failed; the details are in its log")
