"""Descriptions of calls, which `Client` and `AsyncClient` carry out each in its own way."""

import collections
import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, Self, TypeVar

from google.protobuf.message import Message

Answer = TypeVar("Answer", covariant=True)
Work = TypeVar("Work")

_MAX_NUMBERS = 100_000  # the service's limit for one request
# A part that waits its turn is not read, so the server can finish it only if it fits gRPC's receive window of
# a few megabytes. A thousand deals do, with their solutions.
_MAX_SPREAD_PART = 1000
_PARTS_PER_CALL = 4  # even a short range is cut finer than the concurrency, since some deals take far longer


@dataclass(frozen=True)
class Unary(Generic[Answer]):
    rpc: str
    request: Message
    timeout: float | None
    time_limit: float | None = None
    """The search time that the caller asked for, which the client's default timeout must not cut short."""
    unwrap: Callable[[Any], Answer] = lambda response: response


@dataclass(frozen=True)
class Many(Generic[Answer]):
    calls: Iterable[Unary[Answer]]
    concurrency: int


@dataclass(frozen=True)
class Stream(Generic[Answer]):
    """A call that gives one answer for each of its deals, in order, and so can be cut up and resumed."""

    rpc: str
    deals: Sequence[int]
    request_for: Callable[[Sequence[int]], Message]
    unwrap: Callable[[Any], Sequence[Answer]]
    timeout: float | None
    concurrency: int
    last_deal: int

    @property
    def request(self) -> Message:
        return self.request_for(self.deals)

    def after(self, answered: int) -> Self:
        return replace(self, deals=self.deals[answered:])

    def parts(self) -> Iterator[Self]:
        deals = self.deals
        if isinstance(deals, range):
            is_valid = 1 <= deals.start < deals.stop <= self.last_deal + 1
            if self.concurrency == 1 or not is_valid:  # the server says what is wrong with a range
                yield self
                return
        size = _MAX_NUMBERS
        if self.concurrency > 1:
            size = min(_MAX_SPREAD_PART, math.ceil(len(deals) / self.concurrency / _PARTS_PER_CALL) or 1)
        for start in range(0, len(deals), size):
            yield replace(self, deals=deals[start : start + size])


class Cancellable(Protocol):
    def cancel(self) -> object: ...


Running = TypeVar("Running", bound=Cancellable)


def started_ahead(
    work: Iterable[Work], start: Callable[[Work], Running], concurrency: int
) -> Generator[tuple[Work, Running], None, None]:
    """Yields each piece of work with its running call, in order, and keeps `concurrency` calls under way.

    gRPC runs the calls in the background, so this needs no thread or task. Closing it cancels them.
    """
    if concurrency < 1:
        raise ValueError("concurrency must be at least 1")
    window: collections.deque[tuple[Work, Running]] = collections.deque()
    try:
        for piece in work:
            window.append((piece, start(piece)))
            if len(window) == concurrency:
                yield window[0]
                window.popleft()
        while window:
            yield window[0]
            window.popleft()
    finally:
        for _, call in window:
            call.cancel()
