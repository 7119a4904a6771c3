"""One HTTP connection. aiohttp speaks the protocol; this bounds how long and how much a client can hold."""

import asyncio
import math
from collections.abc import AsyncGenerator
from time import monotonic
from typing import cast

from aiohttp import web
from aiohttp.http import HttpProcessingError

from freecell_service.core import Reason, RefusalError

WRITE_BYTES = 32 * 1024
"""What each buffer on the way to a client may hold. More would hide a slow reader's progress."""
MAX_UNREAD_BYTES = 128 * 1024
"""Of headers, trailers and pipelined requests, which aiohttp gathers before any handler sees them."""
MAX_BODY_CHUNKS = 8192
"""Each costs a call of Python, however small it is."""


class Connection(asyncio.Protocol):
    """Stands between a transport and aiohttp's protocol, and passes everything on."""

    transport: asyncio.Transport | None = None
    task: asyncio.Task[None]
    """The connection and this task end together."""

    def __init__(self, http: asyncio.Protocol) -> None:
        self.has_call = False
        """Whether a call whose key was accepted is in progress."""
        self.opened = self.waiting_since = monotonic()
        self._http, self._unread = http, 0

    def wait_for_client(self) -> None:
        self.waiting_since = monotonic()

    def wait_for_server(self) -> None:
        """The time that our own work takes does not count against the client."""
        self.waiting_since = math.inf

    @staticmethod
    def of(request: web.BaseRequest) -> "Connection":
        if request.transport is None:
            raise asyncio.CancelledError  # The client has left.
        return cast(Connection, request.transport.get_protocol())

    async def body(self, request: web.BaseRequest) -> AsyncGenerator[bytes, None]:
        """Yields the rest of a request's body as it arrives. Raises `RefusalError`."""
        for _ in range(MAX_BODY_CHUNKS + 1):
            if request.content.at_eof():
                return
            try:
                piece, _ = await request.content.readchunk()
            except (OSError, HttpProcessingError, web.RequestPayloadError):
                raise RefusalError(Reason.INVALID_REQUEST, "the body is not whole") from None
            self._unread = 0
            yield piece
        raise RefusalError(Reason.TOO_LARGE, f"the body is over the limit of {MAX_BODY_CHUNKS:,} chunks")

    def end_request(self) -> None:
        self.has_call, self.waiting_since, self._unread = False, monotonic(), 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.set_write_buffer_limits(WRITE_BYTES)
        self._http.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        if self.transport and self._unread > MAX_UNREAD_BYTES:
            self.transport.abort()
        else:
            self._unread += len(data)
            self._http.data_received(data)

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._http.connection_lost(exc)
        self.transport = None
        self.task.cancel()
