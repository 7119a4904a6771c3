"""Looking for a shorter solution with a beam, once some solution is known."""

import numpy as np

from freecell_service.game import Position, Supermove
from freecell_service.solver.engine import Engine, load_weights
from freecell_service.solver.kernels.beam import LAYER_STRETCH
from freecell_service.solver.kernels.entry import advance_beam, start_beam
from freecell_service.solver.kernels.moves import TO_HOME
from freecell_service.solver.kernels.plan import TARGET
from freecell_service.solver.kernels.search import Status
from freecell_service.solver.memory import Arena
from freecell_service.solver.native.records import Array
from freecell_service.solver.results import SolutionKind
from freecell_service.solver.watch import Watch

WIDE_BEAM = 4000
NARROW_BEAM = 16


def beam_width(kind: SolutionKind, supermove: Supermove) -> int:
    """Dives move runs freely. Under a stricter rule that makes long solutions, so all get a little care."""
    if kind is SolutionKind.SHORT:
        return WIDE_BEAM
    return 0 if supermove is Supermove.STANDARD else NARROW_BEAM


class Shortener:
    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._engine = Engine(load_weights("beam"))

    def shorten(
        self,
        steps: Array,
        position: Position,
        supermove: Supermove,
        width: int,
        max_states: int,
        watch: Watch,
    ) -> tuple[Array, int]:
        """The shorter of these steps and the beam's, and the states that the beam took."""
        engine, arena = self._engine, self._arena
        layers = int(np.count_nonzero(steps[:, TARGET] != TO_HOME))
        nodes_per_width = LAYER_STRETCH * (layers + 1)
        width = min(width, max_states // nodes_per_width)
        if not (layers and width and arena.reserve(width * nodes_per_width, stops=2 * LAYER_STRETCH * width)):
            return steps, 0
        engine.set_position(position)
        engine.set_supermove(supermove)
        start_beam(engine.box, arena.memory, width * nodes_per_width)
        status, states = Status.RUNNING.value, 0
        while layers and status == Status.RUNNING and not watch.interruption():
            layers_in_slice = min(layers, max(1, WIDE_BEAM // width))
            status, states = advance_beam(engine.box, arena.memory, width, layers_in_slice)
            layers -= layers_in_slice
        if status == Status.WON:
            steps = min(steps, engine.spell_out(engine.plan(arena.memory), supermove), key=len)
        return steps, states
