"""The library and surveys beside their peers: `python -m benchmarks.library`. Exits with 1 on a miss."""

import random
import subprocess
import tempfile
import time
from functools import partial
from statistics import median

from benchmarks import fc_solve
from benchmarks.figures import report
from freecell import Client
from freecell_service import Position, decide_deals
from freecell_service.game import LAST_DEAL
from tests.servers import FREECELL, server_process

ORIGINAL_DEALS = range(1, 32_001)
SURVEYED_DEALS = range(1, 300_001)
SURVEY_REPEATS = 3
STEPS_A_GAME = 30


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def steps_a_second(games, deal, legal_moves, play):
    rng, steps, began = random.Random(1), 0, time.perf_counter()
    for number in range(1, games + 1):
        position = deal(number)
        for _ in range(STEPS_A_GAME):
            if moves := legal_moves(position):
                position, steps = play(position, rng.choice(moves)), steps + 1
    return steps / (time.perf_counter() - began)


def random_play():
    with server_process() as server, Client(server.address) as client:
        over_grpc = partial(
            steps_a_second,
            deal=lambda number: client.get_deal(number).position,
            legal_moves=lambda position: client.list_legal_moves(position).moves,
            play=lambda position, move: client.validate_move(position, move).position,
        )
        over_grpc(3)
        theirs = over_grpc(50)
    ours = steps_a_second(3000, Position.deal, Position.legal_moves, Position.play)
    figure = (
        f"{ours / theirs:.0f}x the same loop over gRPC ({ours:,.0f} steps a second against {theirs:,.0f})"
    )
    yield f"Random play: {figure}, at least 50x", ours / theirs >= 50


def tables():
    decide_deals([1])
    ours = seconds(lambda: decide_deals(ORIGINAL_DEALS))
    theirs = fc_solve.solve_range(ORIGINAL_DEALS, *fc_solve.FAST).cpu_seconds
    figure = f"{theirs / ours:.1f}x fc-solve's speed ({ours:.2f} s against {theirs:.2f} s)"
    yield f"decide_deals on one thread: {figure}, at least 6x", theirs / ours >= 6
    positions = list(map(Position.deal, ORIGINAL_DEALS))
    share = median(
        seconds(lambda: decide_deals(ORIGINAL_DEALS)) / seconds(lambda: decide_deals(positions))
        for _ in range(3)
    )
    yield f"decide_deals on positions: {share:.2f}x its speed on a range, at least 0.5x", share >= 0.5


def surveys():
    """The whole command on a local cluster, less the time that it takes for next to no deals."""

    def survey(last, workers):
        with tempfile.TemporaryDirectory() as folder:
            command = [FREECELL, "survey", f"1-{last}", "-o", folder, "--workers", str(workers)]
            return seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))

    def trial():
        starts = [survey(4000, workers) for workers in (1, 2)]
        one, two = (survey(SURVEYED_DEALS[-1] + 4000, workers) - starts[workers - 1] for workers in (1, 2))
        return seconds(lambda: decide_deals(SURVEYED_DEALS)), one, two, starts[0]

    alone, one, two, start = map(median, zip(*(trial() for _ in range(SURVEY_REPEATS)), strict=True))
    rate = f"{len(SURVEYED_DEALS) / one:,.0f} deals a second, after a start of {start:.0f} s"
    yield (
        f"A survey with one worker: {alone / one:.2f}x decide_deals ({rate}), at least 0.9x",
        alone / one >= 0.9,
    )
    yield f"A survey with two workers: {one / two:.2f}x one, at least 1.8x", one / two >= 1.8
    hours = LAST_DEAL / len(SURVEYED_DEALS) * 2 * two / 3600
    yield f"All deals at that pace: {hours:.0f} core-hours, or {hours / 100:.1f} h on a hundred cores", True


if __name__ == "__main__":
    report(figure for part in (random_play, tables, surveys) for figure in part())
