import pytest

from freecell_service.solver import MemoryBudget, Solver
from freecell_service.solver.engine import DecidingEngine


@pytest.fixture(scope="session")
def solver():
    return Solver(MemoryBudget(1 << 30))


@pytest.fixture
def engine():
    return DecidingEngine()
