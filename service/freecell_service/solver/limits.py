"""What a search may spend: its call's states and time, and a share of the memory."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from freecell_service.solver.results import StopReason

SMALL_SEARCH_BYTES = 64 << 20
"""Enough for a million states, or for a short solution."""


class Supervisor:
    """Whoever runs a search. This one keeps the real time, and never interferes."""

    bytes_held = 0
    """By all of the call's searches."""

    def now(self) -> float:
        """Seconds on a clock that stands still while the search is made to wait."""
        return time.monotonic()

    def check_in(self) -> bool:
        """Called every few milliseconds, and may make the search wait. Says whether it must stop."""
        return False

    def check_in_briefly(self) -> bool:
        """The same, before a slice that takes only a fraction of a millisecond."""
        return self.check_in()

    def make_room(self, size: int) -> bool:
        """Called before the call comes to hold so many bytes, and may make it wait. Says whether it may."""
        return True


class Limits:
    """A call's limits. Their clock starts when they are made, and all the call's searches share it."""

    def __init__(
        self, max_states: int, seconds: float = math.inf, supervisor: Supervisor | None = None
    ) -> None:
        self.max_states = max_states
        self._seconds = seconds
        self.supervisor = supervisor or Supervisor()
        self._end = self.supervisor.now() + seconds

    def interruption(self, *, is_brief: bool = False) -> StopReason | None:
        """Why no more work may start, however small. Ask it between slices of work."""
        if self.supervisor.check_in_briefly() if is_brief else self.supervisor.check_in():
            return StopReason.STOPPED
        return StopReason.TIME_LIMIT if self._seconds_left() <= 0 else None

    def part(self, max_states: float = math.inf, time_share: float = 1) -> "Limits":
        """Limits for one search of several: at most `max_states`, and a share of the time that is left."""
        states = int(min(max_states, self.max_states))
        return Limits(states, self._seconds_left() * time_share, self.supervisor)

    def renewed(self) -> "Limits":
        """The same limits with their time starting now, for the next of many deals."""
        return Limits(self.max_states, self._seconds, self.supervisor)

    def _seconds_left(self) -> float:
        return self._end - self.supervisor.now()


class MemoryBudget:
    """A cap on the bytes of all the searches that run at one time."""

    def __init__(self, cap: int, small_searches: int = 0) -> None:
        """One call leaves room for so many small searches, or half of the cap if that is less."""
        self.cap, self.used = cap, 0
        self.most_for_one = cap - min(small_searches * SMALL_SEARCH_BYTES, cap // 2)
        self._lock = threading.Lock()

    def change(self, holder: Supervisor, change: int) -> bool:
        """Takes or gives back so many bytes, unless there is no room for them."""
        wanted = holder.bytes_held + change
        if change > 0 and (wanted > self.most_for_one or not holder.make_room(wanted)):
            return False
        with self._lock:
            if has_room := self.used + change <= self.cap:
                self.used += change
                holder.bytes_held += change
            return has_room

    @contextmanager
    def holding(self, holder: Supervisor, size: int) -> Iterator[bool]:
        """Counts memory that is not a search's own. It leaves the call half of its room for searches."""
        is_held = self.change(holder, size := min(size, self.most_for_one // 2))
        try:
            yield is_held
        finally:
            self.change(holder, -size if is_held else 0)
