"""A game backend's easy calls among every kind of rude caller: `python -m benchmarks.crowd`.

For a bounded time, a seeded choice of callers comes and goes. They have a process of their own, so that
the backend does not wait for their GIL. A second run has two named callers share little memory. Exits with
1 if a target is missed.
"""

import multiprocessing
import random
import re
import tempfile
import time
from collections import deque
from pathlib import Path

import grpc

from benchmarks.figures import p99, report
from freecell.v1 import service_pb2 as pb
from freecell.v1.service_pb2_grpc import FreeCellServiceStub
from tests.rpc.calls import AMPLE, HARD_SOLVE, HARD_SWEEP, LAST_DEAL
from tests.servers import DIRECT, server_process

IDLE_SECONDS = 5
CROWDED_SECONDS = 40
ARRIVAL_SECONDS = 0.5
GROUPS_AT_ONCE = 8
SEARCH_MEMORY_MIB = 1024
LITTLE_MEMORY_MIB = 64
OTHER_MEMORY_MIB = 500
MODEST_CALLS = 3
SECONDS = "freecell_caller_search_seconds_total"

LONG_GAME = {"deal_number": 1, "moves_text": "1a " + "ab ba " * 4999}
COSTLY_TEXT = {"deal_number": 1, "moves_text": "1a # a" + "\u0301" * 32_000 + "\u0316" * 32_000}
OVERSIZED = pb.ValidateGameRequest(game={"deal_number": 1, "moves": [{}] * 500_000})
MODEST = pb.SolveRequest(
    game={"deal_number": 216, "rules": {"free_cells": 2, "take_back": True}}, budget=AMPLE
)
GREEDY = [
    pb.SolveRequest(game={"deal_number": number}, solution_kind=f"SOLUTION_KIND_{kind}", budget=AMPLE)
    for number, kind in enumerate(["SHORTEST", "SHORT", "SHORT", "SHORT", "SHORT"], 1)
]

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


def two_callers(threads):
    """A modest caller's search, alone and beside a caller whose searches want all of the memory."""

    def start(name, request):
        return server.stub.Solve.future(
            request, metadata=[("authorization", f"Bearer {name}-0123456789")], timeout=120
        )

    def modest(greedy):
        """Its answers and their mean time. Each greedy call is repeated as soon as it ends."""
        answers, started = [], time.perf_counter()
        for _ in range(MODEST_CALLS):
            call = start("modest", MODEST)
            while not call.done():
                greedy[:] = [
                    start("greedy", GREEDY[at]) if each.done() else each for at, each in enumerate(greedy)
                ]
                time.sleep(0.005)
            answers.append(call.result())
        return answers, (time.perf_counter() - started) / MODEST_CALLS

    with tempfile.NamedTemporaryFile("w") as keys:
        print("modest-0123456789 name=modest\ngreedy-0123456789 name=greedy", file=keys, flush=True)
        flags = f"--search-memory={LITTLE_MEMORY_MIB}MiB", f"--solver-threads={threads}"
        with server_process(*flags, "--api-keys-file", keys.name) as server:
            alone, idle = modest([])
            own_alone = server.metric(SECONDS, caller="modest")
            beside, busy = modest([start("greedy", request) for request in GREEDY])
            own = server.metric(SECONDS, caller="modest") - own_alone
            charged = server.metric(SECONDS) / server.cpu_seconds()
            peak, most = peak_mib(server), LITTLE_MEMORY_MIB + OTHER_MEMORY_MIB
    run = f"{LITTLE_MEMORY_MIB} MiB, solver threads: {threads}."
    return [
        (
            f"{run} A search beside a greedy caller: {busy / idle:.1f}x its {idle:.1f} s alone, at most 3",
            busy <= 3 * idle,
        ),
        (f"{run} It takes {own / own_alone:.2f}x the CPU, at most 1.5", own <= 1.5 * own_alone),
        (f"{run} Its answers are decided, and the same", beside == alone and not alone[0].stop_reason),
        (f"{run} Callers are charged {charged:.0%} of the process's CPU, at most 100%", charged <= 1),
        (f"{run} Peak memory: {peak} MiB, at most {most}", peak <= most),
    ]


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
            *two_callers(threads=1),
            *two_callers(threads=2),
        ]
    )


if __name__ == "__main__":
    main()
