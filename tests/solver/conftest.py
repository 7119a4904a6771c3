import pytest

from freecell_service.game import STANDARD_RULES
from freecell_service.solver import MemoryBudget, Solver, ruleset_of
from freecell_service.solver.engine import DecidingEngine
from freecell_service.solver.memory import Arena


@pytest.fixture(scope="session")
def solver():
    return Solver(MemoryBudget(1 << 30))


@pytest.fixture
def engine():
    return _Engine(Arena(MemoryBudget(0)))


class _Engine(DecidingEngine):
    def set_position(self, position, rules=STANDARD_RULES):
        self.set_game(position, ruleset_of(position.setup, rules))
