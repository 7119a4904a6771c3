"""A search's record, as Python drives it: the one place where the game's types become the kernels'."""

import functools
from pathlib import Path

import numpy as np

from freecell_service.game import Position, Setup, Supermove, Variant
from freecell_service.solver.kernels.cardsets import CARDS, NO_CARD, RANKS
from freecell_service.solver.kernels.entry import find_plan, goal_depth, spell_out
from freecell_service.solver.kernels.search import Search
from freecell_service.solver.kernels.spelling import MOST_STEPS_PER_RUN
from freecell_service.solver.kernels.state import COLUMNS, MAX_CELLS
from freecell_service.solver.kernels.table import Memory
from freecell_service.solver.native.records import Array, zeros

WEIGHTS = Path(__file__).with_name("weights")

_END_OF_PILE = bytes([NO_CARD])


@functools.cache
def load_weights(name: str) -> Array:
    with np.load(WEIGHTS / f"{name}.npz") as file:
        return np.array(file["weights"], np.int16)


@functools.cache
def _capacities(supermove: Supermove) -> Array:
    """The rule as a table, in the shape of `Setting.capacity`."""
    table = np.empty((2, MAX_CELLS + 1, COLUMNS + 1), np.int8)
    for to_empty, cells, columns in np.ndindex(table.shape):
        most = supermove.capacity(Variant.FREECELL, cells, columns, to_empty_column=bool(to_empty))
        table[to_empty, cells, columns] = min(most, RANKS)
    return table


class Engine:
    def __init__(self, weights: Array) -> None:
        self.box = zeros(1, Search.dtype())
        self.search = Search.inside(self.box)
        self.search.evaluator.weights[:] = weights
        # Reaching into a record is slow from Python, so the parts that change often are looked up once.
        self._start = self.search.start
        self._piles = self._start.piles.data.cast("B")
        self._capacity = self.search.setting.capacity
        self._cell_count = 0

    def set_position(self, position: Position) -> None:
        piles = (*position.columns, [card for card in position.cells if card is not None])
        self.set_setup(position.setup)
        self._piles[:] = b"".join([bytes(pile).ljust(CARDS + 1, _END_OF_PILE) for pile in piles])

    def set_setup(self, setup: Setup) -> None:
        if (setup.variant, setup.columns) != (Variant.FREECELL, COLUMNS):
            raise NotImplementedError(setup)
        count = setup.free_cells
        if count != self._cell_count:
            self._cell_count = self._start.cell_count = count

    def set_supermove(self, supermove: Supermove) -> None:
        self._capacity[:] = _capacities(supermove)

    def winning_steps(self, memory: Memory, supermove: Supermove) -> Array:
        """All the steps of a search that has won, with its runs split to fit this rule."""
        plan = np.empty((goal_depth(self.box, memory), 2), np.int64)
        plan = plan[: find_plan(plan, self.box, memory)]
        self.set_supermove(supermove)  # only now: the plan is traced under the rule of the search
        steps = np.empty((len(plan) * MOST_STEPS_PER_RUN + CARDS, 2), np.int64)
        return steps[: spell_out(steps, plan, self.box)]
