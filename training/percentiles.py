"""Fixes the efforts at which a deal's score steps up: `python -m training.percentiles`.

Run it after any change to the search, its weights or the measure. It writes over the file in the package.
"""

import json
import random

from freecell_service.analysis.scoring import PERCENTILES, SCORES, measure_effort
from freecell_service.game import Position
from freecell_service.solver import Limits, MemoryBudget, Solver

SEED = 1
DEALS = range(1_000_001, 3_000_000)
"""Above the deals that are picked by default, and below those that the weights are learned on."""
SAMPLE_SIZE = 20_000
LIMITS = Limits(20_000_000)
MEMORY = 2**30


def main() -> None:
    solver = Solver(MemoryBudget(MEMORY))
    sample = random.Random(SEED).sample(DEALS, SAMPLE_SIZE)
    efforts = {number: measure_effort(solver, Position.deal(number), LIMITS).value for number in sample}
    ranked = sorted((effort, number) for number, effort in efforts.items() if effort is not None)
    marks = [ranked[len(ranked) * score // len(SCORES) - 1] for score in SCORES[:-1]]
    lines = [json.dumps({"effort": effort, "deal": number}) for effort, number in marks]
    PERCENTILES.write_text("[\n" + ",\n".join(lines) + "\n]\n")
    print(f"{len(ranked):,} winnable deals, with efforts from {ranked[0][0]:,} to {ranked[-1][0]:,}")


if __name__ == "__main__":
    main()
