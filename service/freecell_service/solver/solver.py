"""The facade: it runs the kernels a few milliseconds at a time, and minds the limits in between."""

import functools
import itertools
import math
import time
from collections.abc import Sequence

import numpy as np

from freecell_service.game import Position, Rules, Supermove, check_deal_number
from freecell_service.solver.engine import Engine, load_weights
from freecell_service.solver.kernels.beam import LAYER_STRETCH, advance_beam, start_beam
from freecell_service.solver.kernels.deals import decide_deals
from freecell_service.solver.kernels.moves import TO_HOME
from freecell_service.solver.kernels.plan import TARGET
from freecell_service.solver.kernels.schedule import HEADROOM, advance, start_search
from freecell_service.solver.kernels.search import Status
from freecell_service.solver.memory import MOST_NODES, Arena, MemoryBudget
from freecell_service.solver.native.records import Array
from freecell_service.solver.results import Limits, Result, SolutionKind, StopReason, Verdict
from freecell_service.solver.solution import perform

STEPS_PER_SLICE = 20_000
BEAM_WIDTH = 3000
_DEALS_PER_SLICE = 256

_VERDICTS: dict[int, Verdict] = {Status.WON: Verdict.SOLVABLE, Status.EXHAUSTED: Verdict.UNSOLVABLE}
_UNFINISHED = (Status.RUNNING, Status.NEEDS_MEMORY)


class Solver:
    """Decides games, one at a time: use one for each thread. It holds the GIL only between slices."""

    def __init__(self, memory: MemoryBudget) -> None:
        self._arena = Arena(memory)
        self._engine = Engine(load_weights("dive"))

    def solve(
        self, position: Position, rules: Rules, limits: Limits, kind: SolutionKind = SolutionKind.ANY
    ) -> Result:
        """The verdict and its count of states depend on the position alone, not on the rules."""
        engine, arena, deadline = self._engine, self._arena, time.monotonic() + limits.seconds
        engine.set_position(position)
        engine.set_supermove(Supermove.STANDARD)
        try:
            start_search(engine.search, arena.memory, _state_limit(limits))
            status, states = advance(engine.search, arena.memory, arena.room, STEPS_PER_SLICE)
            result = self._finish(status, states, limits, deadline)
            if result.verdict is not Verdict.SOLVABLE or kind is SolutionKind.NONE:
                return result
            steps, states = engine.spell_out(engine.plan(arena.memory), rules.supermove), result.states
            if kind is SolutionKind.SHORT:
                spare = limits._replace(max_states=limits.max_states - states)
                steps, more_states = self._shorten(steps, position, rules.supermove, spare, deadline)
                states += more_states
        finally:
            arena.release()
        return Result(Verdict.SOLVABLE, states, perform(steps, position, rules))

    def solve_deals(
        self,
        numbers: Sequence[int],
        rules: Rules,
        limits: Limits,
        kind: SolutionKind = SolutionKind.NONE,
        pause_after: float = math.inf,
    ) -> list[Result]:
        """What `solve` says of each deal, with the limits for each.

        It stops early, with at least one result, once `pause_after` seconds are over or the stop flag is set.
        """
        results: list[Result] = []
        pause = time.monotonic() + pause_after
        while len(results) < len(numbers):
            number = numbers[len(results)]
            if kind is SolutionKind.NONE and number > 0:
                results += self._decide_some(numbers[len(results) :][:_DEALS_PER_SLICE], rules, limits)
            else:
                results.append(self.solve(Position.deal(number, rules.free_cells), rules, limits, kind))
            if _interruption(limits, pause):
                break
        return results

    def _decide_some(self, numbers: Sequence[int], rules: Rules, limits: Limits) -> list[Result]:
        """Decides the first of these deals, and as many more shuffled ones as fit in a slice."""
        engine, arena, deadline = self._engine, self._arena, time.monotonic() + limits.seconds
        shuffled = np.fromiter(itertools.takewhile(lambda number: number > 0, numbers), np.int64)
        check_deal_number(int(shuffled.max()))
        outcomes = np.empty((len(shuffled), 2), np.int64)
        engine.set_cell_count(rules.free_cells)
        engine.set_supermove(Supermove.STANDARD)
        count = decide_deals(
            outcomes, shuffled, engine.search, arena.memory, _state_limit(limits), arena.room, STEPS_PER_SLICE
        )
        try:
            return [
                self._finish(status, states, limits, deadline) for status, states in outcomes[:count].tolist()
            ]
        finally:
            arena.release()

    def _finish(self, status: int, states: int, limits: Limits, deadline: float) -> Result:
        """Takes a search on from its last slice to its end."""
        arena = self._arena
        while status in _UNFINISHED:
            if reason := _interruption(limits, deadline):
                return Result(Verdict.UNKNOWN, states, stop_reason=reason)
            if status == Status.NEEDS_MEMORY and not arena.grow(limits.max_states + HEADROOM):
                return Result(Verdict.UNKNOWN, states, stop_reason=StopReason.MEMORY_LIMIT)
            status, states = advance(self._engine.search, arena.memory, arena.room, STEPS_PER_SLICE)
        if status == Status.STATE_LIMIT:
            return Result(Verdict.UNKNOWN, states, stop_reason=StopReason.STATE_LIMIT)
        return Result(_VERDICTS[status], states)

    @functools.cached_property
    def _beam_engine(self) -> Engine:
        return Engine(load_weights("beam"))

    def _shorten(
        self, steps: Array, position: Position, supermove: Supermove, limits: Limits, deadline: float
    ) -> tuple[Array, int]:
        """The shorter of these steps and a beam's, and the states that the beam took."""
        engine, arena = self._beam_engine, self._arena
        layers = int(np.count_nonzero(steps[:, TARGET] != TO_HOME))
        width = min(BEAM_WIDTH, limits.max_states // (LAYER_STRETCH * (layers + 1)))
        stops = 2 * LAYER_STRETCH * width
        if not layers or not width or not arena.reserve(LAYER_STRETCH * width * (layers + 1), stops):
            return steps, 0
        engine.set_position(position)
        engine.set_supermove(supermove)
        start_beam(engine.search, arena.memory, limits.max_states)
        status, states = Status.RUNNING.value, 0
        while layers and status == Status.RUNNING and not _interruption(limits, deadline):
            some = min(layers, max(1, BEAM_WIDTH // width))
            status, states = advance_beam(engine.search, arena.memory, width, some)
            layers -= some
        if status == Status.WON:
            steps = min(steps, engine.spell_out(engine.plan(arena.memory), supermove), key=len)
        return steps, states


def _state_limit(limits: Limits) -> int:
    return min(max(limits.max_states, 1), MOST_NODES)


def _interruption(limits: Limits, deadline: float) -> StopReason | None:
    if limits.stop is not None and limits.stop.is_set():
        return StopReason.STOPPED
    return StopReason.TIME_LIMIT if time.monotonic() >= deadline else None
