"""One call's states, spread over the searches that it makes."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Self

from freecell_service.game import Position, Rules
from freecell_service.solver import Limits, Result, SolutionKind

if TYPE_CHECKING:
    from freecell_service.solver import Solver

VERDICTS_SHARE = 3 / 4


class Budget:
    """Runs searches that together stay within the limits."""

    def __init__(self, solver: Solver, limits: Limits) -> None:
        self.limits = limits
        self.states_left = limits.max_states
        self._solver = solver

    @classmethod
    def for_verdicts(cls, solver: Solver, limits: Limits) -> Self:
        """The most that verdicts may take, in a call that goes on to measure distances."""
        return cls(solver, limits.part(math.ceil(limits.max_states * VERDICTS_SHARE), VERDICTS_SHARE))

    def rest_of(self, limits: Limits) -> Limits:
        """The call's limits, less the states that were spent here."""
        return limits.part(limits.max_states - (self.limits.max_states - self.states_left))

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
        limits = self.limits.part(min(max_states, self.states_left), time_share)
        result = self._solver.solve(position, rules, limits, kind)
        self.states_left -= result.states
        return result
