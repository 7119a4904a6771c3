"""A call, from its request to its response, whatever carries them.

`Core` admits it and hands it to its handler in `game_calls`, `search_calls` or `stream_calls`, on a thread of
the `scheduler` unless it is trivial. A handler decodes the request, asks the library and encodes the answer.
"""

from freecell_service.core.calls import Call, Core
from freecell_service.core.errors import Reason, RefusalError
from freecell_service.core.methods import METHODS, SERVICE, Method

__all__ = ["METHODS", "SERVICE", "Call", "Core", "Method", "Reason", "RefusalError"]
