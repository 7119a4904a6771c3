"""Serves one RPC of the core to one HTTP request."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from http import HTTPStatus

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from freecell_service.core import (
    LARGE_REQUEST_BYTES,
    MAX_REQUEST_BYTES,
    Call,
    Core,
    Method,
    Reason,
    RefusalError,
    too_large,
)
from freecell_service.transports.http import compression
from freecell_service.transports.http.protocols import STREAM_PROTOCOLS, UNARY_PROTOCOLS, Plain


class Exchange:
    def __init__(self, core: Core, method: Method, scope: Scope, receive: Receive, send: Send) -> None:
        self._core, self._method, self._send = core, method, send
        self._request = Request(scope, receive)
        self._is_streaming = False

    async def run(self) -> None:
        protocols = STREAM_PROTOCOLS if self._method.is_stream else UNARY_PROTOCOLS
        content_type = self._request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if self._request.method != "POST":
            await self._turn_away(HTTPStatus.METHOD_NOT_ALLOWED, "allow", "POST")
        elif content_type not in protocols:
            await self._turn_away(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "accept-post", ", ".join(protocols))
        else:
            await self._serve(protocols[content_type](self._method, content_type))

    async def _serve(self, protocol: Plain) -> None:
        try:
            await self._answer_in_time(protocol)
        except ClientDisconnect:
            pass
        except RefusalError as refusal:
            if self._is_streaming:
                await self._write(protocol, protocol.end(refusal), is_last=True)
            else:
                await self._reply(*protocol.refuse(refusal))

    async def _answer_in_time(self, protocol: Plain) -> None:
        call = await self._read_call(protocol)
        try:
            async with asyncio.timeout(call.seconds_left) as deadline:
                # Most calls end before the loop's next round, and so need no watching.
                self._watching: asyncio.Handle | asyncio.Task[None]
                self._watching = asyncio.get_running_loop().call_soon(self._watch, deadline)
                try:
                    await (self._stream if self._method.is_stream else self._answer)(call, protocol)
                finally:
                    self._watching.cancel()
        except TimeoutError:
            raise RefusalError(None, "the deadline has passed") from None

    def _watch(self, deadline: asyncio.Timeout) -> None:
        self._watching = asyncio.create_task(self._end_if_gone(deadline))

    async def _end_if_gone(self, deadline: asyncio.Timeout) -> None:
        """After the body, all that can arrive is that the caller has left."""
        await self._request.receive()
        if not deadline.expired():
            deadline.reschedule(0)

    async def _read_call(self, protocol: Plain) -> Call:
        headers, seconds = self._request.headers, None
        if (timeout := headers.get(protocol.timeout_header)) and (
            seconds := protocol.seconds(timeout)
        ) is None:
            raise RefusalError(
                Reason.INVALID_REQUEST, f"the header {protocol.timeout_header} is not a timeout"
            )
        if compression.accepts_gzip(headers.get(protocol.accept_header)):
            protocol.allow_gzip()
        with self._core.activity:
            message = await self._read_message(protocol)
        return Call(
            self._method,
            message,
            protocol.parse,
            protocol.dump,
            seconds,
            headers.get,
            self._peer,
            protocol.system,
        )

    async def _read_message(self, protocol: Plain) -> bytes:
        """Anyone may send a small one. One that is large, or expands to be, needs a key and a place."""
        headers, body = self._request.headers, bytearray()
        is_gzip = compression.is_gzip(headers.get(protocol.encoding_header), protocol.encoding_header)

        async def read_up_to(size: int, on_growth: Callable[[int], None] = lambda _: None) -> bytes | None:
            while len(body) <= size and (piece := await anext(pieces, b"")):
                on_growth(len(piece))
                body.extend(piece)
            if len(body) > size:
                return None
            message, is_compressed = protocol.unwrap(bytes(body), is_gzip)
            message = compression.expand(message, size) if is_compressed else message
            return message if len(message) <= size else None

        async with aclosing(self._request.stream()) as pieces:
            if (message := await read_up_to(LARGE_REQUEST_BYTES)) is None:
                with self._core.uploading(headers.get) as on_growth:
                    on_growth(len(body))
                    message = await read_up_to(MAX_REQUEST_BYTES, on_growth)
        if message is None:
            raise too_large(MAX_REQUEST_BYTES)
        return message

    async def _answer(self, call: Call, protocol: Plain) -> None:
        body = protocol.encode(await self._core.invoke(call) + protocol.end(None), is_last=True)
        await self._reply(HTTPStatus.OK, protocol.headers, body)

    async def _stream(self, call: Call, protocol: Plain) -> None:
        async with aclosing(self._core.stream(call)) as chunks:
            async for chunk in chunks:
                if not self._is_streaming:
                    headers = [(name.encode(), value.encode()) for name, value in protocol.headers.items()]
                    await self._send(
                        {"type": "http.response.start", "status": HTTPStatus.OK, "headers": headers}
                    )
                    self._is_streaming = True
                await self._write(protocol, chunk)
        await self._write(protocol, protocol.end(None), is_last=True)

    async def _turn_away(self, status: HTTPStatus, header: str, accepted: str) -> None:
        advice = "POST the request with the header content-type: application/json, as curl --json does"
        _, headers, body = Plain(self._method, "").refuse(RefusalError(Reason.INVALID_REQUEST, advice))
        await self._reply(status, headers | {header: accepted}, body)

    async def _reply(self, status: int, headers: dict[str, str], body: bytes) -> None:
        await Response(body, status, headers)(self._request.scope, self._request.receive, self._send)

    async def _write(self, protocol: Plain, part: bytes, *, is_last: bool = False) -> None:
        body = protocol.encode(part, is_last=is_last)
        await self._send({"type": "http.response.body", "body": body, "more_body": not is_last})

    def _peer(self) -> str:
        return "{}:{}".format(*self._request.client or ("", ""))
