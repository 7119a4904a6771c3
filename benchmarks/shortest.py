"""Shortest solutions, through a server: `python -m benchmarks.shortest [PART...]`.

The parts `all_single`, `all_auto_play` and `all_runs` take minutes, and run only if named. Their counts do
not depend on the machine. Exits with 1 if a target is missed.
"""

import sys
from statistics import mean, median

from benchmarks import fc_solve
from benchmarks.figures import report
from benchmarks.solver import Bench
from freecell import AutoPlay, Client, Rules, Supermove
from tests.servers import server_process

SINGLE_CARDS = Rules(supermove=Supermove.SUPERMOVE_SINGLE_CARD)
AUTO_PLAY = Rules(auto_play=AutoPlay.AUTO_PLAY_MICROSOFT)
TIMED_DEALS = [number for number in range(1, 21) if number not in (5, 9)]
PEER_COST = 3.8
"""The CPU time of Sukegawa and Hoki's solver on those deals, over that of `fc-solve -l ve` on deals 1-100."""
LONG_ENOUGH = 3600


def solve(bench, deals, rules, kind="shortest", max_states=20_000_000):
    options = {"rules": rules, "solution_kind": kind, "max_states": max_states, "time_limit": LONG_ENOUGH}
    return bench.solve_deals(deals, **options)


def proved(results):
    return sum(result.solution.shortest for result in results)


def length(results):
    return mean(len(result.solution.moves) for result in results)


def summary(results):
    bound = mean(result.solution.at_least for result in results)
    states = f"median {median(result.states_searched for result in results):.0f} states"
    return f"{length(results):.2f} moves, bound {bound:.2f}, {proved(results)} proved, {states}"


def speed(bench):
    results, ours = solve(bench, TIMED_DEALS, SINGLE_CARDS)
    ratio = PEER_COST * fc_solve.solve_range(range(1, 101), *fc_solve.SHORT).cpu_seconds / ours
    figure = f"{ratio:.1f}x the published solver's speed ({ours:.1f} s), at least 3x"
    yield f"Proving deals 1-20 but 5 and 9: {figure}", ratio >= 3 and proved(results) == len(results)


def short_par(bench):
    results, seconds = solve(bench, range(1, 51), AUTO_PLAY, "short")
    figure = f"{length(results):.2f} moves in {seconds / len(results):.2f} s a deal, at most 35.3"
    yield f"Short solutions with auto-play, deals 1-50: {figure}", length(results) <= 35.3


def all_single(bench):
    results, _ = solve(bench, range(1, 101), SINGLE_CARDS)
    yield f"Single cards, deals 1-100: {summary(results)}, at least 90 proved", proved(results) >= 90


def all_auto_play(bench):
    results, _ = solve(bench, range(1, 51), AUTO_PLAY, max_states=5_000_000)
    yield f"Runs with auto-play, deals 1-50: {summary(results)}, at most 35.3 moves", length(results) <= 35.3


def all_runs(bench):
    results, _ = solve(bench, range(1, 21), Rules(), max_states=5_000_000)
    yield f"Runs, deals 1-20: {summary(results)}", True


PARTS = {part.__name__: part for part in (speed, short_par, all_single, all_auto_play, all_runs)}


def main():
    with server_process("--max-time", LONG_ENOUGH) as server, Client(server.address) as client:
        bench = Bench(server, client)
        report(figure for name in sys.argv[1:] or ("speed", "short_par") for figure in PARTS[name](bench))


if __name__ == "__main__":
    main()
