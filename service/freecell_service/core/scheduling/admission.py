"""Bounds what the calls in progress can hold. Each caller is sure of an equal share of every bound."""

import asyncio
import threading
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
        self._held: Counter[str | tuple[str, str]] = Counter()
        self._lock = threading.Lock()

    def check(self, what: str, caller: str) -> None:
        """When all places are taken, only a caller that holds less than its share gets another."""
        held, most = self._held[what], self._most[what]
        if held >= most and self._held[what, caller] >= max(most // self._count_callers(), 1):
            raise busy(f"the queue is full: {held:,} {what} are in progress")

    def places(self, caller: str) -> "Places":
        return Places(self, caller)

    def count(self, what: str, caller: str, change: int) -> None:
        with self._lock:
            self._held[what] += change
            self._held[what, caller] += change


class Places:
    """What one call holds. It gives them all back when it ends."""

    def __init__(self, admission: Admission, caller: str) -> None:
        self._admission, self._caller = admission, caller
        self._held: dict[str, int] | None = {}
        self._lock = threading.RLock()

    def take(self, what: str, amount: int = 1, *, must: bool = False) -> None:
        with self._lock:
            if self._held is not None:
                if not must:
                    self._admission.check(what, self._caller)
                self._admission.count(what, self._caller, amount)
                self._held[what] = self._held.get(what, 0) + amount

    def hold_upload(self, size: int) -> None:
        """Of a body that has come to this size. A small one always has room."""
        if self._held is not None and size > LARGE_REQUEST_BYTES:
            self.take("bytes of uploads", size - self._held.get("bytes of uploads", 0))

    def swap(self, old: str, new: str) -> None:
        """It may be called on a thread, even after the call has ended."""
        with self._lock:
            self.take(new)
            self.take(old, -1, must=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            held, self._held = self._held or {}, None
        for what, amount in held.items():
            self._admission.count(what, self._caller, -amount)


class Activity:
    """Counts the calls that a drain waits for, each for as long as it is inside this context."""

    def __init__(self) -> None:
        self._count = 0
        self._ended = asyncio.Event()

    def __enter__(self) -> None:
        self._count += 1

    def __exit__(self, *_: object) -> None:
        self._count -= 1
        self._ended.set()

    async def wait_until_none(self) -> None:
        while self._count:
            self._ended.clear()
            await self._ended.wait()
