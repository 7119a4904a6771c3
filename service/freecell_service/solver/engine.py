"""A search's record, as Python drives it: the one place where the game's types become the kernels'."""

import functools
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from freecell_service.game import STANDARD_SETUP, AutoPlay, Position, Rules, Setup, Supermove, Variant
from freecell_service.solver.entry import expand_path, find_path, goal_depth
from freecell_service.solver.jit.records import Array, Record, zeros
from freecell_service.solver.model.cardsets import CARDS, NO_CARD, RANKS
from freecell_service.solver.model.context import MAX_CELLS, MAX_COLUMNS
from freecell_service.solver.model.tree import Memory
from freecell_service.solver.search.base import Search
from freecell_service.solver.search.decide import Decider
from freecell_service.solver.solution.supermoves import MOST_STEPS_PER_RUN

_Record = TypeVar("_Record", bound=Record)

WEIGHTS = Path(__file__).with_name("weights")

_END_OF_PILE = bytes([NO_CARD])


@functools.cache
def load_weights(name: str) -> Array:
    with np.load(WEIGHTS / f"{name}.npz") as file:
        return np.array(file["weights"], np.int16)


def best_first_network(variant: Variant) -> str:
    """The name of a game's weights. FreeCell's serve wherever any card fills a column."""
    if not variant.kings_only:
        return "best_first"
    return "best_first_kings_only_by_suit" if variant.builds_by_suit else "best_first_kings_only"


@functools.cache
def _capacities(variant: Variant, supermove: Supermove) -> Array:
    """The rule as a table, in the shape of `Context.capacity`."""
    table = np.empty((2, MAX_CELLS + 1, MAX_COLUMNS + 1), np.int8)
    for to_empty, cells, columns in np.ndindex(table.shape):
        most = supermove.capacity(variant, cells, columns, to_empty_column=bool(to_empty))
        table[to_empty, cells, columns] = min(most, RANKS)
    return table


class Engine(Generic[_Record]):
    """Holds a record with a `Search` in its field `search`, such as a `Decider` or a `Beam`."""

    def __init__(self, record_type: type[_Record]) -> None:
        self.box = zeros(1, record_type.dtype())
        self.record = record_type.inside(self.box)
        self._search_box = self.box["search"]
        self.search = Search.inside(self._search_box)
        # Reaching into a record is slow from Python, so the parts that change often are looked up once.
        self._piles = self.search.start.piles.data.cast("B")
        self._capacity = self.search.context.capacity
        self._supermove = Supermove.STANDARD
        self._auto_plays = False
        self._write_setup(STANDARD_SETUP)

    def set_position(self, position: Position) -> None:
        self.set_setup(position.setup)
        unused = [()] * (MAX_COLUMNS - len(position.columns))
        piles = (*position.columns, *unused, [card for card in position.cells if card is not None])
        self._piles[:] = b"".join([bytes(pile).ljust(CARDS + 1, _END_OF_PILE) for pile in piles])

    def set_setup(self, setup: Setup) -> None:
        """For numbered deals. A position brings its own."""
        if setup != self._setup:
            self._write_setup(setup)

    def set_supermove(self, supermove: Supermove) -> None:
        self._supermove = supermove
        self._capacity[:] = _capacities(self._setup.variant, supermove)

    def set_rules(self, rules: Rules) -> None:
        """For a search that counts the player's moves."""
        self.set_supermove(rules.supermove)
        self.search.context.auto_plays = self._auto_plays = rules.auto_play is AutoPlay.MICROSOFT

    def _write_setup(self, setup: Setup) -> None:
        self._setup, context, variant = setup, self.search.context, setup.variant
        context.columns, context.cell_count = setup.columns, setup.free_cells
        context.by_suit, context.dealt_to_cells = variant.builds_by_suit, len(variant.dealt_cells)
        context.fillers = sum(1 << card for card in variant.column_fillers)
        self.set_supermove(self._supermove)

    def winning_steps(self, memory: Memory, supermove: Supermove) -> Array:
        """All the steps of a search that has won, with its runs split to fit this rule."""
        path = np.empty((goal_depth(self._search_box, memory), 2), np.int64)
        path = path[: find_path(path, self._search_box, memory)]
        self.set_supermove(supermove)  # only now: the path is traced under the rule of the search
        return self.steps_of(path)

    def steps_of(self, path: Array) -> Array:
        """A path with the forced moves that the player must make, and its runs split to fit the rule."""
        if self._auto_plays:
            return path
        steps = np.empty((len(path) * MOST_STEPS_PER_RUN + CARDS, 2), np.int64)
        return steps[: expand_path(steps, path, self._search_box)]


class DecidingEngine(Engine[Decider]):
    """Best-first searches with the network that was trained for the game at hand."""

    def __init__(self) -> None:
        self._network = ""
        super().__init__(Decider)

    def _write_setup(self, setup: Setup) -> None:
        super()._write_setup(setup)
        if (network := best_first_network(setup.variant)) != self._network:
            self._network = network
            self.record.expander.evaluator.weights[:] = load_weights(network)
