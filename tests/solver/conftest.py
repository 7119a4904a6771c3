import pytest

from freecell_service.solver import MemoryBudget, Solver


@pytest.fixture(scope="session")
def solver():
    return Solver(MemoryBudget(1 << 30))
