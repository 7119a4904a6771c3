"""Trains one of the solver's networks from a fixed seed, and writes it over the one in the package."""

import argparse
from typing import Any, NamedTuple

import numpy as np

from freecell_service.game import Position, Rules, Setup, Supermove, Variant
from freecell_service.solver.engine import Engine
from freecell_service.solver.jit.records import Array, Record, zeros
from freecell_service.solver.limits import MemoryBudget
from freecell_service.solver.memory import Arena
from freecell_service.solver.networks import WEIGHTS, load_weights
from freecell_service.solver.search.beam import Beam
from freecell_service.solver.search.decide import Decider
from freecell_service.solver.traits import ruleset_of
from training import selfplay
from training.gradient import Network
from training.lessons import MOST_NODES, Lesson
from training.weights import Adam, first_weights, to_fixed_point, to_floating_point

SEED = 1
TRAINING_DEALS = range(3_000_000, 2**31)
"""Far from the deals that benchmarks measure."""
WARM_UP_BATCHES = 50
REPORTS = 10


def _with_cells(*counts: int) -> tuple[Setup, ...]:
    return tuple(Setup.of(free_cells=count) for count in counts)


class Course(NamedTuple):
    batches: int
    batch_size: int
    rate: float
    """The learning rate at the start. It falls in a straight line to zero."""
    setups: tuple[Setup, ...] = _with_cells(*[4] * 9, 3, 3, 3, 2, 2, 1, 5)
    supermoves: tuple[Supermove, ...] = (Supermove.STANDARD,)
    beam_width: int = 0
    """0 for best-first searches."""
    max_states: int = 4000


class Curriculum(NamedTuple):
    courses: list[Course]
    starts_from: str = ""
    """The network to adapt, if not a new one."""
    lanes: int = Decider.lanes


_BASICS = Course(batches=2500, batch_size=32, rate=0.004)
_BEAMS = Course(
    batches=3000,
    batch_size=16,
    rate=0.006,
    setups=_with_cells(*[4] * 8, 3, 5),
    supermoves=(Supermove.STANDARD, Supermove.SINGLE_CARD),
    beam_width=16,
)


def _siblings(batches: int, *variants: Variant) -> Curriculum:
    course = Course(
        batches, batch_size=32, rate=0.006, setups=tuple(map(Setup.of, variants)), max_states=1500
    )
    return Curriculum([course], starts_from="best_first")


CURRICULA = {
    "best_first": Curriculum(
        [_BASICS._replace(batches=1500), Course(6000, 64, rate=0.01), Course(12_000, 96, rate=0.008)]
    ),
    "beam": Curriculum(
        [_BASICS, _BEAMS, _BEAMS._replace(batches=12_000, batch_size=24, beam_width=64)], lanes=Beam.lanes
    ),
    "best_first_kings_only": _siblings(6000, Variant.FORECELL),
    "best_first_kings_only_by_suit": _siblings(
        4000, *[Variant.EIGHT_OFF, Variant.SEAHAVEN_TOWERS] * 2, Variant.BAKERS_GAME_KINGS_ONLY
    ),
    "best_first_by_rank": _siblings(8000, Variant.BELEAGUERED_CASTLE, Variant.STREETS_AND_ALLEYS),
    "best_first_by_rank_unfilled": _siblings(3000, Variant.BAKERS_DOZEN),
}


def train(network_box: Array, lanes: int, course: Course, rng: np.random.Generator) -> None:
    network, lesson_box = Network.inside(network_box), zeros(1, Lesson.dtype())
    engine = Engine(_record_for(course, lanes), Arena(MemoryBudget(0), MOST_NODES))
    memory, optimiser = engine.arena.memory, Adam(network.weights, network.gradient)
    recent, played = [], 0
    for batch in range(1, course.batches + 1):
        engine.record.expander.evaluator.weights[:] = to_fixed_point(network.weights)
        rules = Rules(course.supermoves[batch % len(course.supermoves)])
        numbers = rng.integers(TRAINING_DEALS.start, TRAINING_DEALS.stop, course.batch_size)
        games = np.sort(rng.choice(len(course.setups), len(numbers)))  # A change of game is slow.
        for number, game in zip(numbers.tolist(), games, strict=True):
            setup = course.setups[game]
            ruleset = ruleset_of(setup, rules)
            engine.set_game(
                Position.from_deal(number, setup), ruleset.counting if course.beam_width else ruleset
            )
            if _wins(engine, course):
                recent.append(
                    selfplay.study(network_box, lesson_box, engine.box, memory, course.beam_width > 0)
                )
        played += len(numbers)
        optimiser.step(course.rate * min(1, batch / WARM_UP_BATCHES) * (1 - batch / course.batches))
        if played * REPORTS >= course.batches * course.batch_size:
            steps, scored, loss = np.array([win for win in recent if win[0]]).T
            print(
                f"batch {batch}: {len(steps) / played:.1%} won, "
                f"{steps.mean():.1f} steps, median {np.median(scored):.0f} scored, loss {loss.mean():.1f}",
                flush=True,
            )
            recent, played = [], 0


def _record_for(course: Course, lanes: int) -> type[Record]:
    """A beam's network learns the basics in best-first searches, which must then be as wide as it."""
    record = Beam if course.beam_width else Decider
    return type(record.__name__, (record,), {"lanes": lanes, "__annotations__": record.__annotations__})


def _wins(engine: Engine[Any], course: Course) -> bool:
    if course.beam_width:
        return selfplay.beam_through(engine.box, engine.arena.memory, course.beam_width)
    return selfplay.decide_deal(engine.box, engine.arena.memory, course.max_states)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("network", choices=CURRICULA)
    name = parser.parse_args().network

    courses, starts_from, lanes = CURRICULA[name]
    rng, network_box = np.random.default_rng(SEED), zeros(1, Network.dtype(lanes))
    network = Network.inside(network_box)
    selfplay.seed(SEED)
    network.weights[:] = (
        to_floating_point(load_weights(starts_from)) if starts_from else first_weights(rng, lanes)
    )
    for course in courses:
        train(network_box, lanes, course, rng)
    np.savez_compressed(WEIGHTS / f"{name}.npz", weights=to_fixed_point(network.weights))


if __name__ == "__main__":
    main()
