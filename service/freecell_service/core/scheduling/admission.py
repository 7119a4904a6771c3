"""Bounds what the calls in progress can hold. Searches are bounded by their places in `lanes`."""

import asyncio
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from freecell_service.core.calls.errors import busy, too_large
from freecell_service.core.calls.handlers import Work

MAX_REQUEST_BYTES = 2 * 2**20
"""More than any request within the other limits takes, even as JSON."""
LARGE_REQUEST_BYTES = 16 * 1024
MOST_IN_PROGRESS = {
    "replays": 2048,
    "streams": 4096,
    "large requests": 256,
    "large streams": 256,  # apart from those, since a stream that nobody reads never ends
    "uploads": 128,
}

_UNARY_KINDS = {Work.SEARCH: "searches", Work.RULES: "replays"}


class Admission:
    def __init__(self) -> None:
        self.idle = asyncio.Event()
        """Set while no unary call holds a place."""
        self.idle.set()
        self._in_progress: Counter[str] = Counter()
        self._unary_calls = 0

    def place(self, pool: Work, size: int) -> AbstractContextManager[None]:
        """Holds a place for a call whose request has so many bytes."""
        if size > MAX_REQUEST_BYTES:
            raise too_large(MAX_REQUEST_BYTES)
        if pool in _UNARY_KINDS:
            return self.hold("large requests" if size > LARGE_REQUEST_BYTES else _UNARY_KINDS[pool])
        return self.hold("large streams" if size > LARGE_REQUEST_BYTES else "streams", is_unary=False)

    @contextmanager
    def hold(self, kind: str, *, is_unary: bool = True) -> Iterator[None]:
        if self._in_progress[kind] >= MOST_IN_PROGRESS.get(kind, math.inf):
            raise busy(f"{self._in_progress[kind]:,} {kind} are in progress")
        self._count(kind, +1, is_unary)
        try:
            yield
        finally:
            self._count(kind, -1, is_unary)

    def _count(self, kind: str, change: int, is_unary: bool) -> None:
        self._in_progress[kind] += change
        self._unary_calls += change if is_unary else 0
        if self._unary_calls:
            self.idle.clear()
        else:
            self.idle.set()
