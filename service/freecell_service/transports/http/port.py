"""The HTTP port: it accepts as many connections as the process has files for, and ends those that stall."""

import asyncio
import logging
import math
import socket
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from aiohttp import web
from aiohttp.http import HttpProcessingError

from freecell_service.core import LARGE_REQUEST_BYTES, Core, RefusalError
from freecell_service.settings import Address, Settings
from freecell_service.transports.http.app import App
from freecell_service.transports.http.connection import WRITE_BYTES, Connection
from freecell_service.transports.sockets import bind, connection_caps
from freecell_service.transports.tls import Certificates

log = logging.getLogger(__name__)
_CLIENTS_FAULTS = (HttpProcessingError, ConnectionError)  # which aiohttp would log as the server's errors
log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], _CLIENTS_FAULTS)))

LEAST_PATIENCE_SECONDS = 60
"""How long a client may take to send a request or to read more of an answer, unless keep-alive is longer."""
MAX_HEADER_BYTES = 64 * 1024
_ACCEPT_PAUSE_SECONDS = 0.1


class HttpPort:
    def __init__(
        self, core: Core, settings: Settings, certificates: Certificates, is_ready: Callable[[], bool]
    ) -> None:
        self._certificates, self._app = certificates, App(core, is_ready, settings.cors_origin)
        self._cap = connection_caps(settings).http
        self._patience = max(LEAST_PATIENCE_SECONDS, settings.http_keep_alive)
        self._max_age = settings.max_connection_age or math.inf
        self._is_stopping = False
        self._accepting: list[asyncio.Task[None]] = []
        self._connections: set[Connection] = set()
        self._new_protocol = web.Server(
            self._handle,
            handler_cancellation=True,
            auto_decompress=False,  # It would expand a body before its key is checked.
            lingering_time=0,  # It would parse any number of a refused body's chunks.
            keepalive_timeout=settings.http_keep_alive,
            max_field_size=MAX_HEADER_BYTES,
            read_bufsize=LARGE_REQUEST_BYTES,
            logger=log,
            access_log=None,
        )

    async def listen(self, address: Address) -> Address:
        """Returns the address with the port that it really got. Raises `SettingError`."""
        listeners = bind(address)
        self._accepting = [asyncio.create_task(self._accept(listener)) for listener in listeners]
        return address._replace(port=listeners[0].getsockname()[1])

    async def stop(self, grace: float | None) -> None:
        """Closes the port, and each connection once its call has ended or the grace is over."""
        self._is_stopping = True
        for task in self._accepting:
            task.cancel()
        for connection in self._connections:
            if connection.transport and not connection.has_call:
                connection.transport.close()
        if tasks := [connection.task for connection in self._connections]:
            for task in (await asyncio.wait(tasks, timeout=grace or 0))[1]:
                task.cancel()
        await asyncio.gather(*self._accepting, *tasks, return_exceptions=True)

    async def _accept(self, listener: socket.socket) -> None:
        """asyncio's own server would accept a whole backlog at once, whatever files are left."""
        with listener:
            listener.setblocking(False)
            while True:
                try:
                    client, _ = await asyncio.get_running_loop().sock_accept(listener)
                except OSError:
                    await asyncio.sleep(_ACCEPT_PAUSE_SECONDS)
                    continue
                if len(self._connections) < self._cap or self._make_room():
                    self._connections.add(connection := Connection(self._new_protocol()))
                    connection.task = asyncio.create_task(self._keep(client, connection))
                else:
                    client.close()
                await asyncio.sleep(0)

    def _make_room(self) -> bool:
        """Ends the connection that has waited longest for its client, and one without a call if it can."""
        connection = min(self._connections, key=lambda each: (each.has_call, each.waiting_since))
        return connection.waiting_since < math.inf and connection.task.cancel()

    async def _keep(self, client: socket.socket, connection: Connection) -> None:
        try:
            if hasattr(socket, "TCP_NOTSENT_LOWAT"):
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, WRITE_BYTES)
            tls = self._certificates.for_http
            await asyncio.get_running_loop().connect_accepted_socket(lambda: connection, client, ssl=tls)
            while (waited := max(monotonic() - connection.waiting_since, 0)) < self._patience:  # noqa: ASYNC110
                await asyncio.sleep(self._patience - waited)
        except OSError:
            pass  # The client has left, or failed its TLS handshake.
        finally:
            self._connections.discard(connection)
            if connection.transport:
                connection.transport.abort()

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        connection = Connection.of(request)
        connection.wait_for_client()
        is_last = monotonic() - connection.opened > self._max_age
        response = await self._app.answer(request, {"connection": "close"} if is_last else {})
        connection.end_request()
        if not request.content.is_eof():
            # Most clients send their whole body before they look for an answer, even a refusal.
            await response.prepare(request)
            await response.write_eof()
            with suppress(RefusalError):
                async for _ in connection.body(request):
                    pass
        if is_last or self._is_stopping:
            response.force_close()
        return response
