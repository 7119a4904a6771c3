"""The gRPC server.

A call passes through `dispatch` to a handler in `game_calls` or `search_calls`, which decodes the request
(`decode`), calls the library, on a solver thread (`pool`) if it searches, and encodes the answer (`encode`).
"""

from freecell_service.rpc.logs import configure_logs
from freecell_service.rpc.runners import local_server, serve

__all__ = ["configure_logs", "local_server", "serve"]
