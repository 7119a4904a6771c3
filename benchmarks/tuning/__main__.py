"""Trains one of the solver's two networks from a fixed seed, and writes it over the one in the package."""

import argparse
from typing import NamedTuple

import numpy as np

from benchmarks.tuning import selfplay
from benchmarks.tuning.gradient import Network
from benchmarks.tuning.lessons import MOST_NODES, Lesson
from benchmarks.tuning.weights import Adam, first_weights, to_fixed_point
from freecell_service.game import Supermove
from freecell_service.solver.engine import WEIGHTS, Engine
from freecell_service.solver.kernels.dive import LONGEST_DIVE
from freecell_service.solver.memory import allocate
from freecell_service.solver.native.records import Array

SEED = 1
TRAINING_DEALS = range(3_000_000, 2**31)
"""Far from the deals that benchmarks measure."""
WARM_UP_BATCHES = 50
REPORTS = 10


class Course(NamedTuple):
    batches: int
    batch_size: int
    rate: float
    """The learning rate at the start. It falls in a straight line to zero."""
    cells: tuple[int, ...] = (4,) * 9 + (3, 3, 3, 2, 2, 1, 5)
    supermoves: tuple[Supermove, ...] = (Supermove.STANDARD,)
    beam_width: int = 0


_BASICS = Course(batches=2500, batch_size=32, rate=0.004)
_BEAMS = Course(
    batches=3000,
    batch_size=16,
    rate=0.006,
    cells=(4,) * 8 + (3, 5),
    supermoves=(Supermove.STANDARD, Supermove.SINGLE_CARD),
    beam_width=16,
)
CURRICULA = {
    "dive": [_BASICS, Course(batches=24_000, batch_size=64, rate=0.008)],
    "beam": [_BASICS, _BEAMS, _BEAMS._replace(batches=12_000, batch_size=24, beam_width=64)],
}


def train(network: Network, course: Course, rng: np.random.Generator) -> None:
    engine, lesson = Engine(to_fixed_point(network.weights)), Lesson.new()
    memory, optimiser = allocate(MOST_NODES, LONGEST_DIVE + 1), Adam(network.weights, network.gradient)
    recent: list[Array] = []
    for batch in range(1, course.batches + 1):
        engine.search.evaluator.weights[:] = to_fixed_point(network.weights)
        engine.set_supermove(course.supermoves[batch % len(course.supermoves)])
        numbers = rng.integers(TRAINING_DEALS.start, TRAINING_DEALS.stop, course.batch_size)
        games = np.column_stack([numbers, rng.choice(course.cells, course.batch_size)])
        recent.append(selfplay.study(network, lesson, engine.search, memory, games, course.beam_width))
        optimiser.step(course.rate * min(1, batch / WARM_UP_BATCHES) * (1 - batch / course.batches))
        if len(recent) * REPORTS >= course.batches:
            steps, scouted, loss = np.concatenate(recent).T
            print(
                f"batch {batch}: {len(steps) / len(recent) / course.batch_size:.1%} won, "
                f"{steps.mean():.1f} steps, median {np.median(scouted):.0f} scouted, loss {loss.mean():.1f}",
                flush=True,
            )
            recent = []


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.tuning", description=__doc__)
    parser.add_argument("network", choices=CURRICULA)
    name = parser.parse_args().network

    rng, network = np.random.default_rng(SEED), Network.new()
    selfplay.seed(SEED)
    network.weights[:] = first_weights(rng)
    for course in CURRICULA[name]:
        train(network, course, rng)
    np.savez_compressed(WEIGHTS / f"{name}.npz", weights=to_fixed_point(network.weights))


if __name__ == "__main__":
    main()
