"""One call's limits, spread over the searches that it makes."""

import math

from freecell_service.game import Position, Rules
from freecell_service.solver import Limits, Result, SolutionKind, Solver, StopReason, Verdict, Watch


class Budget:
    """Runs searches until their states or their time are spent, or they are told to stop."""

    def __init__(self, solver: Solver, limits: Limits, *, states_per_search: bool = False) -> None:
        self.states_left = limits.max_states
        self._solver = solver
        self._stop = limits.stop
        self._watch = Watch(limits.seconds, limits.stop)
        self._states_per_search = states_per_search

    def interruption(self) -> StopReason | None:
        """Why no search may start, however small."""
        return self._watch.interruption()

    def solve(
        self,
        position: Position,
        rules: Rules,
        kind: SolutionKind = SolutionKind.ANY,
        *,
        max_states: float = math.inf,
        time_share: float = 1,
    ) -> Result:
        """Searches with at most `max_states` of the states that are left, and `time_share` of the time."""
        if position.is_won():
            return Result(Verdict.SOLVABLE, 0)
        states = int(min(max_states, self.states_left))
        seconds = self._watch.seconds_left() * time_share
        if reason := self.interruption() or (StopReason.STATE_LIMIT if states < 1 else None):
            return Result(Verdict.UNKNOWN, 0, stop_reason=reason)
        result = self._solver.solve(position, rules, Limits(states, seconds, self._stop), kind)
        if not self._states_per_search:
            self.states_left -= result.states
        return result
