"""Getting the kernels ready before the first caller waits for them."""

from freecell_service.game import STANDARD_RULES, STANDARD_SETUP, Position
from freecell_service.solver.jit.calling import EntryPoint
from freecell_service.solver.limits import Limits, MemoryBudget
from freecell_service.solver.results import SolutionKind
from freecell_service.solver.simulation.games import effort_bounds
from freecell_service.solver.solver import Solver

_LIMITS = Limits(max_states=2000)
_MEMORY = 1 << 24


def warm_up() -> None:
    """Compiles every kernel, or loads it from the cache, by scoring a deal and solving it in each way."""
    next(effort_bounds(Position.deal(1).columns))
    solver = Solver(MemoryBudget(_MEMORY))
    solver.solve_deals([1], STANDARD_SETUP, STANDARD_RULES, _LIMITS)
    solver.solve(Position.deal(1), STANDARD_RULES, _LIMITS, SolutionKind.SHORT)
    solver.solve(Position.deal(1), STANDARD_RULES, _LIMITS, SolutionKind.SHORTEST)


def is_compiled() -> bool:
    """Whether `warm_up` will be quick, because all the machine code is in the cache."""
    return all(entry_point.is_cached for entry_point in EntryPoint.every)
