"""The solver beside fc-solve, on the same work in the same run: `python -m benchmarks.solver [PART...]`.

Our CPU time is the whole server's, through gRPC, except where a part says otherwise.
Exits with 1 if a target is missed.
"""

import random
import sys
import time
from collections import Counter
from statistics import mean, median

from benchmarks import fc_solve
from benchmarks.figures import p99, report
from freecell import Client, Rules, Supermove, Verdict
from freecell.v1.service_pb2 import SolveRequest
from freecell_service import game
from freecell_service.solver import Limits, MemoryBudget, Solver, warm_up
from tests.rpc.calls import HARD_GAME
from tests.servers import server_process

ORIGINAL_DEALS = range(1, 32_001)
LOST_DEALS = [11982, 146692, 186216, 455889, 495505, 512118, 517776, 781948]
AMPLE = {"max_states": 20_000_000, "time_limit": 60}


class Bench:
    def __init__(self, server, client):
        self.server, self.client = server, client

    def timed(self, work):
        """What the work gives, and the server's CPU seconds."""
        before = self.server.cpu_seconds()
        results = list(work())
        return results, self.server.cpu_seconds() - before

    def solve_deals(self, deals, **options):
        which = {"first": deals[0], "last": deals[-1]} if isinstance(deals, range) else {"numbers": deals}
        return self.timed(lambda: self.client.solve_deals(**which, **options))


def count(results, verdict):
    return sum(result.verdict == verdict for result in results)


def speed(ours, theirs):
    return f"{theirs / ours:.2f}x fc-solve's speed ({ours:.3f} s against {theirs:.3f} s)"


def sweeps(bench):
    for deals in (ORIGINAL_DEALS, range(500_001, 532_001)):
        results, ours = bench.solve_deals(deals)
        theirs = fc_solve.solve_range(deals, *fc_solve.FAST).cpu_seconds
        states = [result.states_searched for result in results]
        figure = f"{speed(ours, theirs)}, median {median(states):.0f} and mean {mean(states):.0f} states"
        met = theirs / ours >= 2.5 and not count(results, Verdict.VERDICT_UNKNOWN)
        yield f"Deals {deals[0]}-{deals[-1]}: {figure}, at least 2.5x", met


def tail(_):
    """In this process and by the clock, since fc-solve's times are."""
    warm_up()
    solver, limits = Solver(MemoryBudget(1 << 30)), Limits(AMPLE["max_states"])

    def seconds(number):
        started = time.perf_counter()
        solver.solve_deals([number], game.STANDARD_SETUP, game.STANDARD_RULES, limits)
        return time.perf_counter() - started

    ours = [seconds(number) for number in ORIGINAL_DEALS]
    theirs = fc_solve.seconds_per_deal(ORIGINAL_DEALS, *fc_solve.FAST)
    del ours[LOST_DEALS[0] - 1], theirs[LOST_DEALS[0] - 1]
    for name, pick in {"median": median, "p99": p99, "worst": max}.items():
        share = pick(ours) / pick(theirs)
        times = f"{pick(ours) * 1e3:.2f} ms against {pick(theirs) * 1e3:.2f} ms"
        yield f"Winnable deals, {name}: {share:.2f} of fc-solve's time ({times}), below 1", share < 1


def proofs(bench):
    repeats = 10
    results, ours = bench.solve_deals(LOST_DEALS * repeats)
    theirs = median(
        sum(fc_solve.solve(number, *fc_solve.COMPLETE).cpu_seconds for number in LOST_DEALS) for _ in range(5)
    )
    states = sum(result.states_searched for result in results) // repeats
    met = theirs * repeats / ours >= 2 and count(results, Verdict.VERDICT_UNSOLVABLE) == len(results)
    yield f"The 8 lost deals: {speed(ours / repeats, theirs)}, {states} states, at least 2x", met


def memory(bench):
    """The server's resident memory, which is coarse, so on a search that is far larger than those proofs."""
    idle, peak = bench.server.resident_bytes(), 0
    for states in (4_000_000, 4_400_000):  # on either side of a doubling of the index
        call = bench.server.stub.Solve.future(SolveRequest(game=HARD_GAME, budget={"max_states": states}))
        while not call.done():
            peak = max(peak, bench.server.resident_bytes())
            time.sleep(0.001)
        size = (peak - idle) / call.result().states_searched
        yield f"A search of {states} states: {size:.1f} bytes a state, at most 64", size <= 64


def few_cells(bench):
    deals = range(1, 301)
    for cells in (1, 2):
        results, ours = bench.solve_deals(deals, rules=Rules(free_cells=cells), **AMPLE)
        options = ["--freecells-num", cells, "-mi", 1_000_000, *fc_solve.FAST, "-ni", *fc_solve.COMPLETE]
        runs = [fc_solve.solve(number, *options) for number in deals]
        theirs, undecided = sum(run.cpu_seconds for run in runs), count(results, Verdict.VERDICT_UNKNOWN)
        figure = f"{undecided} undecided (fc-solve {sum(not run.is_decided() for run in runs)})"
        met = theirs / ours >= 3 and not undecided
        yield f"Deals 1-300, cells {cells}: {speed(ours, theirs)}, {figure}, at least 3x", met


def random_deals(bench):
    deals = random.Random(1).sample(ORIGINAL_DEALS, 500)
    verdicts = Counter()
    for cells in range(4):
        results, _ = bench.solve_deals(deals, rules=Rules(free_cells=cells), **AMPLE)
        verdicts.update(result.verdict for result in results)
    undecided = verdicts[Verdict.VERDICT_UNKNOWN]
    yield (
        f"500 random deals with 0-3 cells: {undecided} of {verdicts.total()} undecided, at most 2",
        undecided <= 2,
    )


def lengths(bench):
    deals = range(1, 1001)
    results, _ = bench.solve_deals(deals, solution_kind="any")
    ours = mean(len(result.solution.moves) for result in results)
    theirs = mean(fc_solve.solve(number, *fc_solve.FAST, "-m").length() for number in deals)
    yield (
        f"Default solutions, deals 1-1000: {ours:.2f} moves (fc-solve {theirs:.2f}), at most 100",
        ours <= 100,
    )

    deals = range(1, 101)
    theirs = fc_solve.solve_range(deals, *fc_solve.SHORT).cpu_seconds
    for name, most in (("SINGLE_CARD", 83.5), ("STANDARD", 79.5)):
        rules = Rules(supermove=Supermove.Value(f"SUPERMOVE_{name}"))
        results, ours = bench.solve_deals(deals, rules=rules, solution_kind="short")
        length = mean(len(result.solution.moves) for result in results)
        figure = f"{length:.2f} moves, {speed(ours, theirs)}"
        yield (
            f"Short solutions, deals 1-100, {name}: {figure}, at most {most}",
            length <= most and ours <= theirs,
        )


def threads(_):
    def deals_per_second(threads):
        with server_process("--solver-threads", threads) as server, Client(server.address) as client:
            started = time.perf_counter()
            return sum(1 for _ in client.solve_deals(1, 100_000)) / (time.perf_counter() - started)

    one, two = deals_per_second(1), deals_per_second(2)
    yield (
        f"Two threads: {two / one:.2f}x the throughput of one ({two:.0f} against {one:.0f} deals a second)",
        True,
    )


PARTS = {
    part.__name__: part for part in (sweeps, tail, proofs, memory, few_cells, random_deals, lengths, threads)
}


def main():
    with server_process() as server, Client(server.address) as client:
        bench = Bench(server, client)
        report(figure for name in sys.argv[1:] or PARTS for figure in PARTS[name](bench))


if __name__ == "__main__":
    main()
