"""Looking for a short solution with a beam, which sets out for one of the goal's alternatives."""

import functools

import numpy as np

from freecell_service.game import AutoPlay, Position
from freecell_service.solver.engine import STEPS_PER_SLICE, Engine
from freecell_service.solver.entry import advance_beam, bound_all
from freecell_service.solver.limits import Limits
from freecell_service.solver.memory import Arena
from freecell_service.solver.model.cardsets import DECK, SUITS
from freecell_service.solver.model.moves import most_moves
from freecell_service.solver.networks import load_weights
from freecell_service.solver.optimal.alternatives import alternatives_of, free_moves
from freecell_service.solver.results import Result, StopReason, Verdict
from freecell_service.solver.search.base import Status
from freecell_service.solver.search.beam import LAYER_STRETCH, Beam
from freecell_service.solver.solution.replay import replay
from freecell_service.solver.traits import Ruleset
from freecell_service.solver.translation import aim_at

MOST_ALTERNATIVES = 4
"""So many of the most promising share a beam's width."""


def states_per_width(length: int, position: Position, ruleset: Ruleset) -> int:
    """The most that a beam takes, for each unit of its width, to rule out a win of this length."""
    needed = DECK if ruleset.rules.goal.is_whole_win else 0
    return (max(length - free_moves(needed, position, ruleset.rules), 0) + 1) * _stretch(ruleset)


def _stretch(ruleset: Ruleset) -> int:
    return LAYER_STRETCH if ruleset.rules.auto_play is AutoPlay.NONE else 1


class Shortener:
    """Each method takes a `Ruleset.counting`."""

    def __init__(self, arena: Arena) -> None:
        self._engine = Engine(Beam, arena)
        self._engine.record.expander.evaluator.weights[:] = load_weights("beam")

    def bounds(self, position: Position, ruleset: Ruleset) -> list[tuple[int, int]]:
        """For each alternative, a number of moves that it must take, and its cards. Lowest first."""
        engine, rules = self._engine, ruleset.rules
        engine.set_game(position, ruleset)
        alternatives = alternatives_of(position, rules)
        bound_all(counted := np.empty_like(alternatives), alternatives, engine.box)
        pairs = zip(counted.tolist(), alternatives.tolist(), strict=True)
        return sorted((bound + free_moves(needed, position, rules), needed) for bound, needed in pairs)

    def search(
        self,
        position: Position,
        ruleset: Ruleset,
        length: int,
        width: int,
        limits: Limits,
        *,
        finish_early: bool = False,
    ) -> Result:
        """Looks for a win of up to `length` moves, and tells whether a limit narrowed or ended a beam."""
        best = Result(Verdict.UNKNOWN, 0)
        finish_early |= ruleset.rules.auto_play is AutoPlay.NONE
        lowest = self.bounds(position, ruleset)[: min(MOST_ALTERNATIVES, width)]
        promising = [(bound, needed) for bound, needed in lowest if bound <= length]
        for bound, needed in promising:
            if bound < length or not best.moves:
                rest = limits.part(limits.max_states - best.states)
                found = self._beam(
                    position, ruleset, needed, length, width // len(promising), rest, finish_early
                )
                best = shorter_of(best, found)
                length = len(best.moves) or length
        return best

    def _beam(
        self,
        position: Position,
        ruleset: Ruleset,
        needed: int,
        length: int,
        width: int,
        limits: Limits,
        finish_early: bool,
    ) -> Result:
        rules, result = ruleset.rules, Result(Verdict.UNKNOWN, 0)
        layers = length - free_moves(needed, position, rules)
        per_width = (layers + 1) * _stretch(ruleset)
        with self._engine as engine:
            width, narrowed_by = self._reserve(width, per_width, ruleset, limits)
            if not width:
                return result._replace(shortening_stopped=narrowed_by)
            aim_at(engine.context, ruleset, needed, is_exact=False)
            engine.record.has_started = False
            task = (engine.box, engine.arena.memory, width * per_width, width, max(layers, 1))
            status, states, stopped = engine.run(
                functools.partial(advance_beam, *task, STEPS_PER_SLICE), limits
            )
            if status == Status.WON:
                result = Result(Verdict.SOLVABLE, 0, *engine.solution(finish_early=finish_early))
                replay(position, rules, result.moves)
        stopped = stopped or (narrowed_by if narrowed_by and engine.record.was_full else None)
        return result._replace(states=states, shortening_stopped=stopped)

    def _reserve(
        self, wanted: int, per_width: int, ruleset: Ruleset, limits: Limits
    ) -> tuple[int, StopReason | None]:
        """Takes the memory for a beam. Returns its width, and the limit that made it less than wanted."""
        width = min(wanted, max(limits.max_states, 0) // per_width)
        moves = _stretch(ruleset) * most_moves(ruleset.setup.columns, len(ruleset.setup.parents[0]))
        limit = StopReason.STATE_LIMIT if width < wanted else None
        while width and not self._engine.arena.reserve(
            width * per_width + SUITS, 2 * LAYER_STRETCH * width, moves * width, limits
        ):
            width, limit = width // 2, StopReason.MEMORY_LIMIT
        return width, limit


def shorter_of(earlier: Result, later: Result) -> Result:
    """The earlier result with the later one's states added, and with its solution if that is shorter."""
    if later.moves and not 0 < len(earlier.moves) <= len(later.moves):
        earlier = earlier._replace(verdict=later.verdict, moves=later.moves, notations=later.notations)
    stopped = later.shortening_stopped or earlier.shortening_stopped
    return earlier._replace(states=earlier.states + later.states, shortening_stopped=stopped)
