"""What house rules add to the cost of a verdict: `python -m benchmarks.house_rules`.

Each figure is the server's CPU over that for the standard game, on the same deals just before. Exits with 1
if a target is missed.
"""

from statistics import median

from benchmarks.figures import report
from benchmarks.solver import Bench, count
from freecell import Client, Rules, Verdict
from tests.servers import server_process

DEALS = range(100_001, 150_001)
REPEATS = 5
WORK = {
    "Taking back": (Rules(take_back=True), 1.5),
    "Unlimited runs": (Rules(unlimited_runs=True), 1.5),
    "PySolFC's numbering": (Rules(numbering="NUMBERING_PYSOLFC"), 1.75),
    "Auto-play of all cards": (Rules(auto_play="AUTO_PLAY_ALL"), 3),
}


def compare(bench, name, rules, most):
    ratios = []
    for _ in range(REPEATS):
        _, standard = bench.solve_deals(DEALS)
        results, seconds = bench.solve_deals(DEALS, rules=rules)
        ratios.append(seconds / standard)
    undecided = count(results, Verdict.VERDICT_UNKNOWN)
    figure = f"{name}: {median(ratios):.2f}x the standard game's CPU, {undecided} undecided, at most {most}x"
    return figure, median(ratios) <= most and not undecided


def main():
    with server_process() as server, Client(server.address) as client:
        bench = Bench(server, client)
        report(compare(bench, name, *work) for name, work in WORK.items())


if __name__ == "__main__":
    main()
