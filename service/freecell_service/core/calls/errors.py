"""The one table of failures: each one's reason and status."""

import enum
import math
from typing import TypeVar

from google.rpc import code_pb2, error_details_pb2, status_pb2

from freecell_service.game import DealNumberError, GameError, IllegalMoveError, NotationError, PositionError

E = TypeVar("E", bound=Exception)

DOMAIN = "freecell.v1"


class Reason(enum.Enum):
    """The contract's `ErrorReason`."""

    INVALID_DEAL_NUMBER = enum.auto()
    INVALID_POSITION = enum.auto()
    INVALID_MOVE = enum.auto()
    ILLEGAL_MOVE = enum.auto()
    TOO_LARGE = enum.auto()
    INVALID_REQUEST = enum.auto()
    SOLVER_BUSY = enum.auto()
    BUDGET_SPENT = enum.auto()
    NOT_SERVING = enum.auto()
    INTERNAL = enum.auto()
    UNAUTHENTICATED = enum.auto()
    RATE_LIMITED = enum.auto()

    @property
    def code(self) -> str:
        """The name of its `google.rpc.Code`."""
        return _CODES.get(self, "INVALID_ARGUMENT")


_CODES = {
    Reason.SOLVER_BUSY: "RESOURCE_EXHAUSTED",
    Reason.BUDGET_SPENT: "RESOURCE_EXHAUSTED",
    Reason.RATE_LIMITED: "RESOURCE_EXHAUSTED",
    Reason.NOT_SERVING: "UNAVAILABLE",
    Reason.INTERNAL: "INTERNAL",
    Reason.UNAUTHENTICATED: "UNAUTHENTICATED",
}
_GAME_REASONS = {
    DealNumberError: Reason.INVALID_DEAL_NUMBER,
    PositionError: Reason.INVALID_POSITION,
    NotationError: Reason.INVALID_MOVE,
}


class RefusalError(Exception):
    """Ends a call with a status that the caller can act on. Any other exception is a bug of ours."""

    def __init__(
        self, reason: Reason | None, message: str, field: str = "", code: str = "", **metadata: str
    ) -> None:
        """`field` is the part of the request that is at fault, such as "game.moves_text".

        Only a deadline has no reason, as in gRPC itself. `code` is for a protocol that prescribes its own.
        """
        super().__init__(f"{field}: {message}" if field else message)
        self.reason = reason
        self.code = code or (reason.code if reason else "DEADLINE_EXCEEDED")
        self._metadata = metadata | ({"field": field} if field else {})

    def details(self) -> list[error_details_pb2.ErrorInfo]:
        if self.reason is None:
            return []
        return [error_details_pb2.ErrorInfo(reason=self.reason.name, domain=DOMAIN, metadata=self._metadata)]

    def status(self) -> status_pb2.Status:
        status = status_pb2.Status(code=code_pb2.Code.Value(self.code), message=str(self))
        for info in self.details():
            status.details.add().Pack(info)
        return status

    def headers(self) -> dict[str, str]:
        """The reason and metadata as plain text, for clients that cannot unpack a status."""
        fields = {"reason": self.reason.name} | self._metadata if self.reason else {}
        return {f"freecell-error-{key}": value for key, value in fields.items()}


def too_large(limit: int) -> RefusalError:
    return RefusalError(Reason.TOO_LARGE, f"the request is over the limit of {limit:,} bytes")


def not_one_message() -> RefusalError:
    return RefusalError(Reason.INVALID_REQUEST, "a call takes exactly one message", code="UNIMPLEMENTED")


def busy(cause: str) -> RefusalError:
    return RefusalError(Reason.SOLVER_BUSY, f"{cause}; retry after a pause")


def rate_limited(rate: float, seconds_to_wait: float) -> RefusalError:
    pause = f"{math.ceil(seconds_to_wait * 1000) / 1000:.3f}"
    message = f"the key is over its rate of {rate:g} calls a second; retry after {pause} s"
    return RefusalError(Reason.RATE_LIMITED, message, **{"retry-after": pause})


def shutting_down() -> RefusalError:
    return RefusalError(Reason.NOT_SERVING, "the server is shutting down; try another replica")


def detached(error: E) -> E:
    """A refusal without the frames that it came through, which hold the whole request. A bug keeps them."""
    if isinstance(error, RefusalError):
        error.__traceback__ = error.__context__ = None
    return error


class blaming:
    """Turns the game's objection to what it is given into a refusal that names the request's field.

    Outside this, a `GameError` is not the caller's fault: it is how a wrong solution is caught, for one.
    A class, because every call passes through several and a generator costs three times as much.
    """

    def __init__(self, field: str) -> None:
        self._field = field

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, IllegalMoveError):
            metadata = {"index": str(error.index), "violation": error.violation.reason.name}
            raise RefusalError(Reason.ILLEGAL_MOVE, str(error), self._field, **metadata) from None
        if isinstance(error, GameError):
            reason = _GAME_REASONS.get(type(error), Reason.INVALID_REQUEST)
            raise RefusalError(reason, str(error), self._field) from None
