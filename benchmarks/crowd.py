"""A game backend's easy calls among every kind of rude caller: `python -m benchmarks.crowd`.

For a bounded time, a seeded choice of callers comes and goes. They have a process of their own, so that
the backend does not wait for their GIL. Exits with 1 if a target is missed.
"""

import multiprocessing
import random
import re
import time
from collections import deque
from pathlib import Path

import grpc

from benchmarks.figures import p99, report
from freecell.v1 import service_pb2 as pb
from freecell.v1.service_pb2_grpc import FreeCellServiceStub
from tests.rpc.calls import HARD_SOLVE, HARD_SWEEP, LAST_DEAL
from tests.servers import DIRECT, server_process

IDLE_SECONDS = 5
CROWDED_SECONDS = 40
ARRIVAL_SECONDS = 0.5
GROUPS_AT_ONCE = 8
SEARCH_MEMORY_MIB = 1024
OTHER_MEMORY_MIB = 500

LONG_GAME = {"deal_number": 1, "moves_text": "1a " + "ab ba " * 4999}
COSTLY_TEXT = {"deal_number": 1, "moves_text": "1a # a" + "\u0301" * 32_000 + "\u0316" * 32_000}
OVERSIZED = pb.ValidateGameRequest(game={"deal_number": 1, "moves": [{}] * 500_000})

# How many come at once, and the call that each makes.
RUDE_CALLERS = [
    (20, lambda stub: stub.Solve.future(HARD_SOLVE)),
    (2, lambda stub: stub.SolveDeals(HARD_SWEEP)),
    (2, lambda stub: stub.SolveDeals(pb.SolveDealsRequest(first=1, last=LAST_DEAL))),
    (100, lambda stub: stub.StreamDeals(pb.StreamDealsRequest(first=1, last=LAST_DEAL))),
    (10, lambda stub: stub.FindLosingMove.future(pb.FindLosingMoveRequest(game=LONG_GAME), timeout=3)),
    (4, lambda stub: stub.ValidateGame.future(pb.ValidateGameRequest(game=COSTLY_TEXT))),
    (4, lambda stub: stub.ValidateGame.future(OVERSIZED)),
]


def play(stub, seconds):
    """The time of each turn of a game backend: it checks a move, and asks for a hint."""
    rng, end, times = random.Random(1), time.monotonic() + seconds, []
    while time.monotonic() < end:
        game, started = {"deal_number": rng.randint(1, 11_000)}, time.perf_counter()
        stub.ValidateMove(pb.ValidateMoveRequest(game=game, move_text="1a"), timeout=10)
        assert stub.GetHint(pb.GetHintRequest(game=game), timeout=10).HasField("move")
        times.append(time.perf_counter() - started)
    return times


def crowd(address, has_come):
    rng, groups = random.Random(1), deque()
    with grpc.insecure_channel(address, DIRECT) as channel:
        stub = FreeCellServiceStub(channel)
        has_come.set()
        for _ in range(int(CROWDED_SECONDS / ARRIVAL_SECONDS)):
            count, start = rng.choice(RUDE_CALLERS)
            groups.append([start(stub) for _ in range(count)])
            if len(groups) > GROUPS_AT_ONCE:
                for call in groups.popleft():
                    call.cancel()
            time.sleep(ARRIVAL_SECONDS)


def peak_mib(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) >> 10


def main():
    processes = multiprocessing.get_context("spawn")
    with server_process(f"--search-memory={SEARCH_MEMORY_MIB}MiB") as server:
        idle = p99(play(server.stub, IDLE_SECONDS))
        others = processes.Process(target=crowd, args=(server.address, has_come := processes.Event()))
        others.start()
        has_come.wait()
        busy = p99(play(server.stub, CROWDED_SECONDS))
        others.join()
        peak = peak_mib(server)
    most = SEARCH_MEMORY_MIB + OTHER_MEMORY_MIB
    report(
        [
            (
                f"Easy calls in a crowd: p99 {busy / idle:.1f}x idle ({busy * 1e3:.0f} ms), at most 9",
                busy <= 9 * idle,
            ),
            (f"Peak memory: {peak} MiB, at most {most}", peak <= most),
        ]
    )


if __name__ == "__main__":
    main()
