"""The one table of failures: each one's reason and status, and how they travel."""

import enum

from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode

from freecell_service.game import DealNumberError, GameError, IllegalMoveError, NotationError, PositionError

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


_CODES = {
    Reason.INVALID_DEAL_NUMBER: StatusCode.INVALID_ARGUMENT,
    Reason.INVALID_POSITION: StatusCode.INVALID_ARGUMENT,
    Reason.INVALID_MOVE: StatusCode.INVALID_ARGUMENT,
    Reason.ILLEGAL_MOVE: StatusCode.INVALID_ARGUMENT,
    Reason.TOO_LARGE: StatusCode.INVALID_ARGUMENT,
    Reason.INVALID_REQUEST: StatusCode.INVALID_ARGUMENT,
    Reason.SOLVER_BUSY: StatusCode.RESOURCE_EXHAUSTED,
    Reason.BUDGET_SPENT: StatusCode.RESOURCE_EXHAUSTED,
    Reason.NOT_SERVING: StatusCode.UNAVAILABLE,
    Reason.INTERNAL: StatusCode.INTERNAL,
}
_GAME_REASONS = {
    DealNumberError: Reason.INVALID_DEAL_NUMBER,
    PositionError: Reason.INVALID_POSITION,
    NotationError: Reason.INVALID_MOVE,
}


class RefusalError(Exception):
    """Ends a call with a status that the caller can act on. Any other exception is a bug of ours."""

    def __init__(self, reason: Reason, message: str, **metadata: str) -> None:
        super().__init__(message)
        self.reason = reason
        self.code = _CODES[reason]
        self._metadata = metadata

    def trailers(self) -> tuple[tuple[str, str | bytes], ...]:
        """The reason and metadata twice: as a `google.rpc.Status`, and as plain text for any client."""
        info = error_details_pb2.ErrorInfo(reason=self.reason.name, domain=DOMAIN, metadata=self._metadata)
        status = status_pb2.Status(code=self.code.value[0], message=str(self))
        status.details.add().Pack(info)
        return (
            ("grpc-status-details-bin", status.SerializeToString()),
            ("freecell-error-reason", self.reason.name),
            *((f"freecell-error-{key}", value) for key, value in self._metadata.items()),
        )


def shutting_down() -> RefusalError:
    return RefusalError(Reason.NOT_SERVING, "the server is shutting down; try another replica")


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
            raise RefusalError(Reason.ILLEGAL_MOVE, f"{self._field}: {error}", **metadata) from None
        if isinstance(error, GameError):
            reason = _GAME_REASONS.get(type(error), Reason.INVALID_REQUEST)
            raise RefusalError(reason, f"{self._field}: {error}") from None
