"""Looking for a shorter solution with a beam, once the length of some solution is known."""

from freecell_service.game import DECK, AutoPlay, Position
from freecell_service.solver.engine import Engine, load_weights
from freecell_service.solver.entry import advance_beam, start_beam
from freecell_service.solver.limits import Limits
from freecell_service.solver.memory import Arena
from freecell_service.solver.results import Result, StopReason, Verdict
from freecell_service.solver.search.base import Status
from freecell_service.solver.search.beam import HEADROOM, LAYER_STRETCH, Beam
from freecell_service.solver.solution.replay import replay
from freecell_service.solver.traits import Ruleset

NARROW_BEAM, WIDE_BEAM = 16, 4000
STEPS_PER_SLICE = 3000


def counted_moves(length: int, position: Position, ruleset: Ruleset) -> int:
    """A win's length as searches count it. Without auto-play, they leave out one move home for each card."""
    if ruleset.rules.auto_play is AutoPlay.NONE:
        return length - (len(DECK) - sum(position.foundations))
    return length


def states_per_width(length: int, position: Position, ruleset: Ruleset) -> int:
    """The most that a beam takes, for each unit of its width, to rule out a win of this length."""
    return (counted_moves(length, position, ruleset) + 1) * _stretch(ruleset)


def _stretch(ruleset: Ruleset) -> int:
    return LAYER_STRETCH if ruleset.rules.auto_play is AutoPlay.NONE else 1


class Shortener:
    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._engine = Engine(Beam)
        self._engine.record.expander.evaluator.weights[:] = load_weights("beam")

    def tidy(self, won: Result, position: Position, ruleset: Ruleset, limits: Limits) -> Result:
        """The little care that any solution gets, if its runs had to be split for a strict rule."""
        return self.shorten(won, position, ruleset, NARROW_BEAM, limits, finish_early=True)._replace(
            shortening_stopped=None
        )

    def shorten(
        self,
        won: Result,
        position: Position,
        ruleset: Ruleset,
        width: int,
        limits: Limits,
        *,
        finish_early: bool = False,
    ) -> Result:
        """The same result with the beam's states added, and with its solution if that is shorter."""
        rest = limits.part(limits.max_states - won.states)
        found = self.search(position, ruleset, len(won.moves), width, rest, finish_early=finish_early)
        best = found if 0 < len(found.moves) < len(won.moves) else won
        return won._replace(
            states=won.states + found.states,
            moves=best.moves,
            notations=best.notations,
            shortening_stopped=found.shortening_stopped,
        )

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
        """Looks for a win of up to `length` moves, and tells whether a limit narrowed or ended the beam."""
        engine, arena, result = self._engine, self._arena, Result(Verdict.UNKNOWN, 0)
        layers, per_width = (
            counted_moves(length, position, ruleset),
            states_per_width(length, position, ruleset),
        )
        if not layers:
            return result
        try:
            width, narrowed_by = self._reserve(width, per_width, _stretch(ruleset), limits)
            if not width:
                return result._replace(shortening_stopped=narrowed_by)
            engine.set_game(position, ruleset)
            start_beam(engine.box, arena.memory, width * per_width, width, layers)
            status, states, stopped = Status.RUNNING.value, 0, None
            while status == Status.RUNNING and not (stopped := limits.interruption()):
                status, states = advance_beam(engine.box, arena.memory, STEPS_PER_SLICE)
            if status == Status.WON:
                finish_early |= ruleset.rules.auto_play is AutoPlay.NONE
                result = Result(
                    Verdict.SOLVABLE, 0, *engine.solution(arena.memory, finish_early=finish_early)
                )
                replay(position, ruleset.rules, result.moves)
        finally:
            arena.release()
        stopped = stopped or (narrowed_by if narrowed_by and engine.record.was_full else None)
        return result._replace(states=states, shortening_stopped=stopped)

    def _reserve(
        self, wanted: int, per_width: int, stretch: int, limits: Limits
    ) -> tuple[int, StopReason | None]:
        """Takes the memory for a beam. Returns its width, and the limit that made it less than wanted."""
        width = min(wanted, max(limits.max_states, 0) // per_width)
        limit = StopReason.STATE_LIMIT if width < wanted else None
        while width and not self._arena.reserve(
            width * per_width + HEADROOM, 2 * LAYER_STRETCH * width, stretch * width, limits
        ):
            width, limit = width // 2, StopReason.MEMORY_LIMIT
        return width, limit
