"""A server's life: listening, getting ready, serving and draining."""

import asyncio
from contextlib import ExitStack, suppress

from grpc_health.v1 import health, health_pb2_grpc
from grpc_health.v1.health_pb2 import HealthCheckResponse
from grpc_reflection.v1alpha import reflection

from freecell_service.rpc.chores import Chores
from freecell_service.rpc.dispatch import SERVICE, Dispatcher
from freecell_service.rpc.game_calls import GameCalls
from freecell_service.rpc.listener import listen
from freecell_service.rpc.metrics import Metrics
from freecell_service.rpc.monitoring import monitoring
from freecell_service.rpc.search_calls import SearchCalls
from freecell_service.rpc.searches import Searches
from freecell_service.settings import Settings

LAST_WORDS_SECONDS = 1
"""After the drain, how long the last statuses have to reach their callers before connections are cut."""


class Server:
    """Build and use it on one event loop. Building binds its ports, or raises `SettingError`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._grpc, self.address = listen(settings)
        self._health = health.aio.HealthServicer()
        metrics = Metrics()
        self._dispatcher = Dispatcher(metrics)
        self._searches = Searches(settings, metrics)
        chores = Chores()
        self._resources = ExitStack()
        self._resources.callback(chores.close)
        self.metrics_address = settings.metrics_listen and self._resources.enter_context(
            monitoring(settings.metrics_listen, metrics.registry, self._dispatcher.is_open)
        )

        servicers = GameCalls(chores), SearchCalls(settings, self._searches, chores, metrics)
        self._grpc.add_generic_rpc_handlers([self._dispatcher.handlers(*servicers)])
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._grpc)
        names = [SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self._grpc)

    async def start(self) -> None:
        """Answers health checks and reflection, but refuses other calls until `open`."""
        await self._set_health(serving=False)
        await self._grpc.start()

    async def open(self) -> None:
        self._dispatcher.open()
        await self._set_health(serving=True)

    async def drain(self) -> None:
        """Refuses new calls, ends streams, and waits for unary calls to finish, up to the drain time."""
        self._dispatcher.close()
        self._searches.stop_sweeps()
        await self._set_health(serving=False)
        with suppress(TimeoutError):
            async with asyncio.timeout(self._settings.drain_time):
                await self._dispatcher.idle.wait()

    async def stop(self, grace: float | None = LAST_WORDS_SECONDS) -> None:
        self._dispatcher.close()
        self._searches.stop_sweeps()
        self._searches.stop_unary()
        await self._grpc.stop(grace)
        self._resources.close()

    async def _set_health(self, *, serving: bool) -> None:
        status = HealthCheckResponse.SERVING if serving else HealthCheckResponse.NOT_SERVING
        for service in (health.OVERALL_HEALTH, SERVICE.full_name):
            await self._health.set(service, status)
