"""The solver: whether a position can be won, and how. docs/solver.md explains the search.

It may import `game`, NumPy, Numba, llvmlite and platformdirs.

`Solver`, `warm_up` and `is_compiled` load NumPy and LLVM when they are first asked for, which takes a
moment. A module that only annotates with `Solver` therefore imports it for type checking alone.
"""

import importlib
from typing import TYPE_CHECKING

from freecell_service.solver.limits import Limits, MemoryBudget, Supervisor
from freecell_service.solver.results import Result, SolutionKind, StopReason, Verdict
from freecell_service.solver.traits import Shortcut, ruleset_of

if TYPE_CHECKING:
    from freecell_service.solver.solver import Solver
    from freecell_service.solver.startup import is_compiled, warm_up

__all__ = [
    "Limits",
    "MemoryBudget",
    "Result",
    "Shortcut",
    "SolutionKind",
    "Solver",
    "StopReason",
    "Supervisor",
    "Verdict",
    "is_compiled",
    "ruleset_of",
    "warm_up",
]

_COMPILED = {"Solver": "solver", "is_compiled": "startup", "warm_up": "startup"}


def __getattr__(name: str) -> object:
    if name not in _COMPILED:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"{__name__}.{_COMPILED[name]}"), name)
