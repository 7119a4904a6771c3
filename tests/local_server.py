"""A real server on a thread of the tests' own process, for tests that patch it or read its log."""

import asyncio
import threading
from contextlib import contextmanager
from dataclasses import replace

from freecell_service.settings import Address, Settings
from freecell_service.solver import warm_up
from freecell_service.transports.server import Server


@contextmanager
def local_server(settings=None, *, warm=True):
    """Runs a server on a thread, on a free loopback port, and yields its address once it is ready.

    Without `warm`, the solver is not loaded until a call needs it, which suits calls that never do.
    """
    if warm:
        warm_up()
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, name="server", daemon=True)
    thread.start()

    def wait_for(step):
        return asyncio.run_coroutine_threadsafe(step, loop).result()

    try:
        server = wait_for(_open(replace(settings or Settings(), listen=Address("127.0.0.1", 0))))
        try:
            yield str(server.address)
        finally:
            wait_for(server.stop(grace=None))
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


async def _open(settings):
    server = Server(settings)
    await server.start()
    await server.open()
    return server
