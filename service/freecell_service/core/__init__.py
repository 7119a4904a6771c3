"""A call, from its request to its response, whatever carries them.

`Core` admits it and hands it to its handler in `game_calls`, `search_calls` or `stream_calls`, on a thread of
the `scheduler` unless it is trivial. A handler decodes the request, asks the library and encodes the answer.
"""

from freecell_service.core.admission import LARGE_REQUEST_BYTES, MAX_REQUEST_BYTES
from freecell_service.core.calls import Core
from freecell_service.core.errors import Reason, RefusalError
from freecell_service.core.methods import METHODS, SERVICE, Method
from freecell_service.core.records import Call
from freecell_service.core.scheduler import give_way
from freecell_service.core.tracing import tracer_from_environment

__all__ = [
    "LARGE_REQUEST_BYTES",
    "MAX_REQUEST_BYTES",
    "METHODS",
    "SERVICE",
    "Call",
    "Core",
    "Method",
    "Reason",
    "RefusalError",
    "give_way",
    "tracer_from_environment",
]
