"""What a call costs the server, and how quick cheap calls stay under load: `python -m benchmarks.service`.

Every figure is a ratio to a yardstick measured in the same run. Exits with 1 if a target is missed.
"""

import json
import random
import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from statistics import median

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game
from pysol_cards.random_base import RandomBase

from benchmarks.figures import p99, report
from freecell.v1 import service_pb2 as pb
from tests.http.calls import JSON, PREFIX, connect
from tests.rpc.calls import LAST_DEAL, searching
from tests.servers import server_process

CALLS = 2000
CALLS_AT_ONCE = 25
REPEATS = 5
LATENCY_REPEATS = 3
STREAMED_DEALS = 100_000
PEER_DEALS = 5000


def cpu_seconds(server, work):
    before = server.cpu_seconds()
    work()
    return server.cpu_seconds() - before


def cpu_per_call(server, method, requests):
    def send():
        for start in range(0, len(requests), CALLS_AT_ONCE):
            for call in [method.future(request) for request in requests[start : start + CALLS_AT_ONCE]]:
                call.result()

    return cpu_seconds(server, send) / len(requests)


def cost_of_calls(server):
    numbers = random.Random(1).sample(range(1, 11_000), CALLS)
    games = [
        {"position": server.stub.GetDeal(pb.GetDealRequest(number=number)).deal.position}
        for number in numbers
    ]
    cases = [
        ("GetDeal", 1.5, [pb.GetDealRequest(number=number) for number in numbers]),
        ("ValidateMove", 1.8, [pb.ValidateMoveRequest(game=game, move_text="1a") for game in games]),
        ("Solve", 5, [pb.SolveRequest(game=game) for game in games]),
    ]
    checks = [HealthCheckRequest()] * CALLS
    for rpc, most, requests in cases:
        ours = getattr(server.stub, rpc)
        pairs = [
            (cpu_per_call(server, ours, requests), cpu_per_call(server, server.health.Check, checks))
            for _ in range(REPEATS)
        ]
        ratio = median(cost / check for cost, check in pairs)
        cost = median(cost for cost, _ in pairs)
        yield f"{rpc}: {ratio:.2f}x a health check's CPU ({cost * 1e6:.0f} µs), at most {most}", ratio <= most


def cost_of_json(server):
    numbers = random.Random(1).sample(range(1, 11_000), CALLS)
    requests = [pb.GetDealRequest(number=number) for number in numbers]

    def send_json(share):
        with connect(server.http_address) as connection:
            for number in numbers[share::CALLS_AT_ONCE]:
                connection.request("POST", PREFIX + "GetDeal", json.dumps({"number": number}), JSON)
                assert b"columns" in connection.getresponse().read()

    with ThreadPoolExecutor(CALLS_AT_ONCE) as callers:
        ratio = median(
            cpu_seconds(server, lambda: list(callers.map(send_json, range(CALLS_AT_ONCE))))
            / (CALLS * cpu_per_call(server, server.stub.GetDeal, requests))
            for _ in range(REPEATS)
        )
    yield f"GetDeal in JSON: {ratio:.2f}x its CPU over gRPC, at most 1.5", ratio <= 1.5


def speed_of_dealing(server):
    request = pb.StreamDealsRequest(first=1, last=STREAMED_DEALS)
    ours = cpu_seconds(server, lambda: deque(server.stub.StreamDeals(request), 0)) / STREAMED_DEALS
    started = time.process_time()
    for number in range(1, PEER_DEALS + 1):
        Game("freecell", number, RandomBase.DEALS_MS).calc_layout_string(CardRenderer(True))
    ratio = (time.process_time() - started) / PEER_DEALS / ours
    yield f"StreamDeals: {ratio:.2f}x pysol-cards' speed ({ours * 1e6:.0f} µs a deal), at least 2", ratio >= 2


def p99_of_get_deal(server):
    request, seconds = pb.GetDealRequest(number=617), []
    for _ in range(CALLS):
        started = time.perf_counter()
        server.stub.GetDeal(request)
        seconds.append(time.perf_counter() - started)
    return p99(seconds)


@contextmanager
def reading(stream):
    def read():
        with suppress(grpc.RpcError):
            deque(stream, 0)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        yield
    finally:
        stream.cancel()
        reader.join()


def p99_idle_and_busy(server, load):
    idle = p99_of_get_deal(server)
    with load():
        return idle, p99_of_get_deal(server)


def latency_under_load(server):
    sweep = pb.SolveDealsRequest(first=1, last=LAST_DEAL)
    loads = {
        "12 hard searches": lambda: searching(server, 12),
        "a sweep": lambda: reading(server.stub.SolveDeals(sweep)),
    }
    for name, load in loads.items():
        pairs = [p99_idle_and_busy(server, load) for _ in range(LATENCY_REPEATS)]
        idle, busy = map(median, zip(*pairs, strict=True))
        yield (
            f"GetDeal beside {name}: p99 {busy / idle:.2f}x idle ({busy * 1e3:.1f} ms), at most 5",
            busy <= 5 * idle,
        )


def main():
    measures = cost_of_calls, cost_of_json, speed_of_dealing, latency_under_load
    with server_process() as server:
        report(figure for measure in measures for figure in measure(server))


if __name__ == "__main__":
    main()
