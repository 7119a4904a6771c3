"""A search's record, as Python drives it: a few milliseconds at a time, minding the limits in between."""

from collections.abc import Callable
from typing import Generic, Self, TypeVar

import numpy as np

from freecell_service.game import Move, Position
from freecell_service.solver.entry import decide_all
from freecell_service.solver.jit.records import Array, Record, zeros
from freecell_service.solver.limits import Limits
from freecell_service.solver.memory import MOST_NODES, Arena
from freecell_service.solver.networks import best_first_network, load_weights
from freecell_service.solver.results import StopReason
from freecell_service.solver.search.base import SPARE_NODES, Search, Status
from freecell_service.solver.search.decide import Decider
from freecell_service.solver.solution.writer import Writer
from freecell_service.solver.starts import ROW_BYTES, flattened
from freecell_service.solver.traits import Ruleset
from freecell_service.solver.translation import describe_game

_Record = TypeVar("_Record", bound=Record)

STEPS_PER_SLICE = 3000

_UNFINISHED = (Status.RUNNING.value, Status.NEEDS_MEMORY.value)
_NO_STARTS = np.empty((0, ROW_BYTES), np.uint8)


class Engine(Generic[_Record]):
    """Holds a record with a `Search` in its field `search`, such as a `Beam` or an `AStar`.

    The end of a `with` block gives back the memory that its search took.
    """

    def __init__(self, record_type: type[_Record], arena: Arena) -> None:
        self.arena = arena
        self.box = zeros(1, record_type.dtype())
        self.record = record_type.inside(self.box)
        # Reaching into a record is slow from Python, so the parts that change often are looked up once.
        self.search = Search.inside(self.box["search"])
        self.context = self.search.context
        self._piles = self.search.start.piles.data.cast("B")
        self._writer = Writer(self.box["search"])
        self._ruleset: Ruleset | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.arena.release()

    def set_game(self, position: Position, ruleset: Ruleset) -> None:
        self.set_ruleset(ruleset)
        self._piles[:] = flattened(position.columns, position.cells)

    def set_ruleset(self, ruleset: Ruleset) -> None:
        if ruleset is not self._ruleset:
            self._describe(ruleset)
            self._ruleset = ruleset

    def run(
        self,
        advance: Callable[[], tuple[int, int]],
        limits: Limits,
        status: int = Status.RUNNING,
        states: int = 0,
    ) -> tuple[int, int, StopReason | None]:
        """Calls a kernel until its search ends. Returns the status, the states, and what stopped it early."""
        while status in _UNFINISHED:
            if reason := limits.interruption():
                return status, states, reason
            if status == Status.NEEDS_MEMORY and not self.arena.grow(limits.max_states + SPARE_NODES, limits):
                return status, states, limits.interruption() or StopReason.MEMORY_LIMIT
            status, states = advance()
        return status, states, None

    def solution(
        self, *, finish_early: bool, path: Array | None = None
    ) -> tuple[tuple[Move, ...], tuple[str, ...]]:
        return self._writer.write(self.arena.memory, finish_early=finish_early, path=path)

    def _describe(self, ruleset: Ruleset) -> None:
        describe_game(self.context, ruleset)
        self._writer.set_ruleset(ruleset)


class DecidingEngine(Engine[Decider]):
    """It needs only some win, and takes the network that was trained for the game."""

    def __init__(self, arena: Arena) -> None:
        super().__init__(Decider, arena)
        self._network = ""
        self._outcomes = np.empty((1, 2), np.int64)

    def start(self, starts: Array, limits: Limits, steps: int) -> list[tuple[int, int]]:
        """The status and the states of the first start, and of as many more as fit in the steps."""
        return self._decide(starts, min(limits.max_states, MOST_NODES), steps)

    def advance(self) -> tuple[int, int]:
        """Takes the last search on."""
        return self._decide(_NO_STARTS, 0, STEPS_PER_SLICE)[0]

    def _decide(self, starts: Array, max_states: int, steps: int) -> list[tuple[int, int]]:
        outcomes = self._outcomes if len(starts) <= 1 else np.empty((len(starts), 2), np.int64)
        count = decide_all(outcomes, starts, self.box, self.arena.memory, max_states, self.arena.room, steps)
        return outcomes[:count].tolist()  # type: ignore[no-any-return]

    def _describe(self, ruleset: Ruleset) -> None:
        super()._describe(ruleset)
        if (network := best_first_network(ruleset.setup)) != self._network:
            self._network = network
            self.record.expander.evaluator.weights[:] = load_weights(network)
