import pytest

from freecell_service.solver import MemoryBudget, Solver
from freecell_service.solver.engine import Engine, load_weights
from freecell_service.solver.kernels.schedule import Decider


@pytest.fixture(scope="session")
def solver():
    return Solver(MemoryBudget(1 << 30))


@pytest.fixture
def engine():
    engine = Engine(Decider)
    engine.record.scout.evaluator.weights[:] = load_weights("dive")
    return engine
