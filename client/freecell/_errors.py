"""The exceptions, and the one place where gRPC's errors become them.

FreeCellError
├── InvalidRequestError
│   ├── InvalidDealNumberError
│   ├── InvalidPositionError
│   ├── InvalidMoveError
│   ├── IllegalMoveError
│   └── TooLargeError
├── SolverBusyError
├── RateLimitedError
├── BudgetSpentError
├── UnauthenticatedError
├── UnavailableError
├── DeadlineExceededError
└── InternalError
"""

from typing import Any

import grpc

from freecell.v1.game_pb2 import ViolationReason


class FreeCellError(Exception):
    """A call failed. The `grpc.RpcError` behind it, if any, is its `__cause__`."""

    reason: str | None = None
    """The service's stable reason, such as "ILLEGAL_MOVE". None if the service did not send the error."""
    field: str | None = None
    """The part of the request that is at fault, such as "game.moves_text", if the service named one."""


class InvalidRequestError(FreeCellError, ValueError):
    """The request cannot be understood. Sending it again will not help."""


class InvalidDealNumberError(InvalidRequestError):
    """A deal number is out of range."""


class InvalidPositionError(InvalidRequestError):
    """A board has a missing, repeated or unreadable card, or a wrong shape."""


class InvalidMoveError(InvalidRequestError):
    """A move cannot be read."""


class IllegalMoveError(InvalidRequestError):
    """One of the game's moves breaks a rule."""

    index: int
    """The move's place among the game's moves, from 0."""
    violation: ViolationReason.ValueType
    """The rule that it breaks."""


class TooLargeError(InvalidRequestError):
    """The request is over one of the service's size limits."""


class SolverBusyError(FreeCellError):
    """The solver's queue stayed full for as long as the client retried."""


class RateLimitedError(FreeCellError):
    """The client's `api_key` stayed over its rate of calls for as long as the client retried."""

    retry_after: float
    """The seconds until the key may call again."""


class BudgetSpentError(FreeCellError):
    """`pick_deal` found no match within its limits."""


class UnauthenticatedError(FreeCellError):
    """The server asks for a key, and the client's `api_key` is missing or not one of the server's."""


class UnavailableError(FreeCellError):
    """No server could be reached, or none was serving, for as long as the client retried."""


class DeadlineExceededError(FreeCellError, TimeoutError):
    """The call's timeout passed without an answer."""


class InternalError(FreeCellError):
    """The server has a bug. The details are in its log."""


_BY_REASON: dict[str, type[FreeCellError]] = {
    "INVALID_DEAL_NUMBER": InvalidDealNumberError,
    "INVALID_POSITION": InvalidPositionError,
    "INVALID_MOVE": InvalidMoveError,
    "ILLEGAL_MOVE": IllegalMoveError,
    "TOO_LARGE": TooLargeError,
    "INVALID_REQUEST": InvalidRequestError,
    "SOLVER_BUSY": SolverBusyError,
    "RATE_LIMITED": RateLimitedError,
    "BUDGET_SPENT": BudgetSpentError,
    "NOT_SERVING": UnavailableError,
    "INTERNAL": InternalError,
    "UNAUTHENTICATED": UnauthenticatedError,
}

# The service gives a reason with each error of its own, so these come from gRPC or from a proxy. A proxy
# whose replica dies in mid-call resets the stream, which arrives as CANCELLED, INTERNAL or UNKNOWN.
_WITHOUT_REASON: dict[grpc.StatusCode, type[FreeCellError]] = {
    grpc.StatusCode.UNAVAILABLE: UnavailableError,
    grpc.StatusCode.CANCELLED: UnavailableError,
    grpc.StatusCode.INTERNAL: UnavailableError,
    grpc.StatusCode.UNKNOWN: UnavailableError,
    grpc.StatusCode.DEADLINE_EXCEEDED: DeadlineExceededError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: TooLargeError,
}


def translate(cause: grpc.RpcError) -> FreeCellError:
    pairs: Any = cause.trailing_metadata() or ()
    trailers: dict[str, str] = dict(tuple(pairs))  # asyncio's metadata is not the mapping that it seems
    reason = trailers.get("freecell-error-reason")
    if reason is None:
        kind = _WITHOUT_REASON.get(cause.code(), FreeCellError)
    elif cause.code() is grpc.StatusCode.INVALID_ARGUMENT:
        kind = _BY_REASON.get(reason, InvalidRequestError)
    else:
        kind = _BY_REASON.get(reason, FreeCellError)
    error = kind(cause.details() or cause.code().name)
    error.reason, error.field = reason, trailers.get("freecell-error-field")
    if isinstance(error, IllegalMoveError):
        error.index = int(trailers["freecell-error-index"])
        error.violation = _violation_named(trailers["freecell-error-violation"])
    if isinstance(error, RateLimitedError):
        error.retry_after = float(trailers.get("freecell-error-retry-after", 0))
    return error


def _violation_named(name: str) -> ViolationReason.ValueType:
    """A newer server may name a rule that these stubs do not know."""
    known = dict(ViolationReason.items())
    return known.get(f"VIOLATION_REASON_{name}", ViolationReason.VIOLATION_REASON_UNSPECIFIED)
