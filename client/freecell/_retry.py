"""When to try a failed call again, on which replica, and where a stream goes on from."""

import itertools
import math
import random
import time
from collections.abc import Callable, Sequence
from typing import Any, Generic

import grpc

from freecell._errors import (
    DeadlineExceededError,
    FreeCellError,
    RateLimitedError,
    SolverBusyError,
    UnavailableError,
    translate,
)
from freecell._plans import Answer, Stream

CONNECT_SECONDS = 5
_SHUNNED_SECONDS = CONNECT_SECONDS + 1  # by then gRPC has reconnected, or fails calls at once
_FIRST_PAUSE = 0.05  # seconds
_LONGEST_PAUSE = 2.0
_SHORTEST_ATTEMPT = 0.1  # with less time left, an attempt would only hide the real error behind a timeout
_FOR_EVER = 1e8  # gRPC takes a much longer timeout for one that has passed


def deadline_after(timeout: float | None) -> float:
    return math.inf if timeout is None else time.monotonic() + timeout


class Replicas:
    """Whose turn it is. One that has just failed to answer comes last: it may be frozen, and hold a call."""

    def __init__(self, count: int) -> None:
        self._turns = itertools.count()
        self._shunned_until = [-math.inf] * count

    def in_turn(self) -> list[int]:
        now = time.monotonic()
        trusted: list[int] = []
        shunned: list[int] = []
        for replica, until in enumerate(self._shunned_until):
            (shunned if now < until else trusted).append(replica)
        first, last = (trusted, shunned) if trusted else (shunned, trusted)
        turn = next(self._turns) % len(first)
        return first[turn:] + first[:turn] + last

    def shun(self, replica: int) -> None:
        self._shunned_until[replica] = time.monotonic() + _SHUNNED_SECONDS


class Attempts:
    """The attempts at one call. It tries each replica in turn, and pauses for longer after each round."""

    def __init__(self, replicas: Replicas, deadline: float, patience: float) -> None:
        """`patience` is how long failures may go on, in seconds, with no answer between them."""
        self._replicas = replicas
        self._order = replicas.in_turn()
        self._deadline = deadline
        self._patience = patience
        self.note_progress()

    @property
    def replica(self) -> int:
        return self._order[0]

    def time_left(self) -> float | None:
        seconds = self._deadline - time.monotonic()
        return seconds if seconds < _FOR_EVER else None

    def note_progress(self) -> None:
        self._failures = 0
        self._longest_pause = _FIRST_PAUSE

    def note_failure(self, cause: grpc.RpcError) -> FreeCellError:
        """Raises unless the call is worth trying again."""
        error = translate(cause)
        if isinstance(error, UnavailableError | DeadlineExceededError):
            self._replicas.shun(self.replica)
        if not (self._patience and isinstance(error, UnavailableError | SolverBusyError | RateLimitedError)):
            raise error from cause
        return error

    def pause_after(self, cause: grpc.RpcError) -> float:
        """Moves on to the next replica and gives the seconds to wait, or raises if the call has failed."""
        error = self.note_failure(cause)
        now = time.monotonic()
        if self._failures == 0:
            self._give_up = min(self._deadline, now + self._patience)
        spare = self._give_up - now - _SHORTEST_ATTEMPT
        if spare <= 0:
            raise error from cause
        self._failures += 1
        self._order.append(self._order.pop(0))
        if self._failures % len(self._order):
            return 0.0
        asked = error.retry_after if isinstance(error, RateLimitedError) else 0.0
        if asked > spare:
            raise error from cause
        pause = asked + random.uniform(self._longest_pause / 2, self._longest_pause)
        self._longest_pause = min(2 * self._longest_pause, _LONGEST_PAUSE)
        return min(pause, spare)


class Reading(Generic[Answer]):
    """A stream under way. It counts the answers taken, so that a new call can ask for the rest."""

    def __init__(
        self, stream: Stream[Answer], attempts: Attempts, send: Callable[[Stream[Answer], Attempts], Any]
    ) -> None:
        self.attempts = attempts
        self.call = send(stream, attempts)
        self._stream = stream
        self._send = send
        self._answered = 0

    def take(self, chunk: object) -> Sequence[Answer]:
        answers = self._stream.unwrap(chunk)
        self._answered += len(answers)
        self.attempts.note_progress()
        return answers

    def is_complete(self) -> bool:
        """A call can break after its last answer, before its status."""
        return self._answered > 0 and not self._rest().deals

    def resume(self) -> None:
        self.call = self._send(self._rest(), self.attempts)

    def cancel(self) -> None:
        self.call.cancel()

    def _rest(self) -> Stream[Answer]:
        return self._stream.after(self._answered) if self._answered else self._stream
