"""Looking for the shortest solution: beams lower the best length, and A* raises the bound to meet it."""

from typing import NamedTuple

import numpy as np

from freecell_service.game import AutoPlay, Position, Supermove
from freecell_service.solver.engine import Engine
from freecell_service.solver.entry import advance_astar
from freecell_service.solver.jit.records import Array
from freecell_service.solver.limits import Limits, MemoryBudget
from freecell_service.solver.memory import MOST_NODES, Arena
from freecell_service.solver.optimal.astar import HEADROOM, AStar
from freecell_service.solver.results import Result, StopReason
from freecell_service.solver.search.base import Status
from freecell_service.solver.search.shortening import WIDE_BEAM, Shortener, counted_moves, states_per_width
from freecell_service.solver.solution.replay import replay
from freecell_service.solver.traits import Ruleset, Shortcut


class _Schedule(NamedTuple):
    widths: tuple[int, ...]
    """Of the beams, for as long as the states last."""
    patience: int
    """Before a beam, A* may have this many states for each unit of its width."""


_WIDTHS = (250, *(WIDE_BEAM * 4**step for step in range(5)))
_USUAL = _Schedule(_WIDTHS, patience=8)
_WITH_MACROS = _Schedule(_WIDTHS[:3], patience=64)
"""There A* mostly comes to its end, and a beam only spares it a part of the last f-value."""

WORK_PER_SLICE = 200_000
_RESIDENT_NODES = 1 << 12


class Optimiser:
    """A* has memory of its own, so that it can wait while a beam runs."""

    def __init__(self, memory: MemoryBudget, shortener: Shortener) -> None:
        self._arena = Arena(memory, _RESIDENT_NODES)
        self._engine = Engine(AStar)
        self._shortener = shortener
        self._states = 0

    def optimise(self, won: Result, position: Position, ruleset: Ruleset, limits: Limits) -> Result:
        """The same result with a bound, more states, and the best solution that the limits allow."""
        uses_macros = Shortcut.MACRO_MOVES in ruleset.shortcuts
        widths, patience = _WITH_MACROS if uses_macros else _USUAL
        self._start(position, ruleset, uses_macros)
        try:
            widest = 0
            for width in widths:
                half_of_the_rest = self._states + (limits.max_states - won.states) // 2
                won = self._search(won, position, ruleset, min(width * patience, half_of_the_rest), limits)
                per_width = states_per_width(len(won.moves), position, ruleset)
                affordable = min(width, (limits.max_states - won.states) // per_width)
                if won.is_shortest or affordable <= 2 * widest or limits.interruption():
                    break
                won, widest = self._shortener.shorten(won, position, ruleset, affordable, limits), affordable
            return self._search(won, position, ruleset, MOST_NODES, limits)
        finally:
            self._arena.release()

    def _start(self, position: Position, ruleset: Ruleset, uses_macros: bool) -> None:
        engine, self._states = self._engine, 0
        engine.set_game(position, ruleset)
        engine.record.bound.moves_runs = ruleset.rules.supermove is not Supermove.SINGLE_CARD
        engine.record.uses_macros, engine.record.has_started = uses_macros, False

    def _search(
        self, won: Result, position: Position, ruleset: Ruleset, pause_at: int, limits: Limits
    ) -> Result:
        """Takes A* on until the result is proved, it has so many states, or a limit stops it."""
        others, f_limit = won.states - self._states, counted_moves(len(won.moves), position, ruleset)
        self._engine.search.max_states = min(limits.max_states - others, MOST_NODES)
        path = np.empty((len(won.moves), 2), np.int64)
        status, f_value, stopped = self._advance(path, f_limit, pause_at, limits)
        at_least = max(1, f_value + len(won.moves) - f_limit)
        won = won._replace(states=others + self._states, at_least=at_least)
        if status == Status.WON:
            path, finish_early = (
                path[: self._engine.record.path_length],
                ruleset.rules.auto_play is AutoPlay.NONE,
            )
            moves, notations = self._engine.solution(self._arena.memory, finish_early=finish_early, path=path)
            replay(position, ruleset.rules, moves)
            won = won._replace(moves=moves, notations=notations)
        if at_least > len(won.moves):
            raise AssertionError(f"the bound for {position!r} is above a win's length")
        return won._replace(shortening_stopped=None if won.is_shortest else stopped)

    def _advance(
        self, path: Array, f_limit: int, pause_at: int, limits: Limits
    ) -> tuple[int, int, StopReason]:
        """Returns the status, the f-value, and why the search went no further."""
        box, arena, work = self._engine.box, self._arena, 0  # no work before the limits have been asked
        while True:
            room = arena.room - HEADROOM
            status, self._states, f_value = advance_astar(
                path, box, arena.memory, f_limit, min(room, pause_at), work
            )
            if status != Status.RUNNING or f_value >= f_limit or self._states >= pause_at:
                return status, f_value, StopReason.STATE_LIMIT
            if reason := limits.interruption():
                return status, f_value, reason
            if self._states >= room and not arena.grow(limits.max_states + HEADROOM + 1, limits):
                return status, f_value, StopReason.MEMORY_LIMIT
            work = WORK_PER_SLICE
