"""Hard losses and their certificates, through a server: `python -m benchmarks.proofs [FILE CELLS [COUNT]]`.

With a file of deal numbers, it decides a seeded sample of them instead, which may take minutes. Exits with 1
if a target is missed.
"""

import random
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.figures import report
from benchmarks.solver import AMPLE, Bench
from freecell import Client, Rules, Verdict
from freecell_service.proof import checker
from tests.servers import server_process

HARD_LOSSES = [(11982, 4), (7544615715, 4), (138026, 3), (798194, 0), (384243, 2)]
MOST_STATES = 1_000_000
MOST_CHECKED = 100_000
"""Outlines. The largest certificate takes minutes to check in full."""
SEED = 1


def hard_loss(bench, number, cells):
    rules = Rules(free_cells=cells)
    [result], deciding = bench.solve_deals([number], rules=rules)
    [proof], proving = bench.timed(lambda: [bench.client.prove_loss(number, rules=rules)])
    started = time.process_time()
    status, outlines = checker.check(checker.parse(proof.certificate), MOST_CHECKED, lambda *_: None)
    checked = f"{'all' if status == checker.HOLDS else 'the first'} {outlines:,} outlines"
    figure = (
        f"Deal {number} with {cells} cells: {result.states_searched:,} states in {deciding:.2f} s, "
        f"'{proof.certificate.splitlines()[3]}' in {proving:.2f} s, "
        f"{checked} checked in {time.process_time() - started:.1f} s"
    )
    is_small = result.states_searched <= MOST_STATES and not proof.simplifying_stopped
    return figure, is_small and status != checker.FAILS


def sample(bench, file, cells, count=200):
    listed = list(map(int, Path(file).read_text().split()))
    numbers = random.Random(SEED).sample(listed, int(count))
    results, seconds = bench.solve_deals(numbers, rules=Rules(free_cells=int(cells)), **AMPLE)
    verdicts = Counter(Verdict.Name(result.verdict) for result in results)
    figure = (
        f"{dict(verdicts)}, a median of {median(result.states_searched for result in results):,.0f} states, "
        f"{seconds / len(numbers):.2f} s a deal, {seconds / len(numbers) * len(listed) / 3600:.1f} h for all"
    )
    return f"{figure}, at least 90% decided", verdicts["VERDICT_UNKNOWN"] <= len(numbers) / 10


def main():
    with server_process() as server, Client(server.address) as client:
        bench = Bench(server, client)
        if sys.argv[1:]:
            report([sample(bench, *sys.argv[1:])])
        else:
            report(hard_loss(bench, *game) for game in HARD_LOSSES)


if __name__ == "__main__":
    main()
