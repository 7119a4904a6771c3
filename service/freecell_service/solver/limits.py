"""When a search gives up."""

import math
import time

from freecell_service.solver.results import StopReason


class Supervisor:
    """Whoever runs a search. This one keeps the real time, and never interferes."""

    def now(self) -> float:
        """Seconds on a clock that stands still while the search is made to wait."""
        return time.monotonic()

    def check_in(self) -> bool:
        """Called every few milliseconds, and may make the search wait. Says whether it must stop."""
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

    def interruption(self) -> StopReason | None:
        """Why no more work may start, however small. Ask it between slices of work."""
        if self._supervisor.check_in():
            return StopReason.STOPPED
        return StopReason.TIME_LIMIT if self._seconds_left() <= 0 else None

    def part(self, max_states: float = math.inf, time_share: float = 1) -> "Limits":
        """Limits for one search of several: at most `max_states`, and a share of the time that is left."""
        states = int(min(max_states, self.max_states))
        return Limits(states, self._seconds_left() * time_share, self._supervisor)

    def renewed(self) -> "Limits":
        """The same limits with their time starting now, for the next of many deals."""
        return Limits(self.max_states, self._seconds, self._supervisor)

    def _seconds_left(self) -> float:
        return self._end - self._supervisor.now()
