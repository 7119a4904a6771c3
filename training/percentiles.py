"""Prints the efforts at which a deal's score steps up: `python -m training.percentiles`.

They equal `analysis/percentiles.json`, which is promised never to change.
"""

import random

from freecell_service.analysis import SCORES
from freecell_service.game import STANDARD_RULES, STANDARD_SETUP, Position
from freecell_service.solver import Limits, MemoryBudget, Solver, Verdict
from freecell_service.solver.simulation.games import effort_bounds

SEED = 1
DEALS = range(1_000_001, 3_000_000)
"""Above the deals that are picked by default."""
SAMPLE_SIZE = 50_000
LIMITS = Limits(20_000_000)
MEMORY = 2**30


def effort(number: int) -> int:
    *_, (total, _) = effort_bounds(Position.deal(number).columns)
    return total


def main() -> None:
    sample = random.Random(SEED).sample(DEALS, SAMPLE_SIZE)
    results = Solver(MemoryBudget(MEMORY)).solve_deals(sample, STANDARD_SETUP, STANDARD_RULES, LIMITS)
    verdicts = dict(zip(sample, (result.verdict for result in results), strict=True))
    assert Verdict.UNKNOWN not in verdicts.values()
    efforts = sorted(effort(number) for number in sample if verdicts[number] is Verdict.SOLVABLE)
    print([efforts[len(efforts) * score // len(SCORES) - 1] for score in SCORES[:-1]])


if __name__ == "__main__":
    main()
