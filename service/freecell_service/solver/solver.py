"""The facade: it decides a game, and then has its solution shortened as far as the caller needs."""

import functools
import math
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import starmap
from typing import TypeVar

from freecell_service.game import Position, Rules, Setup, Supermove
from freecell_service.solver import starts
from freecell_service.solver.abstraction.kinds import Kinds, choose_kinds
from freecell_service.solver.engine import DecidingEngine
from freecell_service.solver.jit.records import Array
from freecell_service.solver.limits import Limits, MemoryBudget
from freecell_service.solver.memory import Arena
from freecell_service.solver.optimal.shortest import Optimiser
from freecell_service.solver.results import Result, SolutionKind, StopReason, Verdict
from freecell_service.solver.search.base import Status
from freecell_service.solver.search.shortening import Shortener, states_per_width
from freecell_service.solver.solution.replay import replay
from freecell_service.solver.traits import Ruleset, ruleset_of

_Start = TypeVar("_Start")

STEPS_IN_FIRST_SLICE = 32
"""Enough for 99 deals in 100, and over in a fraction of a millisecond whatever the game."""
STATES_PER_SLICE_OF_DEALS = 10_000
"""About as long as a slice of one search, each of whose steps stores several states."""
STARTS_AT_ONCE = 250

_VERDICTS: dict[int, Verdict] = {Status.WON: Verdict.SOLVABLE, Status.EXHAUSTED: Verdict.UNSOLVABLE}
_CACHED_RESULTS = 4096


