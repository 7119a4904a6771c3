"""Raising the lower bound with A*, which takes one of the goal's alternatives at a time.

It always takes the alternative with the lowest bound, until that has passed another's. Going back to one
starts its search again, which costs little: each f-value has several times the states of all before it.
"""

import heapq
from typing import Self

import numpy as np

from freecell_service.game import AutoPlay, Position
from freecell_service.solver.engine import Engine
from freecell_service.solver.entry import advance_astar
from freecell_service.solver.limits import Limits, MemoryBudget
from freecell_service.solver.memory import MOST_NODES, Arena
from freecell_service.solver.optimal.alternatives import free_moves
from freecell_service.solver.optimal.astar import AStar
from freecell_service.solver.results import Result, StopReason, Verdict
from freecell_service.solver.search.base import Status
from freecell_service.solver.solution.replay import replay
from freecell_service.solver.traits import Ruleset, Shortcut
from freecell_service.solver.translation import aim_at

WORK_PER_SLICE = 200_000
_RESIDENT_NODES = 1 << 12


class Raiser:
    """A* has memory of its own, so that it can wait while a beam runs. A `with` block gives it back."""

    def __init__(self, memory: MemoryBudget) -> None:
        self._engine = Engine(AStar, Arena(memory, _RESIDENT_NODES))

    def start(self, position: Position, ruleset: Ruleset, bounds: list[tuple[int, int]]) -> Self:
        """`bounds` are those of `Shortener.bounds`."""
        self._engine.set_game(position, ruleset)
        self._engine.record.uses_macros = Shortcut.MACRO_MOVES in ruleset.shortcuts
        self._position, self._ruleset, self._rules, self._bounds = position, ruleset, ruleset.rules, bounds
        self._needed: int | None = None
        self.states = self._states_of_needed = 0
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._engine.arena.release()

    @property
    def _at_least(self) -> int:
        return max(1, self._bounds[0][0])

    def has_reached(self, best: Result, too_long: int) -> bool:
        return self._at_least >= min(len(best.moves) or too_long, too_long)

    def search(self, best: Result, too_long: int, pause_at: int, limits: Limits) -> Result:
        """Goes on until the bound has reached the best win or `too_long`, or A* has taken so many states."""
        stopped = None
        while not (stopped or self.has_reached(best, too_long)):
            others = [bound + 1 for bound, _ in self._bounds[1:3]]
            until = min(len(best.moves) or too_long, too_long, *others)
            best, stopped = self._raise_lowest(best, until, pause_at, limits)
        if 0 < len(best.moves) < self._at_least:
            raise AssertionError(f"the bound for {self._position!r} is above a win's length")
        return best._replace(at_least=self._at_least, shortening_stopped=stopped)

    def _raise_lowest(
        self, best: Result, until: int, pause_at: int, limits: Limits
    ) -> tuple[Result, StopReason | None]:
        engine, (bound, needed) = self._engine, self._bounds[0]
        if needed != self._needed:
            engine.arena.release()
            aim_at(engine.context, self._ruleset, needed, is_exact=True)
            engine.record.has_started = False
            self._needed, self._states_of_needed = needed, 0
        before, free = self._states_of_needed, free_moves(needed, self._position, self._rules)
        engine.search.max_states = min(limits.max_states - best.states + before, MOST_NODES)
        path, pause_at = np.empty((until, 2), np.int64), pause_at - self.states + before

        def advance() -> tuple[int, int]:
            memory, room = engine.arena.memory, engine.arena.room
            return advance_astar(path, engine.box, memory, room, until - free, pause_at, WORK_PER_SLICE)

        status, self._states_of_needed, stopped = engine.run(advance, limits, states=before)
        self.states += self._states_of_needed - before
        best = best._replace(states=best.states + self._states_of_needed - before)
        if engine.record.has_started:
            bound = max(bound, int(engine.record.f_value) + free)
            heapq.heapreplace(self._bounds, (bound, needed))
        if status == Status.WON:
            finish_early = self._rules.auto_play is AutoPlay.NONE
            moves, notations = engine.solution(
                finish_early=finish_early, path=path[: engine.record.path_length]
            )
            replay(self._position, self._rules, moves)
            return best._replace(verdict=Verdict.SOLVABLE, moves=moves, notations=notations), None
        return best, stopped or (StopReason.STATE_LIMIT if bound < until else None)
