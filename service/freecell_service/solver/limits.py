"""What a search may spend: its call's states and time, and a share of the memory."""

import math
import threading
import time

from freecell_service.solver.results import StopReason

SMALL_SEARCH_BYTES = 64 << 20
"""Enough for a million states, or for a short solution."""


class Supervisor:
    """Whoever runs a search. This one keeps the real time, and never interferes."""

    def now(self) -> float:
        """Seconds on a clock that stands still while the search is made to wait."""
        return time.monotonic()

    def check_in(self) -> bool:
        """Called every few milliseconds, and may make the search wait. Says whether it must stop."""
        return False

    def check_in_briefly(self) -> bool:
        """The same, before a slice that takes only a fraction of a millisecond."""
        return self.check_in()

    def make_room(self) -> bool:
        """Called when the search cannot have the memory that it needs. Says whether to ask again."""
        return False


class Limits:
    """A call's limits. Their clock starts when they are made, and all the call's searches share it."""

    def __init__(
        self, max_states: int, seconds: float = math.inf, supervisor: Supervisor | None = None
    ) -> None:
        self.max_states = max_states
        self._seconds = seconds
        self._supervisor = supervisor or Supervisor()
        self._end = self._supervisor.now() + seconds

    def interruption(self, *, is_brief: bool = False) -> StopReason | None:
        """Why no more work may start, however small. Ask it between slices of work."""
        if self._supervisor.check_in_briefly() if is_brief else self._supervisor.check_in():
            return StopReason.STOPPED
        return StopReason.TIME_LIMIT if self._seconds_left() <= 0 else None

    def make_room(self) -> bool:
        return self._supervisor.make_room()

    def part(self, max_states: float = math.inf, time_share: float = 1) -> "Limits":
        """Limits for one search of several: at most `max_states`, and a share of the time that is left."""
        states = int(min(max_states, self.max_states))
        return Limits(states, self._seconds_left() * time_share, self._supervisor)

    def renewed(self) -> "Limits":
        """The same limits with their time starting now, for the next of many deals."""
        return Limits(self.max_states, self._seconds, self._supervisor)

    def _seconds_left(self) -> float:
        return self._end - self._supervisor.now()


class MemoryBudget:
    """A cap on the bytes of all the searches that run at one time."""

    def __init__(self, cap: int, small_searches: int = 0) -> None:
        """Large searches leave room for so many small ones, or half of the cap if that is less."""
        self.cap = cap
        self.used = 0
        self._cap_for_large = cap - min(small_searches * SMALL_SEARCH_BYTES, cap // 2)
        self._small = min(SMALL_SEARCH_BYTES, cap // 2)
        self.most_for_one = max(self._cap_for_large, self._small)
        self._used_by_large = 0
        self._lock = threading.Lock()

    def resize(self, held: int, wanted: int) -> bool:
        """Changes what one search holds, unless there is no room for that."""
        with self._lock:
            used = self.used - held + wanted
            used_by_large = self._used_by_large - self._if_large(held) + self._if_large(wanted)
            if used > self.cap or used_by_large > self._cap_for_large:
                return False
            self.used, self._used_by_large = used, used_by_large
            return True

    def _if_large(self, size: int) -> int:
        return size if size > self._small else 0
