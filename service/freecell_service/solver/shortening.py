"""Looking for a shorter solution with a beam, once some solution is known."""

from freecell_service.game import AutoPlay, Pile, Position, Rules, Supermove
from freecell_service.solver.engine import Engine, load_weights
from freecell_service.solver.kernels.beam import LAYER_STRETCH, Beam
from freecell_service.solver.kernels.entry import advance_beam, start_beam
from freecell_service.solver.kernels.search import Status
from freecell_service.solver.limits import Limits
from freecell_service.solver.memory import Arena
from freecell_service.solver.results import Result, SolutionKind
from freecell_service.solver.solution import perform

WIDE_BEAM = 4000
NARROW_BEAM = 16


def beam_widths(kind: SolutionKind, rules: Rules) -> list[int]:
    """Dives move runs freely. Under a stricter rule that makes long solutions, so all get a little care."""
    widths = [] if rules.supermove is Supermove.STANDARD else [NARROW_BEAM]
    return [*widths, WIDE_BEAM] if kind is SolutionKind.SHORT else widths


class Shortener:
    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._engine = Engine(Beam)
        self._engine.record.scout.evaluator.weights[:] = load_weights("beam")

    def shorten(self, won: Result, position: Position, rules: Rules, width: int, limits: Limits) -> Result:
        """The same result with the beam's states added, and with its solution if that is shorter."""
        engine, arena = self._engine, self._arena
        home_is_free = rules.auto_play is AutoPlay.NONE
        finish_early = home_is_free or width == NARROW_BEAM
        layers = sum(not (home_is_free and move.destination is Pile.FOUNDATION) for move in won.moves)
        nodes_per_width = LAYER_STRETCH * (layers + 1)
        width = min(width, (limits.max_states - won.states) // nodes_per_width)
        if not (
            layers and width and arena.reserve(width * nodes_per_width, waypoints=2 * LAYER_STRETCH * width)
        ):
            return won
        engine.set_position(position)
        engine.set_supermove(rules.supermove)
        start_beam(engine.box, arena.memory, width * nodes_per_width, home_is_free)
        status, states = self._run(width, layers, limits)
        won = won._replace(states=won.states + states)
        if status != Status.WON:
            return won
        steps = engine.winning_steps(arena.memory, rules.supermove)
        moves, notations = perform(steps, position, rules, finish_early=finish_early)
        return won._replace(moves=moves, notations=notations) if len(moves) < len(won.moves) else won

    def _run(self, width: int, layers: int, limits: Limits) -> tuple[int, int]:
        status, states = Status.RUNNING.value, 0
        while layers and status == Status.RUNNING and not limits.interruption():
            layers_in_slice = min(layers, max(1, WIDE_BEAM // width))
            status, states = advance_beam(self._engine.box, self._arena.memory, width, layers_in_slice)
            layers -= layers_in_slice
        return status, states
