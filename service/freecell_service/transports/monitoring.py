"""Plain HTTP for operators' tools: `/metrics` for Prometheus, and `/ready` for those that speak no gRPC."""

import logging
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus

from prometheus_client import CollectorRegistry, MetricsHandler

from freecell_service.settings import Address
from freecell_service.transports.sockets import cannot_listen

log = logging.getLogger(__name__)

IDLE_SECONDS = 10
STOP_POLL_SECONDS = 0.1


@contextmanager
def monitoring(
    address: Address, metrics: CollectorRegistry, is_ready: Callable[[], bool]
) -> Iterator[Address]:
    """Serves on a thread of its own, and yields the address with the port that it really got."""

    class Handler(MetricsHandler):
        registry = metrics
        timeout = IDLE_SECONDS

        def do_GET(self) -> None:
            match self.path.partition("?")[0]:
                case "/metrics":
                    super().do_GET()
                case "/ready":
                    self.send_response(HTTPStatus.OK if is_ready() else HTTPStatus.SERVICE_UNAVAILABLE)
                    self.send_header("Content-Length", "0")
                    self.end_headers()
                case _:
                    self.send_error(HTTPStatus.NOT_FOUND)

    class Server(socketserver.ThreadingTCPServer):
        address_family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        allow_reuse_address = True
        daemon_threads = True

        def handle_error(self, *_: object) -> None:
            # Health checkers hang up abruptly as a matter of course; the default prints a traceback.
            log.debug("monitoring request failed", exc_info=True)

    try:
        server = Server(address, Handler)
    except (OSError, UnicodeError) as error:
        raise cannot_listen(address, error) from error
    with server:
        threading.Thread(target=server.serve_forever, args=[STOP_POLL_SECONDS], daemon=True).start()
        try:
            yield address._replace(port=server.socket.getsockname()[1])
        finally:
            server.shutdown()
