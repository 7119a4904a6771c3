"""The ways to reach the core, each a thin adapter, and the life of the server that holds them."""

from freecell_service.transports.logs import configure_logs
from freecell_service.transports.runners import local_server, serve

__all__ = ["configure_logs", "local_server", "serve"]
