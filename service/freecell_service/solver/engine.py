"""A search's record, as Python drives it: the one place where the game's types become the kernels'."""

import functools
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from freecell_service.game import AutoPlay, Build, Fill, Move, Position, Rules, Setup
from freecell_service.solver.entry import TRACE, decide_all, write_solution
from freecell_service.solver.jit.records import Array, Record, zeros
from freecell_service.solver.model.cardsets import CARDS, RANKS
from freecell_service.solver.model.context import AS_ALLOWED, AS_SEARCHED, MAX_CELLS, MAX_COLUMNS
from freecell_service.solver.model.forcing import FORCINGS
from freecell_service.solver.model.tree import Memory
from freecell_service.solver.search.base import Search
from freecell_service.solver.search.decide import Decider
from freecell_service.solver.solution.player import Player
from freecell_service.solver.solution.replay import read_codes
from freecell_service.solver.solution.supermoves import MOST_STEPS_PER_RUN
from freecell_service.solver.starts import ROW_BYTES, flattened
from freecell_service.solver.traits import Ruleset, Shortcut

_Record = TypeVar("_Record", bound=Record)

WEIGHTS = Path(__file__).with_name("weights")

_USUAL_PATH = 256
_NO_STARTS = np.empty((0, ROW_BYTES), np.uint8)


@functools.cache
def load_weights(name: str) -> Array:
    with np.load(WEIGHTS / f"{name}.npz") as file:
        return np.array(file["weights"], np.int16)


def best_first_network(setup: Setup) -> str:
    """The name of a game's weights. FreeCell's serve wherever any card fills a column."""
    if setup.fill is Fill.ANY_CARD:
        return "best_first"
    return "best_first_kings_only_by_suit" if setup.build is Build.SAME_SUIT else "best_first_kings_only"


@functools.lru_cache
def _capacities(fill: Fill, rules: Rules) -> Array:
    """The limit on runs as a table, in the shape of `Context.capacity`."""
    table = np.empty((2, MAX_CELLS + 1, MAX_COLUMNS + 1), np.int8)
    for to_empty, cells, columns in np.ndindex(table.shape):
        table[to_empty, cells, columns] = min(
            rules.capacity(fill, cells, columns, to_empty_column=bool(to_empty)), RANKS
        )
    return table


def _room_for(steps: int) -> tuple[Array, Array, Array]:
    """The first three arguments of `write_solution`, for a path of up to so many steps."""
    rows = steps * MOST_STEPS_PER_RUN + CARDS
    return np.empty(rows, np.int64), np.empty((rows, 2), np.int64), np.empty((steps, 2), np.int64)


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
        self._player_box = zeros(1, Player.dtype())
        self._room = _room_for(_USUAL_PATH)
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
        context, setup, rules = (
            self.search.context,
            ruleset.setup,
            ruleset.rules,
        )
        context.columns, context.cell_count = setup.columns, setup.free_cells
        context.by_suit, context.fillers = (
            setup.build is Build.SAME_SUIT,
            sum(1 << card for card in setup.column_fillers),
        )
        context.takes_back = Shortcut.NEVER_TAKE_BACK not in shortcuts
        context.needs_runs = Shortcut.IGNORE_RUNS not in shortcuts
        context.prunes_untidy = Shortcut.TIDY_POSITIONS in shortcuts
        context.abstracts = Shortcut.ABSTRACTION in shortcuts
        has_auto_play = rules.auto_play is not AutoPlay.NONE
        context.auto_plays = auto_plays = has_auto_play and Shortcut.IGNORE_AUTO_PLAY not in shortcuts
        context.settles_start = not auto_plays or rules.auto_play_at_start
        automatic = AutoPlay.ALL if setup.build is Build.SAME_SUIT or not has_auto_play else rules.auto_play
        self._search_box["context"]["forcing"][0] = FORCINGS[automatic if auto_plays else ruleset.forcing]
        context.capacity[AS_ALLOWED] = _capacities(setup.fill, rules)
        context.capacity[AS_SEARCHED] = _capacities(setup.fill, rules if context.needs_runs else Rules())
        self._player_box["auto_play"][0], self._player_box["has_auto_play"] = (
            FORCINGS[automatic],
            has_auto_play,
        )
        self._player_box["may_postpone"] = has_auto_play and Shortcut.POSTPONE_MOVES_HOME in shortcuts

    def solution(
        self, memory: Memory, *, finish_early: bool, path: Array | None = None
    ) -> tuple[tuple[Move, ...], tuple[str, ...]]:
        """The player's moves and their texts, for a search that has won or for a path. They are unchecked.

        With `finish_early`, the cards go straight home as soon as they all can. Only under auto-play can that
        take more moves than the steps that it replaces.
        """
        room, length = self._room, TRACE
        if path is not None:
            room, length = (*_room_for(len(path))[:2], path), len(path)
        while (
            count := write_solution(*room, length, self._search_box, self._player_box, memory, finish_early)
        ) < 0:
            room = _room_for(-count)
        return read_codes(room[0][:count].tolist())


class DecidingEngine(Engine[Decider]):
    """It needs only some win, so it takes every shortcut, and the network that was trained for the game."""

    def __init__(self) -> None:
        super().__init__(Decider)
        self._network = ""
        self._outcomes = np.empty((1, 2), np.int64)

    def decide(
        self, starts: Array, memory: Memory, max_states: int, room: int, steps: int
    ) -> list[tuple[int, int]]:
        """The status and the states of the first start, and of as many more as fit in the steps."""
        outcomes = self._outcomes if len(starts) <= 1 else np.empty((len(starts), 2), np.int64)
        count = decide_all(outcomes, starts, self.box, memory, max_states, room, steps)
        return outcomes[:count].tolist()  # type: ignore[no-any-return]

    def advance(self, memory: Memory, room: int, steps: int) -> tuple[int, int]:
        """Takes the last search on."""
        return self.decide(_NO_STARTS, memory, 0, room, steps)[0]

    def _shortcuts(self, ruleset: Ruleset) -> frozenset[Shortcut]:
        return ruleset.shortcuts

    def _write(self, ruleset: Ruleset, shortcuts: frozenset[Shortcut]) -> None:
        super()._write(ruleset, shortcuts)
        self._load_network(ruleset.setup)

    def _load_network(self, setup: Setup) -> None:
        if (network := best_first_network(setup)) != self._network:
            self._network = network
            self.record.expander.evaluator.weights[:] = load_weights(network)
