"""Serves every RPC of the core over gRPC."""

import asyncio
from collections.abc import Awaitable
from contextlib import aclosing
from functools import partial
from typing import Any, TypeAlias, TypeVar

import grpc

from freecell_service.core import METHODS, SERVICE, Call, Core, Method, RefusalError, not_one_message

T = TypeVar("T")

_Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"


def grpc_handlers(core: Core) -> grpc.GenericRpcHandler:
    handlers = {name: _handler(core, method) for name, method in METHODS.items()}
    return grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)


def _handler(core: Core, method: Method) -> "grpc.RpcMethodHandler[bytes, bytes]":
    """It takes bytes. Left to gRPC, they would be parsed on the loop, and bad ones would give `UNKNOWN`.

    It takes them as a stream of one message, or gRPC would expand them before the key is checked.
    """
    dump = method.response_type.SerializeToString

    async def handle(_: object, context: _Context) -> Any:
        call = Call(
            method,
            partial(_read, context),
            method.parse,
            dump,
            context.time_remaining(),
            partial(_header, context),
            context.peer,
        )
        try:
            if not method.is_stream:
                return await core.invoke(call)
            async with aclosing(core.stream(call)) as chunks:
                async for chunk in chunks:
                    await _unless_gone(context.write(chunk))
            return None
        except RefusalError as refusal:
            status = grpc.StatusCode[refusal.code], str(refusal), _trailers(refusal)
        del call  # gRPC keeps the exception of an abort, and with it this frame, until a collection.
        return await _unless_gone(context.abort(*status))

    return (
        grpc.stream_stream_rpc_method_handler if method.is_stream else grpc.stream_unary_rpc_method_handler
    )(handle)


async def _read(context: _Context, _on_growth: object) -> bytes:
    if not isinstance(body := await context.read(), bytes):
        raise not_one_message()
    return body


def _header(context: _Context, name: str) -> str | None:
    return next((str(value) for key, value in context.invocation_metadata() or () if key == name), None)


def _trailers(refusal: RefusalError) -> tuple[tuple[str, str | bytes], ...]:
    return ("grpc-status-details-bin", refusal.status().SerializeToString()), *refusal.headers().items()


async def _unless_gone(sending: Awaitable[T]) -> T:
    """Sending to a caller who has just left can fail before gRPC reports the cancellation."""
    try:
        return await sending
    except grpc.aio.InternalError:
        raise asyncio.CancelledError from None
