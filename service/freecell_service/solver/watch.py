"""The limits that do not depend on the search: the clock and the stop flag."""

import threading
import time

from freecell_service.solver.results import StopReason


class Watch:
    def __init__(self, seconds: float, stop: threading.Event | None) -> None:
        self._end = time.monotonic() + seconds
        self._stop = stop

    def seconds_left(self) -> float:
        return self._end - time.monotonic()

    def interruption(self) -> StopReason | None:
        """Why no more work may start, however small."""
        if self._stop is not None and self._stop.is_set():
            return StopReason.STOPPED
        return StopReason.TIME_LIMIT if self.seconds_left() <= 0 else None
