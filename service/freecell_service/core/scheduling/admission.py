"""Bounds what the calls in progress can hold. Each caller is sure of an equal share of every bound."""

from collections import Counter
from collections.abc import Callable
from typing import Self

from freecell_service.core.calls.errors import busy
from freecell_service.settings import Settings

MAX_REQUEST_BYTES = 2 * 2**20
"""More than any request within the other limits takes, even as JSON."""
LARGE_REQUEST_BYTES = 16 * 1024
MOST_IN_PROGRESS = {
    "replays": 2048,
    "streams": 4096,
    "large requests": 256,
    "large streams": 256,  # apart from those, since a stream that nobody reads never ends
    "bytes of uploads": 256 * 2**20,
}


class Admission:
    def __init__(self, settings: Settings, count_callers: Callable[[], int]) -> None:
        threads, queue = settings.solver_threads, settings.max_queue
        self._most = MOST_IN_PROGRESS | {
            "searches": threads + queue,
            "long searches": threads + queue,  # apart from those, so that they cannot shut short ones out
            "batches of sweeps": threads * (1 + queue),  # A sweep has one for each thread.
        }
        self._count_callers = count_callers
        self.held: Counter[str | tuple[str, str]] = Counter()
        """Of each kind, and of each kind and caller."""

    def check(self, what: str, caller: str) -> None:
        """When all places are taken, only a caller that holds less than its share gets another."""
        held, most = self.held[what], self._most[what]
        if held >= most and self.held[what, caller] >= max(most // self._count_callers(), 1):
            raise busy(f"the queue is full: {held:,} {what} are in progress")

    def places(self, caller: str) -> "Places":
        return Places(self, caller)


class Places:
    """What one call holds. It gives them all back when it ends. Use it only on the event loop."""

    def __init__(self, admission: Admission, caller: str) -> None:
        self._admission, self._caller = admission, caller
        self._held: dict[str, int] = {}

    def take(self, what: str, amount: int = 1, *, must: bool = False) -> None:
        """From now on it holds this amount."""
        if not must:
            self._admission.check(what, self._caller)
        change, self._held[what] = amount - self._held.get(what, 0), amount
        self._admission.held[what] += change
        self._admission.held[what, self._caller] += change

    def hold_upload(self, size: int) -> None:
        if size > LARGE_REQUEST_BYTES:
            self.take("bytes of uploads", size)

    def swap(self, old: str, new: str) -> None:
        self.take(new)
        self.take(old, 0, must=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for what in self._held:
            self.take(what, 0, must=True)