class Solver:
    """Decides games, one at a time: use one for each thread. It holds the GIL only between slices."""

    def __init__(self, memory: MemoryBudget) -> None:
        self.memory = memory
        self._arena = Arena(memory)
        self._engine = DecidingEngine(self._arena)
        self._dealing = starts.Dealing()

    @functools.cached_property
    def _shortener(self) -> Shortener:
        return Shortener(self._arena)

    @functools.cached_property
    def _optimiser(self) -> Optimiser:
        return Optimiser(self.memory, self._shortener)

    def solve(
        self, position: Position, rules: Rules, limits: Limits, kind: SolutionKind = SolutionKind.ANY
    ) -> Result:
        """Decides the game from just this position. The plain rules have replayed the solution.

        No automatic move comes before the first move: where a game starts, pass `position.begin(rules)`.
        """
        result = self.propose(position, rules, limits, kind)
        if result.moves:
            replay(position, rules, result.moves)
        return result

    def propose(
        self, position: Position, rules: Rules, limits: Limits, kind: SolutionKind = SolutionKind.ANY
    ) -> Result:
        """Like `solve`, for a caller that compares many solutions, and replays the one that it keeps."""
        if rules.goal.is_met(position.foundations):
            return Result(Verdict.SOLVABLE, 0)
        if rules.goal.max_moves == 0:
            return Result(Verdict.UNSOLVABLE, 0)
        if reason := limits.interruption(is_brief=True) or (
            StopReason.STATE_LIMIT if limits.max_states < 1 else None
        ):
            return Result(Verdict.UNKNOWN, 0, stop_reason=reason)
        ruleset = ruleset_of(position.setup, rules.after(0))
        if rules.goal.max_moves is not None:
            return self._decide_within(rules.goal.max_moves, position, ruleset, limits, kind)
        result = self._decide(position, ruleset, limits, with_moves=kind is not SolutionKind.NONE)
        if not result.moves:
            return result
        if rules.supermove is not Supermove.STANDARD or not rules.goal.is_whole_win:
            result = self._optimiser.tidy(result, position, ruleset, limits)
        return self._improve(result, position, ruleset, limits, kind)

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
        pause = time.monotonic() + pause_after
        if kind is SolutionKind.NONE and rules.goal.max_moves is None:
            lay_out = functools.partial(self._dealing.rows_of, setup=setup)
            return self._decide_each(numbers, lay_out, ruleset_of(setup, rules), limits, pause)
        deals = (Position.from_deal(number, setup) for number in numbers)
        return self._solve_each(deals, rules, limits, kind, pause)

    def decide_positions(self, positions: Sequence[Position], rules: Rules, limits: Limits) -> list[Result]:
        """Like `solve_deals` without solutions, for positions that all have one setup."""
        if rules.goal.max_moves is not None:
            return self._solve_each(positions, rules, limits, SolutionKind.NONE, math.inf)
        return self._decide_each(
            positions, starts.rows_of, ruleset_of(positions[0].setup, rules), limits, math.inf
        )

    def beam_search(
        self, position: Position, rules: Rules, length: int, width: int, limits: Limits
    ) -> Result:
        """Looks for a short win, of up to `length` moves whatever the limit. Finding none proves nothing."""
        ruleset = ruleset_of(position.setup, rules).counting
        return self._shortener.search(position, ruleset, length, width, limits)

    def beam_states(self, position: Position, rules: Rules, length: int) -> int:
        """The most states that `beam_search` takes for each unit of its width."""
        return states_per_width(length, position, ruleset_of(position.setup, rules))

    def prove(self, position: Position, rules: Rules, limits: Limits) -> tuple[Result, Kinds]:
        """The verdict and, for a loss, the kinds that an abstract game must remember to lose it too."""
        result = self.solve(position, rules, limits, SolutionKind.NONE)
        refinement = self._engine.record.refinement
        if result.verdict is not Verdict.UNSOLVABLE or not refinement.trials:
            return result, Kinds(states=result.states)

        def refine_alone(given: int, candidates: int, limits: Limits) -> Result:
            self._engine.start(starts.rows_of([position]), limits, steps=0)
            refinement.given, refinement.candidates, refinement.is_alone = given, candidates, True
            with self._engine:
                return self._finish(Status.RUNNING, 0, limits)

        return result, choose_kinds(refinement, refine_alone, limits.part(limits.max_states - result.states))

    def _decide(self, position: Position, ruleset: Ruleset, limits: Limits, *, with_moves: bool) -> Result:
        self._engine.set_ruleset(ruleset)
        with self._engine:
            [first_slice] = self._engine.start(starts.rows_of([position]), limits, STEPS_IN_FIRST_SLICE)
            result = self._finish(*first_slice, limits)
            if result.verdict is Verdict.SOLVABLE and with_moves:
                return Result(result.verdict, result.states, *self._engine.solution(finish_early=True))
            return result

    def _decide_within(
        self, most_moves: int, position: Position, ruleset: Ruleset, limits: Limits, kind: SolutionKind
    ) -> Result:
        """The game without its limit comes first: mostly it is lost too, or won soon enough."""
        first_half = limits.part(math.ceil(limits.max_states / 2))
        result = self._decide(position, ruleset.at_any_length, first_half, with_moves=True)
        if result.verdict is not Verdict.UNSOLVABLE:
            result = self._optimiser.fit(result, most_moves, position, ruleset, limits)
        if kind is SolutionKind.NONE:
            return result._replace(moves=(), notations=())
        return self._improve(result, position, ruleset, limits, kind) if result.moves else result

    def _improve(
        self, won: Result, position: Position, ruleset: Ruleset, limits: Limits, kind: SolutionKind
    ) -> Result:
        if kind is SolutionKind.SHORT:
            return self._optimiser.shorten(won, position, ruleset, limits)
        if kind is SolutionKind.SHORTEST:
            return self._optimiser.optimise(won, position, ruleset, limits)
        return won

    def _solve_each(
        self, games: Iterable[Position], rules: Rules, limits: Limits, kind: SolutionKind, pause: float
    ) -> list[Result]:
        results = []
        for start in games:
            results.append(self.solve(start.begin(rules), rules, limits.renewed(), kind))
            if _should_pause(pause, limits):
                break
        return results

    def _decide_each(
        self,
        games: Sequence[_Start],
        lay_out: Callable[[Sequence[_Start]], Array],
        ruleset: Ruleset,
        limits: Limits,
        pause: float,
    ) -> list[Result]:
        self._engine.set_ruleset(ruleset)
        results: list[Result] = []
        while len(results) < len(games):
            rows = lay_out(games[len(results) : len(results) + STARTS_AT_ONCE])
            while len(rows):
                *ended, last = self._engine.start(rows, limits, STATES_PER_SLICE_OF_DEALS)
                results += starmap(_result, ended)
                with self._engine:
                    results.append(self._finish(*last, limits.renewed()))
                if _should_pause(pause, limits):
                    return results
                rows = rows[len(ended) + 1 :]
        return results

    def _finish(self, status: int, states: int, limits: Limits) -> Result:
        """Takes a search on from its last slice to its end."""
        status, states, stopped = self._engine.run(self._engine.advance, limits, status, states)
        return Result(Verdict.UNKNOWN, states, stop_reason=stopped) if stopped else _result(status, states)


@functools.lru_cache(_CACHED_RESULTS)
def _result(status: int, states: int) -> Result:
    """Of a search that has ended. Most are alike, and finding one is quicker than making it."""
    if status in _VERDICTS:
        return Result(_VERDICTS[status], states)
    return Result(Verdict.UNKNOWN, states, stop_reason=StopReason.STATE_LIMIT)


def _should_pause(pause: float, limits: Limits) -> bool:
    return time.monotonic() >= pause or limits.interruption() is StopReason.STOPPED
