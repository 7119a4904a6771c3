"""Hard losses and their certificates, through a server: `python -m benchmarks.proofs [FILE CELLS [COUNT]]`.

With a file of deal numbers, it decides a seeded sample of them instead, which may take minutes. Exits with 1
if a target is missed.
"""

import random
import sys
import time
from collections import Counter
from itertools import chain
from pathlib import Path
from statistics import median

from benchmarks.figures import report
from benchmarks.solver import AMPLE, Bench
from freecell import Client, Rules, Verdict
from freecell_service.proof import checker
from tests.servers import server_process

HARD_LOSSES = [(11982, 4), (7544615715, 4), (138026, 3), (798194, 0), (384243, 2)]
MOST_STATES = 1_000_000
SIBLINGS = ["BAKERS_GAME", "BAKERS_GAME_KINGS_ONLY", "EIGHT_OFF", "SEAHAVEN_TOWERS", "FORECELL"]
SIBLING_DEALS = range(1, 501)
SEED = 1


def check(certificate):
    """Whether it holds within the checker's default limit, its outlines, and the CPU seconds of the check."""
    started = time.process_time()
    status, outlines = checker.check(checker.parse(certificate), checker.MAX_OUTLINES, lambda *_: None)
    return status == checker.HOLDS, outlines, time.process_time() - started


def hard_loss(bench, number, cells):
    rules = Rules(free_cells=cells)
    [result], deciding = bench.solve_deals([number], rules=rules)
    [proof], proving = bench.timed(lambda: [bench.client.prove_loss(number, rules=rules)])
    holds, outlines, checking = check(proof.certificate)
    figure = (
        f"Deal {number} with {cells} cells: {result.states_searched:,} states in {deciding:.2f} s, "
        f"'{proof.certificate.splitlines()[3]}' in {proving:.2f} s, "
        f"{outlines:,} outlines checked in {checking:.1f} s"
    )
    is_small = result.states_searched <= MOST_STATES and not proof.simplifying_stopped
    return figure, is_small and holds


def sibling_losses(bench, name):
    rules = Rules(variant=f"VARIANT_{name}")
    results, _ = bench.solve_deals(SIBLING_DEALS, rules=rules)
    lost = [result.number for result in results if result.verdict == Verdict.VERDICT_UNSOLVABLE]
    checks = [check(bench.client.prove_loss(number, rules=rules).certificate) for number in lost]
    held, seconds = sum(holds for holds, _, _ in checks), [seconds for _, _, seconds in checks] or [0]
    figure = f"{held} of {len(lost)} certificates hold, a median of {median(seconds):.3f} s"
    return f"{name}, deals 1-500: {figure} and at most {max(seconds):.1f} s to check", held == len(lost)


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
            losses = (hard_loss(bench, *game) for game in HARD_LOSSES)
            report(chain(losses, (sibling_losses(bench, name) for name in SIBLINGS)))


if __name__ == "__main__":
    main()
