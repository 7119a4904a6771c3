"""Looking for a shorter solution with a beam, once some solution is known."""

from freecell_service.game import AutoPlay, Pile, Position, Rules
from freecell_service.solver.engine import Engine, load_weights
from freecell_service.solver.entry import advance_beam, start_beam
from freecell_service.solver.limits import Limits
from freecell_service.solver.memory import Arena
from freecell_service.solver.results import Result, StopReason
from freecell_service.solver.search.base import Status
from freecell_service.solver.search.beam import HEADROOM, LAYER_STRETCH, Beam
from freecell_service.solver.solution.replay import perform

NARROW_BEAM, WIDE_BEAM = 16, 4000
STEPS_PER_SLICE = 3000


def counted_moves(won: Result, rules: Rules) -> int:
    """A solution's length as searches count it. Without auto-play, every win has the same moves home."""
    if rules.auto_play is AutoPlay.NONE:
        return sum(move.destination is not Pile.FOUNDATION for move in won.moves)
    return len(won.moves)


def widest_beam(won: Result, rules: Rules, limits: Limits) -> int:
    """The width that is sure to come to its end within the states that are left."""
    return (limits.max_states - won.states) // _nodes_per_width(won, rules)


def _nodes_per_width(won: Result, rules: Rules) -> int:
    return (counted_moves(won, rules) + 1) * _stretch(rules)


def _stretch(rules: Rules) -> int:
    return LAYER_STRETCH if rules.auto_play is AutoPlay.NONE else 1


class Shortener:
    """Its methods return their result with the beam's states added, and its solution if that is shorter."""

    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._engine = Engine(Beam)
        self._engine.record.expander.evaluator.weights[:] = load_weights("beam")

    def tidy(self, won: Result, position: Position, rules: Rules, limits: Limits) -> Result:
        """The little care that any solution gets, if its runs had to be split for a strict rule."""
        return self._search(won, position, rules, NARROW_BEAM, limits, finish_early=True)[0]

    def shorten(self, won: Result, position: Position, rules: Rules, width: int, limits: Limits) -> Result:
        """Also tells whether a limit narrowed or ended the beam."""
        won, stopped = self._search(won, position, rules, width, limits, rules.auto_play is AutoPlay.NONE)
        return won._replace(shortening_stopped=stopped)

    def _search(
        self, won: Result, position: Position, rules: Rules, width: int, limits: Limits, finish_early: bool
    ) -> tuple[Result, StopReason | None]:
        engine, arena = self._engine, self._arena
        layers, nodes_per_width = counted_moves(won, rules), _nodes_per_width(won, rules)
        if not layers:
            return won, None
        width, narrowed_by = self._reserve(width, won, rules, limits)
        if not width:
            return won, narrowed_by
        engine.set_position(position)
        engine.set_rules(rules)
        start_beam(engine.box, arena.memory, width * nodes_per_width, width, layers)
        status, states, interruption = Status.RUNNING.value, 0, None
        while status == Status.RUNNING and not (interruption := limits.interruption()):
            status, states = advance_beam(engine.box, arena.memory, STEPS_PER_SLICE)
        won = won._replace(states=won.states + states)
        if status == Status.WON:
            steps = engine.winning_steps(arena.memory, rules.supermove)
            moves, notations = perform(steps, position, rules, finish_early=finish_early)
            if len(moves) < len(won.moves):
                won = won._replace(moves=moves, notations=notations)
        arena.release()
        return won, interruption or (narrowed_by if narrowed_by and engine.record.was_full else None)

    def _reserve(
        self, wanted: int, won: Result, rules: Rules, limits: Limits
    ) -> tuple[int, StopReason | None]:
        """Takes the memory for a beam. Returns its width, and the limit that made it less than wanted."""
        width = min(wanted, widest_beam(won, rules, limits))
        limit = StopReason.STATE_LIMIT if width < wanted else None
        while width:
            nodes = width * _nodes_per_width(won, rules) + HEADROOM
            if self._arena.reserve(nodes, 2 * LAYER_STRETCH * width, queued=_stretch(rules) * width):
                break
            width, limit = width // 2, StopReason.MEMORY_LIMIT
        return width, limit
