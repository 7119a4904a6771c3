import pytest

from freecell_service.game import Supermove
from freecell_service.solver import MemoryBudget, Solver
from freecell_service.solver.engine import Engine, load_weights


@pytest.fixture(scope="session")
def solver():
    return Solver(MemoryBudget(1 << 30))


@pytest.fixture
def engine():
    engine = Engine(load_weights("dive"))
    engine.set_supermove(Supermove.STANDARD)
    return engine
