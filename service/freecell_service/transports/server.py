"""A server's life: listening, getting ready, serving and draining."""

import asyncio
import logging
from contextlib import ExitStack, suppress

from grpc_health.v1 import health, health_pb2_grpc
from grpc_health.v1.health_pb2 import HealthCheckResponse
from grpc_reflection.v1alpha import reflection

from freecell_service.core import SERVICE, Core
from freecell_service.core.tracing import tracer_from_environment
from freecell_service.settings import Address, SettingError, Settings
from freecell_service.transports.grpc_adapter import grpc_handlers
from freecell_service.transports.http import HttpPort
from freecell_service.transports.listener import listen
from freecell_service.transports.monitoring import monitoring
from freecell_service.transports.tls import Certificates

log = logging.getLogger(__name__)

LAST_WORDS_SECONDS = 1
"""After the drain, how long the last statuses have to reach their callers before connections are cut."""


class Server:
    """Build and use it on one event loop. Building or starting it may raise `SettingError`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._certificates = Certificates(settings)
        self._grpc, self.address = listen(settings, self._certificates.for_grpc())
        self._health = health.aio.HealthServicer()
        self._tracer = tracer_from_environment(SERVICE.full_name)
        self._core = Core(settings, self._tracer)
        self._is_serving = False
        self._http: HttpPort | None = None
        self.http_address: Address | None = None
        self._resources = ExitStack()
        self.metrics_address = settings.metrics_listen and self._resources.enter_context(
            monitoring(settings.metrics_listen, self._core.start_metrics().registry, lambda: self._is_serving)
        )
        self._grpc.add_generic_rpc_handlers([grpc_handlers(self._core)])
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._grpc)
        names = [SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self._grpc)

    async def start(self) -> None:
        """Answers health checks and reflection, but refuses other calls until `open`."""
        await self._set_health(serving=False)
        if self._settings.http_listen:
            self._http = HttpPort(self._core, self._settings, self._certificates, lambda: self._is_serving)
            self.http_address = await self._http.listen(self._settings.http_listen)
        await self._grpc.start()

    async def open(self) -> None:
        self._core.is_warm = True
        await self._set_health(serving=True)

    def reload(self) -> None:
        """Reads the keys and the TLS files again. Whichever is wrong stays as it was."""
        has_failed = False
        for what, read in (("keys", self._core.reload_keys), ("tls", self._certificates.reload)):
            try:
                read()
            except (SettingError, OSError) as error:
                log.error("reload failed", extra={"what": what, "details": str(error)})
                has_failed = True
        if not has_failed:
            log.info("reloaded")

    async def drain(self) -> None:
        """Sends callers elsewhere, ends streams, and gives unary calls up to the drain time to finish."""
        await self._set_health(serving=False)
        self._closing = asyncio.create_task(self._close_ports(self._settings.drain_time + LAST_WORDS_SECONDS))
        with suppress(TimeoutError):
            async with asyncio.timeout(self._settings.drain_time):
                await self._core.drain()

    async def stop(self, grace: float | None = LAST_WORDS_SECONDS) -> None:
        self._core.close()
        await self._close_ports(grace)
        self._resources.close()
        if self._tracer:
            self._tracer.close()

    async def _close_ports(self, grace: float | None) -> None:
        """gRPC sends GOAWAY, which every client and proxy understands. A later, shorter grace prevails."""
        await asyncio.gather(*(port.stop(grace) for port in (self._grpc, self._http) if port))

    async def _set_health(self, *, serving: bool) -> None:
        self._is_serving = serving
        status = HealthCheckResponse.SERVING if serving else HealthCheckResponse.NOT_SERVING
        for service in (health.OVERALL_HEALTH, SERVICE.full_name):
            await self._health.set(service, status)
