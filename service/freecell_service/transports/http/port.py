"""The HTTP port: it accepts as many connections as the process has files for, on the server's own loop."""

import asyncio
import logging
import math
import socket
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import cast

from uvicorn import Config
from uvicorn.server import ServerState

from freecell_service.core import Core
from freecell_service.settings import Address, Settings
from freecell_service.transports.http import connection
from freecell_service.transports.http.app import http_app
from freecell_service.transports.http.connection import Connection
from freecell_service.transports.sockets import bind, connection_caps
from freecell_service.transports.tls import Certificates

_CHECKS_IN_PATIENCE = 20
_ACCEPT_PAUSE_SECONDS = 0.1
_UNSENT_BYTES = 32 * 1024
"""Left to itself the kernel takes megabytes, which hides a slow reader's progress and wastes work."""


class HttpPort:
    def __init__(
        self, core: Core, settings: Settings, certificates: Certificates, is_ready: Callable[[], bool]
    ) -> None:
        self._certificates = certificates
        self._state = ServerState()
        self._config = Config(
            http_app(core, is_ready, settings.cors_origin),
            interface="asgi3",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_keep_alive=math.ceil(settings.http_keep_alive),
            limit_connection_max_age=math.ceil(settings.max_connection_age or 0) or None,
        )
        self._cap = connection_caps(settings).http
        self._accepted: dict[socket.socket, Connection] = {}  # oldest first
        self._tasks: set[asyncio.Task[None]] = set()
        logging.getLogger("uvicorn.error").setLevel(logging.ERROR)  # It warns of every caller's mistake.

    async def listen(self, address: Address) -> Address:
        """Returns the address with the port that it really got. Raises `SettingError`."""
        listeners = bind(address)
        for listener in listeners:
            listener.setblocking(False)
            self._start(self._accept(listener))
        self._start(self._watch())
        return address._replace(port=listeners[0].getsockname()[1])

    async def stop(self, grace: float | None) -> None:
        """Closes the port, and each connection once its call has ended or the grace is over."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for each in list(self._state.connections):
            each.shutdown()
        if self._state.tasks and grace:
            await asyncio.wait(self._state.tasks, timeout=grace)
        for each in list(self._state.connections):
            each.transport.close()

    def _start(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _accept(self, listener: socket.socket) -> None:
        """asyncio's own server would accept a whole backlog at once, whatever files are left."""
        with listener:
            while True:
                try:
                    client, _ = await asyncio.get_running_loop().sock_accept(listener)
                except OSError:
                    await asyncio.sleep(_ACCEPT_PAUSE_SECONDS)
                    continue
                if len(self._accepted) < self._cap or self._make_room():
                    self._accepted[client] = Connection(self._config, self._state, {})
                    self._start(self._connect(client, self._accepted[client]))
                else:
                    client.close()
                await asyncio.sleep(0)

    def _make_room(self) -> bool:
        """Ends the oldest connection that has no call in progress, if there is one."""
        self._forget_closed()
        if len(self._accepted) < self._cap:
            return True
        idle = next((client for client, protocol in self._accepted.items() if protocol.is_idle), None)
        if idle:
            del self._accepted[idle]
            with suppress(OSError):
                idle.shutdown(socket.SHUT_RDWR)
        return idle is not None

    def _forget_closed(self) -> None:
        self._accepted = {client: each for client, each in self._accepted.items() if client.fileno() >= 0}

    async def _connect(self, client: socket.socket, protocol: Connection) -> None:
        with suppress(OSError):  # The client has left, or failed its TLS handshake.
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            if hasattr(socket, "TCP_NOTSENT_LOWAT"):
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _UNSENT_BYTES)
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: protocol,
                client,
                ssl=(tls := self._certificates.for_http),
                ssl_handshake_timeout=connection.PATIENCE_SECONDS if tls else None,
            )
            return
        client.close()

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(connection.PATIENCE_SECONDS / _CHECKS_IN_PATIENCE)
            self._forget_closed()
            now = asyncio.get_running_loop().time()
            for each in list(self._state.connections):
                cast(Connection, each).cut_off_if_stalled(now)
