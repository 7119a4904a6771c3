"""A deal's score: how hard it is for a player who does not begin perfectly.

The solver wins nearly every fresh deal at once, which says little. So we open the deal carelessly in sixteen
fixed ways, and its *effort* is the logarithm of the product of the states that the solver then takes. Only
whole numbers and fixed state limits are used, so every replica gets the same score. docs/coaching.md says how
the measure was chosen and checked.
"""

from __future__ import annotations

import bisect
import functools
import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from freecell_service.game import STANDARD_COLUMNS, STANDARD_RULES, Position
from freecell_service.solver import Limits, SolutionKind, StopReason, Verdict

if TYPE_CHECKING:
    from freecell_service.solver import Solver

SCORES = range(1, 101)
PERCENTILES = Path(__file__).with_name("percentiles.json")
"""Written by `training.percentiles`: for each score but the last, its hardest sampled deal and its effort."""

PATIENCE = 1_000
"""The states after which a try is given up. A try that is lost counts as many."""
DOUBLING_WEIGHT = 16
"""What it adds to the effort if one try takes twice the states."""


class Opening(NamedTuple):
    cells: int
    """How many the player makes use of."""
    parked: tuple[int, ...]
    """The columns, from 0, whose exposed cards go to the cells."""


OPENINGS = tuple(
    Opening(cells, tuple((first + step) % STANDARD_COLUMNS for step in steps))
    for cells, steps in ((3, (0, 1)), (4, (0, 0, 3)))
    for first in range(STANDARD_COLUMNS)
)


class Measure(NamedTuple):
    value: int | None
    """None unless the deal is proved winnable."""
    stop_reason: StopReason | None = None
    """What kept a deal from being measured. None if it is lost."""


def score_deal(solver: Solver, deal: Position, limits: Limits) -> Measure:
    """The percentile of the deal's effort. `limits.max_states` applies to each search."""
    effort = measure_effort(solver, deal, limits)
    if effort.value is None:
        return effort
    return Measure(SCORES[bisect.bisect_left(_highest_efforts(), effort.value)])


def measure_effort(solver: Solver, deal: Position, limits: Limits) -> Measure:
    """The limits can withhold a deal's effort, but never change it."""
    states, won = [], False
    for opening in OPENINGS:
        result = solver.solve(
            _opened(deal, opening), STANDARD_RULES, limits.part(PATIENCE), SolutionKind.NONE
        )
        gave_up = result.stop_reason is StopReason.STATE_LIMIT and limits.max_states >= PATIENCE
        if result.stop_reason and not gave_up:
            return Measure(None, result.stop_reason)
        won |= result.verdict is Verdict.SOLVABLE
        states.append(result.states if result.verdict is Verdict.SOLVABLE else PATIENCE)
    if not won:  # the openings are legal, so a win after any of them is a win of the deal
        result = solver.solve(deal, STANDARD_RULES, limits, SolutionKind.NONE)
        if result.verdict is not Verdict.SOLVABLE:
            return Measure(None, result.stop_reason)
    return Measure((math.prod(states) ** DOUBLING_WEIGHT).bit_length())


def _opened(deal: Position, opening: Opening) -> Position:
    columns = list(map(list, deal.columns))
    parked = [columns[index].pop() for index in opening.parked if columns[index]]
    return Position(tuple(map(tuple, columns)), (*parked, *[None] * (opening.cells - len(parked))))


@functools.cache
def _highest_efforts() -> list[int]:
    return [mark["effort"] for mark in json.loads(PERCENTILES.read_bytes())]
