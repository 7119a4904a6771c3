"""The HTTP port: uvicorn's connections on the server's own loop, with limits for slow and greedy clients."""

import asyncio
import logging
import math
import re
from collections.abc import Callable

from uvicorn import Config
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

from freecell_service.core import Core
from freecell_service.settings import Address, Settings
from freecell_service.transports.http.app import http_app
from freecell_service.transports.listener import cannot_listen
from freecell_service.transports.tls import ssl_context

PATIENCE_SECONDS = 20
"""How long a client may take to send a request, or to make room for more of an answer."""
MAX_HEAD_BYTES = 64 * 1024
MAX_CONNECTIONS = 4096
_BACKLOG = 2048
_UPGRADE = re.compile(rb"\r\nupgrade:", re.IGNORECASE)


class HttpPort:
    def __init__(self, core: Core, settings: Settings, is_ready: Callable[[], bool]) -> None:
        self._tls = ssl_context(settings)
        self._state = ServerState()
        self._config = Config(
            http_app(core, is_ready, settings.cors_origin),
            interface="asgi3",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            limit_connection_max_age=math.ceil(settings.max_connection_age or 0) or None,
        )
        logging.getLogger("uvicorn.error").setLevel(logging.ERROR)  # It warns of every caller's mistake.

    async def listen(self, address: Address) -> Address:
        """Returns the address with the port that it really got. Raises `SettingError`."""
        try:
            self._listener = await asyncio.get_running_loop().create_server(
                lambda: _Connection(self._config, self._state, {}),
                *address,
                backlog=_BACKLOG,
                ssl=self._tls,
                ssl_handshake_timeout=PATIENCE_SECONDS if self._tls else None,
            )
        except (OSError, UnicodeError) as error:
            raise cannot_listen(address, error) from error
        return address._replace(port=self._listener.sockets[0].getsockname()[1])

    async def stop(self, grace: float | None) -> None:
        """Closes the port, and each connection once its call has ended or the grace is over."""
        self._listener.close()
        for connection in list(self._state.connections):
            connection.shutdown()
        if self._state.tasks and grace:
            await asyncio.wait(self._state.tasks, timeout=grace)
        for connection in list(self._state.connections):
            connection.transport.close()


class _Connection(HttpToolsProtocol):
    """uvicorn itself waits for a client for ever, and keeps any amount of headers and of queued requests."""

    _timer: asyncio.TimerHandle | None = None
    _header_bytes = 0  # since the last that were a body's, which makes trailers count too
    _is_in_request = _was_pipelined = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()
        if len(self.connections) > MAX_CONNECTIONS:
            transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        if self._timer:
            self._timer.cancel()

    def data_received(self, data: bytes) -> None:
        self._header_bytes += len(data)
        if not self._was_pipelined:
            super().data_received(data if self._is_in_request else _without_upgrade(data))
        if self._header_bytes > MAX_HEAD_BYTES:
            self.send_400_response(f"The request's headers are over the limit of {MAX_HEAD_BYTES:,} bytes.")

    def send_400_response(self, msg: str) -> None:
        if not self._was_pipelined:
            super().send_400_response(msg)
        elif self._header_bytes > MAX_HEAD_BYTES:
            self.transport.abort()

    def on_message_begin(self) -> None:
        """A call with a request queued behind it would not hear its caller leave, so it is the last."""
        if self.cycle and not self.cycle.response_complete:
            self.cycle.keep_alive, self._was_pipelined = False, True
            raise ConnectionError  # stops the parser
        self._is_in_request = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._header_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._is_in_request = False
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._start_timer()
        super().on_response_complete()

    def pause_writing(self) -> None:
        self._start_timer()
        super().pause_writing()

    def _start_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(PATIENCE_SECONDS, self._lose_patience)

    def _lose_patience(self) -> None:
        cycle = self.cycle
        if not cycle or cycle.more_body or cycle.response_complete or self.flow.write_paused:
            self.transport.abort()


def _without_upgrade(start: bytes) -> bytes:
    """Java's client offers HTTP/2 with every request, and the parser then skips the body."""
    head, gap, body = start.partition(b"\r\n\r\n")
    return _UPGRADE.sub(b"\r\ndeclined-upgrade:", head) + gap + body
