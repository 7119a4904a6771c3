"""A deal's difficulty: the fewest free cells that win it."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING, NamedTuple

from freecell_service.analysis.budget import Budget
from freecell_service.game import DECK, STANDARD_RULES, GameError, Position
from freecell_service.solver import Limits, Result, SolutionKind, StopReason, Verdict

if TYPE_CHECKING:
    from freecell_service.solver import Solver

MOST_CELLS_TRIED = 7


class Difficulty(enum.Enum):
    """Each value is the most free cells that a deal of the class needs."""

    EASY = 1
    MEDIUM = 2
    HARD = 3
    EXPERT = 4
    IMPOSSIBLE = MOST_CELLS_TRIED + 1

    @classmethod
    def of(cls, cells_needed: int) -> Difficulty:
        return next(difficulty for difficulty in cls if cells_needed <= difficulty.value)


class Rating(NamedTuple):
    cells_at_least: int
    """The deal is proved lost with fewer."""
    exact: bool
    """Whether that many win."""
    difficulty: Difficulty | None
    """Set once the class is proved, which may be without the exact number."""
    stop_reason: StopReason | None = None


def check_rateable(layout: Position) -> None:
    if not layout.setup.is_standard:
        raise GameError("only FreeCell with eight columns and four cells is rated")
    if sum(map(len, layout.columns)) != len(DECK):
        raise GameError("only a layout with all its cards in the columns is rated")


def rate_deal(solver: Solver, layout: Position, limits: Limits) -> Rating:
    """Tries more and more cells until the deal is won. The limits cover the whole call."""
    budget = Budget(solver, limits)
    # No cell and one cell make the same class, so the first search leaves enough for the second.
    without_cells = solve_with_cells(
        budget, layout, 0, max_states=max(1, limits.max_states / 2), time_share=1 / 2
    )
    if without_cells.verdict is Verdict.SOLVABLE:
        return Rating(0, True, Difficulty.EASY)
    at_least = int(without_cells.verdict is Verdict.UNSOLVABLE)
    for cells in range(1, MOST_CELLS_TRIED + 1):
        result = solve_with_cells(budget, layout, cells, max_states=limits.max_states)
        if result.verdict is Verdict.SOLVABLE:
            exact = cells == at_least
            return Rating(at_least, exact, Difficulty.of(cells), None if exact else without_cells.stop_reason)
        if result.verdict is Verdict.UNKNOWN:
            break
        at_least = cells + 1
    is_impossible = Difficulty.of(at_least) is Difficulty.IMPOSSIBLE
    return Rating(at_least, False, Difficulty.IMPOSSIBLE if is_impossible else None, result.stop_reason)


def solve_with_cells(
    budget: Budget, layout: Position, cells: int, *, max_states: float, time_share: float = 1
) -> Result:
    position = Position(layout.columns, (None,) * cells)
    return budget.solve(
        position, STANDARD_RULES, SolutionKind.NONE, max_states=max_states, time_share=time_share
    )
