"""The solver: whether a position can be won, and how. docs/solver.md explains the search."""

from freecell_service.solver.memory import MemoryBudget
from freecell_service.solver.results import Limits, Result, SolutionKind, StopReason, Verdict
from freecell_service.solver.solver import Solver
from freecell_service.solver.startup import is_compiled, warm_up
from freecell_service.solver.watch import Watch

__all__ = [
    "Limits",
    "MemoryBudget",
    "Result",
    "SolutionKind",
    "Solver",
    "StopReason",
    "Verdict",
    "Watch",
    "is_compiled",
    "warm_up",
]
