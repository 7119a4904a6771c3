"""The solver: whether a position can be won, and how. docs/solver.md explains the search."""

from freecell_service.solver.limits import Limits, Supervisor
from freecell_service.solver.memory import MemoryBudget
from freecell_service.solver.results import Result, SolutionKind, StopReason, Verdict
from freecell_service.solver.solver import Solver
from freecell_service.solver.startup import is_compiled, warm_up

__all__ = [
    "Limits",
    "MemoryBudget",
    "Result",
    "SolutionKind",
    "Solver",
    "StopReason",
    "Supervisor",
    "Verdict",
    "is_compiled",
    "warm_up",
]
