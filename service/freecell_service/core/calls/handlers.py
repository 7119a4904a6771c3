"""How a handler declares which RPC it serves, and how its calls are scheduled."""

import enum
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


class Work(enum.Enum):
    """What a handler does. It decides how its calls are admitted, scheduled, counted and shut down."""

    RULES = enum.auto()
    """Answers without the solver: `handler(request, resources)` gives the response."""
    SEARCH = enum.auto()
    """Searches: `handler(request, solver, limits)` gives the response. It may be stopped and run again."""
    DEALING = enum.auto()
    """Streams without the solver: `handler(request, resources)` gives a `Stream`."""
    SWEEP = enum.auto()
    """The same, but the stream's batches search, on several threads at once."""


class Handler(NamedTuple):
    function: Callable[..., Any]
    work: Work
    is_quick: Callable[[Any], bool]
    undecided: Mapping[str, object] | None


HANDLERS: dict[str, Handler] = {}


def always(_request: object) -> bool:
    return True


def never(_request: object) -> bool:
    return False


def handles(
    rpc: str,
    work: Work,
    *,
    is_quick: Callable[[Any], bool] = never,
    undecided: Mapping[str, object] | None = None,
) -> Callable[[F], F]:
    """Makes a function the handler of an RPC.

    `is_quick` says of a small request whether the handler usually takes well under a millisecond, which is
    less than handing it to a thread. The event loop then runs it, or for a search tries its first slices.

    `undecided` has the response's fields for a search that had no turn before its deadline. Without it, such
    a call fails with `BUDGET_SPENT`.
    """

    def declare(function: F) -> F:
        HANDLERS[rpc] = Handler(function, work, is_quick, undecided)
        return function

    return declare
