import pytest

from freecell_service.solver import MemoryBudget, Solver, warm_up


class WatchedSolver(Solver):
    """The real solver, which also keeps each search's result, and each position's latest state limit."""

    def __init__(self):
        super().__init__(MemoryBudget(512 * 2**20))
        self.results = []
        self.granted = {}

    def propose(self, position, rules, limits, *kind):
        self.granted[position] = limits.max_states
        self.results.append(super().propose(position, rules, limits, *kind))
        return self.results[-1]

    def states_used(self):
        return sum(result.states for result in self.results)


@pytest.fixture(scope="session")
def compiled():
    warm_up()


@pytest.fixture
def solver(compiled):
    return WatchedSolver()
