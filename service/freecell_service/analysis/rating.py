"""How hard a deal is: its score, and its difficulty, which goes by the fewest free cells that win it."""

from __future__ import annotations

import enum
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from freecell_service.analysis.budget import Budget
from freecell_service.analysis.scoring import score_deal
from freecell_service.game import DECK, STANDARD_RULES, GameError, Position
from freecell_service.solver import Limits, Result, SolutionKind, StopReason, Verdict

if TYPE_CHECKING:
    from freecell_service.solver import Solver

MOST_CELLS_TRIED = 7


class Difficulty(enum.StrEnum):
    EASY = enum.auto()
    MEDIUM = enum.auto()
    HARD = enum.auto()
    EXPERT = enum.auto()
    IMPOSSIBLE = enum.auto()

    @classmethod
    def of(cls, cells_needed: int) -> Difficulty:
        return next((each for each in cls if cells_needed <= each.most_cells), cls.IMPOSSIBLE)

    @property
    def most_cells(self) -> int:
        """That a winnable deal of the class needs: from 1 for `EASY` to 4 for `EXPERT`."""
        return list(Difficulty).index(self) + 1


@dataclass(frozen=True, kw_only=True)
class Rating:
    cells_at_least: int
    """The deal is proved lost with fewer free cells."""
    exact: bool
    """Whether that many win."""
    difficulty: Difficulty | None
    """Set once the class is proved, which may be without the exact number."""
    score: int | None = None
    """From 1 to 100, how hard a fallible player finds it, once it is proved winnable."""
    stop_reason: StopReason | None = None
    """What kept the number of cells from being exact, or else what withheld the score."""
    score_stopped: StopReason | None = None


def check_rateable(layout: Position) -> None:
    if not layout.setup.is_standard:
        raise GameError("only FreeCell with eight columns and four cells is rated")
    if sum(map(len, layout.columns)) != len(DECK):
        raise GameError("only a layout with all its cards in the columns is rated")


def rate_deal(solver: Solver, layout: Position, limits: Limits) -> Rating:
    """The time covers the whole call. The score and the count of cells each have `limits.max_states`."""
    score, stopped = score_deal(solver, layout, limits)  # first: counting may take all the time
    rating = count_cells(solver, layout, limits)
    return replace(rating, score=score, stop_reason=rating.stop_reason or stopped, score_stopped=stopped)


def count_cells(solver: Solver, layout: Position, limits: Limits) -> Rating:
    """Tries more and more cells until the deal is won. The limits cover the whole call."""
    budget = Budget(solver, limits)
    # No cell and one cell make the same class, so the first search leaves enough for the second.
    without_cells = _solve_with_cells(
        budget, layout, 0, max_states=max(1, limits.max_states / 2), time_share=1 / 2
    )
    if without_cells.verdict is Verdict.SOLVABLE:
        return Rating(cells_at_least=0, exact=True, difficulty=Difficulty.EASY)
    at_least = int(without_cells.verdict is Verdict.UNSOLVABLE)
    for cells in range(1, MOST_CELLS_TRIED + 1):
        result = _solve_with_cells(budget, layout, cells, max_states=limits.max_states)
        if result.verdict is Verdict.SOLVABLE:
            exact = cells == at_least
            stopped = None if exact else without_cells.stop_reason
            return Rating(
                cells_at_least=at_least, exact=exact, difficulty=Difficulty.of(cells), stop_reason=stopped
            )
        if result.verdict is Verdict.UNKNOWN:
            break
        at_least = cells + 1
    difficulty = Difficulty.IMPOSSIBLE if Difficulty.of(at_least) is Difficulty.IMPOSSIBLE else None
    return Rating(cells_at_least=at_least, exact=False, difficulty=difficulty, stop_reason=result.stop_reason)


def _solve_with_cells(
    budget: Budget, layout: Position, cells: int, *, max_states: float, time_share: float = 1
) -> Result:
    position = Position(layout.columns, (None,) * cells)
    return budget.solve(
        position, STANDARD_RULES, SolutionKind.NONE, max_states=max_states, time_share=time_share
    )
