"""A call, from its request to its response, whatever carries them.

`Core.invoke` checks the caller's key, has `scheduling` admit the call and give it time, runs its handler
from `calls`, and records the outcome. A handler decodes the request, asks `game`, `solver`, `analysis` or
`proof`, and encodes the answer. The package may import those four, `settings`, `text_files` and the contract.
"""

from freecell_service.core.calls.errors import Reason, RefusalError, not_one_message, too_large
from freecell_service.core.calls.methods import METHODS, SERVICE, Method
from freecell_service.core.invoke import Core
from freecell_service.core.records import Call
from freecell_service.core.scheduling.admission import LARGE_REQUEST_BYTES, MAX_REQUEST_BYTES
from freecell_service.core.scheduling.scheduler import give_way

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
    "not_one_message",
    "too_large",
]
