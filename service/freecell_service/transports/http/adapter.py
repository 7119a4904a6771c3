"""Serves one RPC of the core to one HTTP request."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing

from aiohttp import web

from freecell_service.core import MAX_REQUEST_BYTES, Call, Core, Method, Reason, RefusalError, too_large
from freecell_service.transports.http import compression
from freecell_service.transports.http.connection import WRITE_BYTES, Connection
from freecell_service.transports.http.protocols import STREAM_PROTOCOLS, UNARY_PROTOCOLS, Plain

_ADVICE = "POST the request with the header content-type: application/json, as curl --json does"


class Exchange:
    _stream: web.StreamResponse | None = None

    def __init__(self, core: Core, method: Method, request: web.BaseRequest, headers: dict[str, str]) -> None:
        self._core, self._method, self._request, self._headers = core, method, request, headers
        self._connection = Connection.of(request)

    async def run(self) -> web.StreamResponse:
        request, protocols = self._request, STREAM_PROTOCOLS if self._method.is_stream else UNARY_PROTOCOLS
        content_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if request.method != "POST" or content_type not in protocols:
            self._headers |= {"allow": "POST", "accept-post": ", ".join(protocols)}
            self._protocol = Plain(self._method, content_type, {})
            response = await self._refuse(RefusalError(Reason.INVALID_REQUEST, _ADVICE))
            response.set_status(415 if request.method == "POST" else 405)
            return response
        self._protocol = protocols[content_type](self._method, content_type, request.headers)
        try:
            return await (self._answer_in_parts if self._method.is_stream else self._answer)(self._call())
        except TimeoutError:
            return await self._refuse(RefusalError(None, "the deadline has passed"))
        except RefusalError as refusal:
            return await self._refuse(refusal)

    def _call(self) -> Call:
        protocol, header, seconds = self._protocol, self._request.headers.get, None
        name = protocol.timeout_header
        if (timeout := header(name)) and (seconds := protocol.seconds(timeout)) is None:
            raise RefusalError(Reason.INVALID_REQUEST, f"the header {name} is not a timeout")
        parse, dump = protocol.parse, protocol.dump
        return Call(self._method, self._read, parse, dump, seconds, header, self._peer, protocol.system)

    async def _read(self, on_growth: Callable[[int], None]) -> bytes:
        request, protocol, body = self._request, self._protocol, bytearray()
        is_gzip = compression.is_gzip(request.headers.get(protocol.encoding_header), protocol.encoding_header)
        self._connection.has_call = True
        if request.headers.get("expect", "").lower() == "100-continue" and request.transport:
            request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        async for piece in self._connection.body(request):
            body += piece
            if len(body) > MAX_REQUEST_BYTES:
                raise too_large(MAX_REQUEST_BYTES)
            on_growth(len(body))
        self._connection.wait_for_server()
        message, is_compressed = protocol.unwrap(bytes(body), is_gzip)
        return compression.expand(message, MAX_REQUEST_BYTES) if is_compressed else message

    async def _answer(self, call: Call) -> web.StreamResponse:
        async with asyncio.timeout(call.seconds_left()):
            message = await self._core.invoke(call)
        body = self._protocol.encode(message + self._protocol.end(None), is_last=True)
        return web.Response(body=body, headers=self._headers | self._protocol.headers)

    async def _answer_in_parts(self, call: Call) -> web.StreamResponse:
        async with aclosing(self._core.stream(call)) as chunks:
            while True:
                async with asyncio.timeout(call.seconds_left()):  # Round a write, it could cut a message.
                    chunk = await anext(chunks, None)
                if chunk is None:
                    return await self._write(self._protocol.end(None), is_last=True)
                await self._write(chunk)

    async def _write(self, part: bytes, *, is_last: bool = False) -> web.StreamResponse:
        data = self._protocol.encode(part, is_last=is_last)
        if self._stream is None:
            self._stream = web.StreamResponse(headers=self._headers | self._protocol.headers)
            await self._stream.prepare(self._request)
        for start in range(0, len(data), WRITE_BYTES):
            self._connection.wait_for_client()
            await self._stream.write(data[start : start + WRITE_BYTES])
        self._connection.wait_for_server()
        return self._stream

    async def _refuse(self, refusal: RefusalError) -> web.StreamResponse:
        if self._stream is not None:
            return await self._write(self._protocol.end(refusal), is_last=True)
        response = self._protocol.refuse(refusal)
        response.headers.update(self._headers)
        return response

    def _peer(self) -> str:
        return "{}:{}".format(*self._request.get_extra_info("peername") or (self._request.remote, ""))
