"""What a server lends to its handlers."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from freecell_service import solver
from freecell_service.settings import Settings

T = TypeVar("T")


class Resources:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.memory = solver.MemoryBudget(settings.search_memory, small_searches=settings.solver_threads)
        self._spare_solvers: list[solver.Solver] = []

    @cached_property
    def loops_solver(self) -> "solver.Solver":
        """The event loop's own. It would stall if it had to make a solver whenever all are lent."""
        return solver.Solver(self.memory)

    def with_solver(self, search: Callable[["solver.Solver"], T]) -> T:
        """There are only ever as many solvers as there have been searches running or paused at once."""
        try:
            lent = self._spare_solvers.pop()
        except IndexError:
            lent = solver.Solver(self.memory)
        try:
            return search(lent)
        finally:
            self._spare_solvers.append(lent)
