"""What every call goes through: admission, parsing, and the status, metrics and log line at its end."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from typing import Any, TypeAlias

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from freecell.v1 import service_pb2
from freecell_service.rpc.errors import Reason, RefusalError, shutting_down
from freecell_service.rpc.metrics import Metrics

log = logging.getLogger(__name__)

SERVICE = service_pb2.DESCRIPTOR.services_by_name["FreeCellService"]

Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"
_Unary: TypeAlias = Callable[[Message, Context], Awaitable[Message]]
_Stream: TypeAlias = Callable[[Message, Context], AsyncGenerator[Message, None]]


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
        name, request_type = method.name, GetMessageClass(method.input_type)

        async def handle(data: bytes, context: Context) -> bytes:
            self._unary_calls += 1
            self.idle.clear()
            try:
                async with self._call(name, context):
                    self._check_open()
                    return (await handler(_parse(request_type, data), context)).SerializeToString()
            finally:
                self._unary_calls -= 1
                if not self._unary_calls:
                    self.idle.set()

        return grpc.unary_unary_rpc_method_handler(handle)

    def _stream(self, method: MethodDescriptor, handler: _Stream) -> "grpc.RpcMethodHandler[bytes, bytes]":
        name, request_type = method.name, GetMessageClass(method.input_type)

        async def handle(data: bytes, context: Context) -> None:
            async with self._call(name, context):
                self._check_open()
                async with aclosing(handler(_parse(request_type, data), context)) as chunks:
                    async for chunk in chunks:
                        self._check_open()
                        await _unless_gone(context.write(chunk.SerializeToString()))

        return grpc.unary_stream_rpc_method_handler(handle)

    def _check_open(self) -> None:
        if self._refusal:
            raise self._refusal()

    @asynccontextmanager
    async def _call(self, method: str, context: Context) -> AsyncIterator[None]:
        started = time.perf_counter()
        try:
            yield
        except asyncio.CancelledError:
            self._record(method, context, started, grpc.StatusCode.CANCELLED)
            raise
        except Exception as error:
            refusal = error if isinstance(error, RefusalError) else _report_bug(method)
            self._record(method, context, started, refusal.code, refusal.reason.name, str(refusal))
            await _unless_gone(context.abort(refusal.code, str(refusal), refusal.trailers()))
        else:
            self._record(method, context, started, grpc.StatusCode.OK)

    def _record(
        self,
        method: str,
        context: Context,
        started: float,
        code: grpc.StatusCode,
        reason: str = "",
        details: str = "",
    ) -> None:
        seconds = time.perf_counter() - started
        self._metrics.count_call(method, code, reason, seconds)
        if log.isEnabledFor(logging.DEBUG):
            fields = {
                "method": method,
                "peer": context.peer(),
                "code": code.name,
                "seconds": round(seconds, 6),
            }
            log.debug("call", extra=fields | {"reason": reason, "details": details} if reason else fields)


def _parse(request_type: type[Message], data: bytes) -> Message:
    """Left to gRPC, bytes that do not parse would give `UNKNOWN` and a traceback in the log."""
    try:
        return request_type.FromString(data)
    except DecodeError:
        message = f"the bytes sent are not a {request_type.DESCRIPTOR.full_name}"
        raise RefusalError(Reason.INVALID_REQUEST, message) from None


async def _unless_gone(sending: Awaitable[None]) -> None:
    """Sending to a caller who has just left can fail before gRPC reports the cancellation."""
    try:
        await sending
    except grpc.aio.InternalError:
        raise asyncio.CancelledError from None


def _starting_up() -> RefusalError:
    return RefusalError(Reason.NOT_SERVING, "the server is starting up; retry, or try another replica")


def _report_bug(method: str) -> RefusalError:
    log.exception("call failed", extra={"method": method})
    return RefusalError(Reason.INTERNAL, "the server failed; the details are in its log")
