"""Runs a server as the whole process."""

import asyncio
import gc
import logging
import os
import signal
import sys
from contextlib import suppress
from typing import Any

import freecell
from freecell_service.settings import Settings
from freecell_service.solver import is_compiled, warm_up
from freecell_service.transports.server import Server

log = logging.getLogger(__name__)

GIL_SWITCH_SECONDS = 0.0002
"""The event loop lets go of the GIL many times a call, and by default a busy thread then keeps it 5 ms."""


def serve(settings: Settings) -> None:
    """Serves until SIGTERM or SIGINT, then drains. A second signal ends the drain. Raises `SettingError`.

    SIGHUP reads the keys and the TLS files again.
    """
    sys.setswitchinterval(GIL_SWITCH_SECONDS)
    if sys.platform == "win32":
        asyncio.run(_serve(settings))
    else:
        import uvloop

        uvloop.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    signalled = asyncio.Event()
    with suppress(NotImplementedError):  # On Windows, Ctrl-C cancels this task instead.
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, signalled.set)
    if sys.platform != "win32":  # before the files are first read, so that no change to them is missed
        asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, lambda: server.reload())
    server: Server = Server(settings)
    await server.start()
    log.info("listening", extra=_describe(server, settings))
    warming = asyncio.get_running_loop().run_in_executor(None, _warm_up)
    try:
        await _until(signalled, asyncio.shield(warming))
        if not signalled.is_set():
            # Numba leaves so many objects behind that each full collection would stall every call.
            gc.freeze()
            await server.open()
            scheme = "https" if settings.tls_cert else "http"
            log.info(
                "ready", extra={"page": f"{scheme}://{server.http_address}/"} if server.http_address else {}
            )
            await signalled.wait()
        log.info("draining")
        signalled.clear()
        await _until(signalled, asyncio.create_task(server.drain()))
    finally:
        await server.stop()
    log.info("stopped")
    if not warming.done():
        os._exit(0)  # The compiler can be neither interrupted nor left running while Python shuts down.


async def _until(event: asyncio.Event, work: asyncio.Future[Any]) -> None:
    """Waits for the work, but cancels it if the event comes first."""
    waiting = asyncio.create_task(event.wait())
    await asyncio.wait([waiting, work], return_when=asyncio.FIRST_COMPLETED)
    waiting.cancel()
    if not work.cancel():
        work.result()


def _warm_up() -> None:
    if not is_compiled():
        log.info("compiling the solver, which can take a minute; later starts take seconds")
    warm_up()


def _describe(server: Server, settings: Settings) -> dict[str, object]:
    return {
        "version": freecell.__version__,
        "address": str(server.address),
        "http_address": server.http_address and str(server.http_address),
        "metrics_address": server.metrics_address and str(server.metrics_address),
        "tls": "mutual" if settings.tls_client_ca else "on" if settings.tls_cert else "off",
        "api_keys": "on" if settings.api_keys_file else "off",
        "solver_threads": settings.solver_threads,
        "search_memory": settings.search_memory,
    }
