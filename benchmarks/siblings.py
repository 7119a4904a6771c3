"""Verdicts in the other games of the family, beside fc-solve: `python -m benchmarks.siblings [VARIANT...]`.

Our CPU time is the whole server's, through gRPC. fc-solve runs its fastest preset and, unless that wins, its
complete search, since a preset can miss a win. The time that it takes to start is not counted against it.
Exits with 1 if a target is missed.
"""

import sys
from typing import NamedTuple

import freecell
from benchmarks import fc_solve
from benchmarks.figures import report
from benchmarks.solver import Bench, count, speed
from freecell_service.game import Build, Setup
from tests.servers import server_process

PRESET_ITERATIONS = 100_000
LEAST_SECONDS = 0.5
"""A process's CPU time comes in hundredths of a second, so quicker work is repeated."""


class Work(NamedTuple):
    setup: Setup
    deals: int
    preset: str | None
    unlimited_runs: bool = False
    max_states: int = 1_000_000


WORK = [
    Work(Setup.of("bakers_game"), 300, "eo"),
    Work(Setup.of("bakers_game_kings_only"), 300, None),
    Work(Setup.of("eight_off"), 1000, "eo"),
    Work(Setup.of("seahaven_towers"), 200, None),  # its best preset fills columns with any card
    Work(Setup.of("forecell"), 300, "as"),
    Work(Setup.of(columns=7), 300, "lg"),
    Work(Setup.of(columns=6), 40, "lg"),
    Work(Setup.of(), 1000, "lg", unlimited_runs=True),
    Work(Setup.of("seahaven_towers"), 200, None, unlimited_runs=True),
    Work(Setup.of("beleaguered_castle"), 50, None, max_states=300_000),
    Work(Setup.of("streets_and_alleys"), 50, None, max_states=300_000),
]


def run_peer(work, number):
    """Its last run, and the CPU seconds of all its searches."""
    game = ["-g", work.setup.variant.peer_name, "--stacks-num", work.setup.columns]
    game += ["--sequence-move", "unlimited"] if work.unlimited_runs else []
    # Its complete search moves single cards, which miss wins if runs are unlimited. Its default moves runs.
    complete = fc_solve.BY_RANK if work.setup.build is Build.ANY_SUIT else fc_solve.COMPLETE
    searches = [([*game, *([] if work.unlimited_runs else complete)], work.max_states)]
    if work.preset:
        searches.insert(0, (["-l", work.preset, *game], PRESET_ITERATIONS))
    seconds = 0
    for options, iterations in searches:
        start, run = (fc_solve.solve(number, *options, "-mi", n, setup=work.setup) for n in (1, iterations))
        seconds += run.cpu_seconds - start.cpu_seconds
        if run.is_won():
            break
    return run, seconds


def compare(bench, work):
    deals, (variant, columns) = range(1, work.deals + 1), (work.setup.variant, work.setup.columns)
    rules = freecell.Rules(
        variant=f"VARIANT_{variant.name}", columns=columns, unlimited_runs=work.unlimited_runs
    )
    times, title = [], "Relaxed " * work.unlimited_runs + variant.title
    while sum(times) < LEAST_SECONDS:
        results, seconds = bench.solve_deals(deals, rules=rules, max_states=work.max_states)
        times.append(seconds)
    runs, peer_times = zip(*(run_peer(work, number) for number in deals), strict=True)
    ours, theirs = sum(times) / len(times), sum(peer_times)
    disputed = sum(
        run.is_decided() and run.is_won() != (result.verdict == freecell.Verdict.VERDICT_SOLVABLE)
        for run, result in zip(runs, results, strict=True)
        if result.verdict != freecell.Verdict.VERDICT_UNKNOWN
    )
    undecided = count(results, freecell.Verdict.VERDICT_UNKNOWN), sum(not run.is_decided() for run in runs)
    figure = f"{speed(ours, theirs)}, {undecided[0]} undecided (fc-solve {undecided[1]}), {disputed} disputed"
    met = theirs >= 3 * ours and not disputed
    return f"{title}, {columns} columns, deals 1-{work.deals}: {figure}, at least 3x", met


def main():
    variants = {Setup.of(name).variant for name in sys.argv[1:]}
    with server_process() as server, freecell.Client(server.address) as client:
        bench = Bench(server, client)
        report(compare(bench, work) for work in WORK if not variants or work.setup.variant in variants)


if __name__ == "__main__":
    main()
