"""The facade: it runs the kernels a few milliseconds at a time, and minds the limits in between."""

import itertools
import math
import time
from collections.abc import Sequence

import numpy as np

from freecell_service.game import STANDARD_RULES, Position, Rules, Setup, Supermove, check_deal
from freecell_service.solver.abstraction.kinds import Kinds, choose_kinds
from freecell_service.solver.engine import DecidingEngine
from freecell_service.solver.entry import advance, decide_deals, start_search
from freecell_service.solver.limits import Limits, MemoryBudget
from freecell_service.solver.memory import MOST_NODES, Arena
from freecell_service.solver.optimal.shortest import Optimiser
from freecell_service.solver.results import Result, SolutionKind, StopReason, Verdict
from freecell_service.solver.search.base import Status
from freecell_service.solver.search.decide import HEADROOM
from freecell_service.solver.search.shortening import WIDE_BEAM, Shortener
from freecell_service.solver.solution.replay import perform

STEPS_IN_FIRST_SLICE = 32
"""Enough for 99 deals in 100, and over in a fraction of a millisecond whatever the game.

`solve` checks in once before each slice, so a supervisor can allow it this one alone.
"""
STEPS_PER_SLICE = 3000
DEALS_PER_SLICE = 256

_VERDICTS: dict[int, Verdict] = {Status.WON: Verdict.SOLVABLE, Status.EXHAUSTED: Verdict.UNSOLVABLE}
_UNFINISHED = (Status.RUNNING, Status.NEEDS_MEMORY)


class Solver:
    """Decides games, one at a time: use one for each thread. It holds the GIL only between slices."""

    def __init__(self, memory: MemoryBudget) -> None:
        self._arena = Arena(memory)
        self._engine = DecidingEngine()
        self._shortener = Shortener(self._arena)
        self._optimiser = Optimiser(memory, self._shortener)

    def solve(
        self, position: Position, rules: Rules, limits: Limits, kind: SolutionKind = SolutionKind.ANY
    ) -> Result:
        """The verdict depends on the position alone. The rules shape only the solution."""
        if position.is_won:
            return Result(Verdict.SOLVABLE, 0)
        if reason := limits.interruption() or (StopReason.STATE_LIMIT if limits.max_states < 1 else None):
            return Result(Verdict.UNKNOWN, 0, stop_reason=reason)
        engine, arena = self._engine, self._arena
        engine.set_position(position)
        engine.set_supermove(Supermove.STANDARD)
        try:
            start_search(engine.box, arena.memory, _state_limit(limits))
            status, states = advance(engine.box, arena.memory, arena.room, STEPS_IN_FIRST_SLICE)
            result = self._finish(status, states, limits)
            if result.verdict is not Verdict.SOLVABLE or kind is SolutionKind.NONE:
                return result
            steps = engine.winning_steps(arena.memory, rules.supermove)
            result = Result(Verdict.SOLVABLE, result.states, *perform(steps, position, rules))
            arena.release()
            return self._improve(result, position, rules, limits, kind)
        finally:
            arena.release()

    def solve_deals(
        self,
        numbers: Sequence[int],
        setup: Setup,
        rules: Rules,
        limits: Limits,
        kind: SolutionKind = SolutionKind.NONE,
        pause_after: float = math.inf,
    ) -> list[Result]:
        """What `solve` says of each deal, with the limits for each.

        It ends early, with at least one result, once `pause_after` seconds are over or it is told to stop.
        """
        results: list[Result] = []
        pause = time.monotonic() + pause_after
        while len(results) < len(numbers):
            done, limits = len(results), limits.renewed()
            if kind is SolutionKind.NONE and numbers[done] > 0:
                results += self._decide_some(numbers[done : done + DEALS_PER_SLICE], setup, limits)
            else:
                results.append(self.solve(Position.from_deal(numbers[done], setup), rules, limits, kind))
            if time.monotonic() >= pause or limits.interruption() is StopReason.STOPPED:
                break
        return results

    def prove(self, position: Position, limits: Limits) -> tuple[Result, Kinds]:
        """The verdict on a position of FreeCell and, for a loss, the kinds that its certificate needs."""
        result = self.solve(position, STANDARD_RULES, limits, SolutionKind.NONE)
        if result.verdict is not Verdict.UNSOLVABLE:
            return result, Kinds()
        rest = limits.part(limits.max_states - result.states)
        return result, choose_kinds(self._engine.record.refinement, self._refine_alone, rest)

    def _refine_alone(self, given: int, candidates: int, limits: Limits) -> Result:
        """On the position of the last search."""
        refinement = self._engine.record.refinement
        start_search(self._engine.box, self._arena.memory, _state_limit(limits))
        refinement.given, refinement.candidates, refinement.is_alone = given, candidates, True
        try:
            return self._finish(Status.RUNNING, 0, limits)
        finally:
            self._arena.release()

    def _improve(
        self, won: Result, position: Position, rules: Rules, limits: Limits, kind: SolutionKind
    ) -> Result:
        if rules.supermove is not Supermove.STANDARD:  # under which best-first searches search
            won = self._shortener.tidy(won, position, rules, limits)
        if kind is SolutionKind.SHORT:
            return self._shortener.shorten(won, position, rules, WIDE_BEAM, limits)
        if kind is SolutionKind.SHORTEST:
            return self._optimiser.optimise(won, position, rules, limits)
        return won

    def _decide_some(self, numbers: Sequence[int], setup: Setup, limits: Limits) -> list[Result]:
        """Decides the first of these deals, and as many more shuffled ones as fit in a slice."""
        engine, arena = self._engine, self._arena
        shuffled = np.fromiter(itertools.takewhile(lambda number: number > 0, numbers), np.int64)
        check_deal(int(shuffled.max()), setup)
        outcomes = np.empty((len(shuffled), 2), np.int64)
        engine.set_setup(setup)
        engine.set_supermove(Supermove.STANDARD)
        count = decide_deals(
            outcomes, shuffled, engine.box, arena.memory, _state_limit(limits), arena.room, STEPS_PER_SLICE
        )
        reached = outcomes[:count].tolist()
        limits = limits.renewed()  # only the last deal can have more to do
        try:
            return [self._finish(status, states, limits) for status, states in reached]
        finally:
            arena.release()

    def _finish(self, status: int, states: int, limits: Limits) -> Result:
        """Takes a search on from its last slice to its end."""
        arena = self._arena
        while status in _UNFINISHED:
            if reason := limits.interruption():
                return Result(Verdict.UNKNOWN, states, stop_reason=reason)
            if status == Status.NEEDS_MEMORY and not arena.grow(limits.max_states + HEADROOM):
                return Result(Verdict.UNKNOWN, states, stop_reason=StopReason.MEMORY_LIMIT)
            status, states = advance(self._engine.box, arena.memory, arena.room, STEPS_PER_SLICE)
        if status in _VERDICTS:
            return Result(_VERDICTS[status], states)
        return Result(Verdict.UNKNOWN, states, stop_reason=StopReason.STATE_LIMIT)


def _state_limit(limits: Limits) -> int:
    return min(limits.max_states, MOST_NODES)
