"""Bounds what the calls in progress can hold. Searches are bounded by their places in `lanes`."""

import asyncio
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from freecell_service.core.errors import Reason, RefusalError, busy
from freecell_service.core.lanes import Pool

MAX_REQUEST_BYTES = 2 * 2**20
"""More than any request within the other limits takes, even as JSON."""
LARGE_REQUEST_BYTES = 16 * 1024
MOST_IN_PROGRESS = {"large requests": 256, "replays": 2048, "streams": 4096}

_KINDS = {Pool.UNARY: "searches", Pool.RULES: "replays", Pool.SWEEP: "streams", Pool.DEALING: "streams"}


class Admission:
    def __init__(self) -> None:
        self.idle = asyncio.Event()
        """Set while no unary call holds a place."""
        self.idle.set()
        self._in_progress: Counter[str] = Counter()
        self._unary_calls = 0

    @contextmanager
    def place(self, pool: Pool, size: int) -> Iterator[None]:
        """Holds a place for a call whose request has so many bytes."""
        if size > MAX_REQUEST_BYTES:
            raise RefusalError(
                Reason.TOO_LARGE, f"the request is over the limit of {MAX_REQUEST_BYTES:,} bytes"
            )
        kind = "large requests" if size > LARGE_REQUEST_BYTES else _KINDS[pool]
        if self._in_progress[kind] >= MOST_IN_PROGRESS.get(kind, math.inf):
            raise busy(f"{self._in_progress[kind]:,} {kind} are in progress")
        self._count(kind, pool, +1)
        try:
            yield
        finally:
            self._count(kind, pool, -1)

    def _count(self, kind: str, pool: Pool, change: int) -> None:
        self._in_progress[kind] += change
        self._unary_calls += 0 if _KINDS[pool] == "streams" else change
        if self._unary_calls:
            self.idle.clear()
        else:
            self.idle.set()
