"""A search's record, as Python drives it: the one place where the game's types become the kernels'."""

import functools
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from freecell_service.game import AutoPlay, Position, Rules, Variant
from freecell_service.solver.entry import decide_all, expand_path, find_path, goal_depth
from freecell_service.solver.jit.records import Array, Record, zeros
from freecell_service.solver.model.cardsets import CARDS, RANKS
from freecell_service.solver.model.context import MAX_CELLS, MAX_COLUMNS
from freecell_service.solver.model.forcing import FORCINGS
from freecell_service.solver.model.tree import Memory
from freecell_service.solver.search.base import Search
from freecell_service.solver.search.decide import Decider
from freecell_service.solver.solution.supermoves import MOST_STEPS_PER_RUN
from freecell_service.solver.starts import ROW_BYTES, flattened
from freecell_service.solver.traits import Ruleset, Shortcut

_Record = TypeVar("_Record", bound=Record)

WEIGHTS = Path(__file__).with_name("weights")

_NO_STARTS = np.empty((0, ROW_BYTES), np.uint8)


@functools.cache
def load_weights(name: str) -> Array:
    with np.load(WEIGHTS / f"{name}.npz") as file:
        return np.array(file["weights"], np.int16)


def best_first_network(variant: Variant) -> str:
    """The name of a game's weights. FreeCell's serve wherever any card fills a column."""
    if not variant.kings_only:
        return "best_first"
    return "best_first_kings_only_by_suit" if variant.builds_by_suit else "best_first_kings_only"


@functools.lru_cache
def _capacities(variant: Variant, rules: Rules) -> Array:
    """The limit on runs as a table, in the shape of `Context.capacity`."""
    table = np.empty((2, MAX_CELLS + 1, MAX_COLUMNS + 1), np.int8)
    for to_empty, cells, columns in np.ndindex(table.shape):
        table[to_empty, cells, columns] = min(
            rules.capacity(variant, cells, columns, to_empty_column=bool(to_empty)), RANKS
        )
    return table


class Engine(Generic[_Record]):
    """Holds a record with a `Search` in its field `search`, such as a `Beam` or an `AStar`.

    Its searches count the player's moves, so they take no shortcut that could change the length of a win.
    """

    def __init__(self, record_type: type[_Record]) -> None:
        self.box = zeros(1, record_type.dtype())
        self.record = record_type.inside(self.box)
        self._search_box = self.box["search"]
        self.search = Search.inside(self._search_box)
        # Reaching into a record is slow from Python, so the parts that change often are looked up once.
        self._piles = self.search.start.piles.data.cast("B")
        self._capacity = self.search.context.capacity
        self._ruleset: Ruleset | None = None

    def set_game(self, position: Position, ruleset: Ruleset) -> None:
        self.set_ruleset(ruleset)
        self._piles[:] = flattened(position.columns, position.cells)

    def set_ruleset(self, ruleset: Ruleset) -> None:
        if ruleset is not self._ruleset:
            self._write(ruleset, self._shortcuts(ruleset))
            self._ruleset = ruleset

    def _shortcuts(self, ruleset: Ruleset) -> frozenset[Shortcut]:
        return ruleset.shortcuts - {Shortcut.IGNORE_AUTO_PLAY, Shortcut.IGNORE_RUNS}

    def _write(self, ruleset: Ruleset, shortcuts: frozenset[Shortcut]) -> None:
        context, setup, rules, variant = (
            self.search.context,
            ruleset.setup,
            ruleset.rules,
            ruleset.setup.variant,
        )
        context.columns, context.cell_count = setup.columns, setup.free_cells
        context.by_suit, context.fillers = (
            variant.builds_by_suit,
            sum(1 << card for card in variant.column_fillers),
        )
        context.takes_back = Shortcut.NEVER_TAKE_BACK not in shortcuts
        context.needs_runs = Shortcut.IGNORE_RUNS not in shortcuts
        context.prunes_untidy = Shortcut.TIDY_POSITIONS in shortcuts
        context.abstracts = Shortcut.ABSTRACTION in shortcuts
        self._auto_plays = rules.auto_play is not AutoPlay.NONE and Shortcut.IGNORE_AUTO_PLAY not in shortcuts
        context.auto_plays, context.settles_start = (
            self._auto_plays,
            not self._auto_plays or rules.auto_play_at_start,
        )
        # By suit, every auto-play rule sends all that can go.
        rule = rules.auto_play if self._auto_plays and not variant.builds_by_suit else ruleset.forcing
        assert rule is not None, "a game without auto-play has a rule for forcing"
        self._search_box["context"]["forcing"][0] = FORCINGS[rule]
        self._allowed = _capacities(variant, rules)
        self._searched = self._allowed if context.needs_runs else _capacities(variant, Rules())
        self._capacity[:] = self._searched

    def winning_steps(self, memory: Memory) -> Array:
        """All the steps of a search that has won."""
        path = np.empty((goal_depth(self._search_box, memory), 2), np.int64)
        return self.steps_of(path[: find_path(path, self._search_box, memory)])

    def steps_of(self, path: Array) -> Array:
        """A path with the forced moves that the player must make, and its runs split to fit the rules."""
        if self._auto_plays:
            return path
        steps = np.empty((len(path) * MOST_STEPS_PER_RUN + CARDS, 2), np.int64)
        self._capacity[:] = self._allowed
        count = expand_path(steps, path, self._search_box)
        self._capacity[:] = self._searched
        return steps[:count]


class DecidingEngine(Engine[Decider]):
    """It needs only some win, so it takes every shortcut, and the network that was trained for the game."""

    def __init__(self) -> None:
        super().__init__(Decider)
        self._network = ""

    def decide(
        self, starts: Array, memory: Memory, max_states: int, room: int, steps: int
    ) -> list[tuple[int, int]]:
        """The status and the states of the first start, and of as many more as fit in the steps."""
        outcomes = np.empty((max(len(starts), 1), 2), np.int64)
        count = decide_all(outcomes, starts, self.box, memory, max_states, room, steps)
        return outcomes[:count].tolist()  # type: ignore[no-any-return]

    def advance(self, memory: Memory, room: int, steps: int) -> tuple[int, int]:
        """Takes the last search on."""
        return self.decide(_NO_STARTS, memory, 0, room, steps)[0]

    def _shortcuts(self, ruleset: Ruleset) -> frozenset[Shortcut]:
        return ruleset.shortcuts

    def _write(self, ruleset: Ruleset, shortcuts: frozenset[Shortcut]) -> None:
        super()._write(ruleset, shortcuts)
        self._load_network(ruleset.setup.variant)

    def _load_network(self, variant: Variant) -> None:
        if (network := best_first_network(variant)) != self._network:
            self._network = network
            self.record.expander.evaluator.weights[:] = load_weights(network)
