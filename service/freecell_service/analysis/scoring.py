"""A deal's score: the percentile of the effort that it takes the player of `solver.simulation`.

Scores never change. The solver has no part in one, except to prove that the deal can be won.
"""

from __future__ import annotations

import bisect
import json
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from freecell_service.game import STANDARD_RULES, Position
from freecell_service.solver import Limits, SolutionKind, StopReason, Verdict

if TYPE_CHECKING:
    from freecell_service.solver import Solver

SCORES = range(1, 101)
HIGHEST_EFFORTS: list[int] = json.loads(Path(__file__).with_name("percentiles.json").read_bytes())
"""Of each score but the last. `training.percentiles` shows how they were found."""


class Score(NamedTuple):
    value: int | None
    stop_reason: StopReason | None = None
    """Set if a limit withheld the value."""


def score_deal(solver: Solver, deal: Position, limits: Limits) -> Score:
    """It has a value once the deal is proved winnable. The limits can withhold that, but never change it."""
    result = solver.solve(deal, STANDARD_RULES, limits, SolutionKind.NONE)
    if result.verdict is not Verdict.SOLVABLE:
        return Score(None, result.stop_reason)
    return score_among(SCORES, deal, limits)


def score_among(wanted: range, deal: Position, limits: Limits) -> Score:
    """What the deal scores if it can be won. The games end, with no value, once that cannot be as wanted."""
    from freecell_service.solver.simulation.games import effort_bounds  # It loads LLVM.

    for bounds in effort_bounds(deal.columns):
        if stop_reason := limits.interruption():
            return Score(None, stop_reason)
        lowest, highest = (SCORES[bisect.bisect_left(HIGHEST_EFFORTS, effort)] for effort in bounds)
        if highest < wanted[0] or lowest > wanted[-1]:
            return Score(None)
        if lowest == highest:
            break
    return Score(lowest)
