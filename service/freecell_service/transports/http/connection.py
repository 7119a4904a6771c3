"""One HTTP connection. uvicorn parses it and runs its requests; this adds what a public port needs."""

import asyncio
import socket
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

PATIENCE_SECONDS = 20
"""How long a client may take to send a request, or go without reading any of an answer."""
MAX_HEAD_BYTES = 64 * 1024
MAX_BODY_PIECES = 8192
"""Each chunk of a body costs a call of Python, however small it is."""
MAX_PIPELINED = 16

_RESET_POLL_SECONDS = 0.05
_LONG_HEAD = f"The request's headers are over the limit of {MAX_HEAD_BYTES:,} bytes."


class _LimitError(Exception):
    """Stops the parser, from one of its callbacks."""


class Connection(HttpToolsProtocol):
    _running: RequestResponseCycle | None = None  # uvicorn's `cycle` is the last in the pipeline instead
    _request_began: float | None = None  # None once the request has all arrived
    _head_bytes = _body_pieces = _unsent = 0
    _last_read = 0.0
    _has_last_request = False

    @property
    def is_idle(self) -> bool:
        return self._running is None or self._running.response_complete

    def cut_off_if_stalled(self, now: float) -> None:
        """The port calls this about once a second."""
        unsent = self.transport.get_write_buffer_size()
        if not unsent or unsent != self._unsent:
            self._unsent, self._last_read = unsent, now
        if self._request_began and self._running and not (self.is_idle or self._running.more_body):
            self._request_began = now  # A pipelined request waits for us.
        if now - min(self._last_read, self._request_began or now) > PATIENCE_SECONDS:
            self.transport.abort()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._request_began = self._last_read = self.loop.time()

    def connection_lost(self, exc: Exception | None) -> None:
        self.cycle = self._running or self.cycle  # the one that uvicorn tells
        self.pipeline.clear()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._has_last_request:
            return
        self._unset_keepalive_if_required()
        self._request_began = self._request_began or self.loop.time()
        self._head_bytes += len(data)
        try:
            self._parse(data)
        except httptools.HttpParserError as error:
            cause = error.__context__ if isinstance(error.__context__, _LimitError) else None
            if not self._has_last_request:
                self.send_400_response(str(cause or "This is not a valid HTTP/1.1 request."))
        else:
            if self._head_bytes > MAX_HEAD_BYTES:  # a head or trailers that never end
                self.send_400_response(_LONG_HEAD)

    def _parse(self, data: bytes) -> None:
        """The parser stops at an offer to upgrade, as Java's client makes. It gets the head again without."""
        while True:
            try:
                return self.parser.feed_data(data)
            except httptools.HttpParserUpgrade as stop:
                if not (method := self.parser.get_method()) or method == b"CONNECT":
                    raise httptools.HttpParserError from None
                lines = [b"%s %s HTTP/%s" % (method, self.url, self.parser.get_http_version().encode())]
                lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
                data = b"\r\n".join([*lines, b"", data[stop.args[0] :]])
                self.parser = httptools.HttpRequestParser(self)

    def _should_upgrade(self) -> bool:
        """Makes uvicorn leave such a head alone."""
        return True

    def on_message_begin(self) -> None:
        if len(self.pipeline) >= MAX_PIPELINED:
            self._take_no_more()
            raise _LimitError
        self._request_began = self._request_began or self.loop.time()
        self._body_pieces = 0
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if self._head_bytes > MAX_HEAD_BYTES < len(self.url) + sum(map(len, map(b": ".join, self.headers))):
            raise _LimitError(_LONG_HEAD)
        self._head_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        self._body_pieces += 1
        if self._body_pieces > MAX_BODY_PIECES:
            raise _LimitError(f"The request's body is over the limit of {MAX_BODY_PIECES:,} chunks.")
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._request_began = None
        super().on_message_complete()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._running = cycle
        super()._start_asgi_task(cycle, app)

    def _take_no_more(self) -> None:
        """The connection closes once the requests so far have their answers."""
        self._has_last_request, self._request_began, self.cycle.keep_alive = True, None, False

    def eof_received(self) -> bool:  # type: ignore[override]
        """A client that has left looks like one that only stopped sending, but it resets when sent a byte."""
        if not self._running or self.is_idle or self.cycle.more_body or self.scheme == "https":
            return False
        self._take_no_more()
        if not self._running.response_started and self._running.transport is self.transport:
            self._running.transport = _HeadStart(self.transport)
        self._abort_once_reset()
        return True

    def _abort_once_reset(self) -> None:
        if self.transport.is_closing():
            return
        if self.transport.get_extra_info("socket").getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            self.transport.abort()
        else:
            self.loop.call_later(_RESET_POLL_SECONDS, self._abort_once_reset)


class _HeadStart(asyncio.Transport):
    """Sends the first byte of "HTTP/1.1", with which every answer starts, before the answer is known."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self._sent_early = transport, 1
        transport.write(b"H")

    def write(self, data: Any) -> None:
        self._transport.write(data[self._sent_early :])
        self._sent_early = 0

    def close(self) -> None:
        self._transport.close()

    def is_closing(self) -> bool:
        return self._transport.is_closing()
