"""Calls for each second of the server's CPU, for sizing a deployment: `python -m benchmarks.capacity`.

The calls come from the middle of games that the server has not been asked about.
"""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks.figures import report
from benchmarks.service import CALLS_AT_ONCE, cpu_per_call, cpu_seconds
from freecell.v1 import service_pb2 as pb
from freecell_service import Position, solve
from freecell_service.game import Game
from tests.game.positions import notate
from tests.http.calls import JSON, PREFIX, connect
from tests.servers import server_process

CALLS = 1000
REPEATS = 5
MIX = {"ValidateMove": 90, "GetHint": 4, "Solve": 4, "GetDeal": 1, "ValidateGame": 1}
"""The calls of one game: each move is checked, and now and then the player gets a hint or a warning."""


def requests_of(rng):
    """A request for each RPC, from a new game. Its player uses three cells, so follows no hints."""
    moves = []
    while not moves:
        start = Position.deal(number := rng.randint(1, 1_000_000), free_cells=3)
        moves = notate(Game.replay(start, solve(start).moves))
    played = rng.randrange(len(moves))
    game = {"deal_number": number, "moves_text": " ".join(moves[:played])}
    return {
        "ValidateMove": {"game": game, "move_text": moves[played]},
        "GetHint": {"game": game},
        "Solve": {"game": game, "solution_kind": "SOLUTION_KIND_NONE"},
        "GetDeal": {"number": number},
        "ValidateGame": {"game": game | {"moves_text": " ".join(moves)}},
    }


def over_grpc(server, rpc, requests):
    messages = [getattr(pb, f"{rpc}Request")(**fields) for fields in requests]
    return cpu_per_call(server, getattr(server.stub, rpc), messages)


def over_http(server, rpc, requests):
    def send(share):
        with connect(server.http_address) as connection:
            for fields in requests[share::CALLS_AT_ONCE]:
                connection.request("POST", PREFIX + rpc, json.dumps(fields), JSON)
                response = connection.getresponse()
                assert response.status == 200, response.read()
                response.read()

    with ThreadPoolExecutor(CALLS_AT_ONCE) as callers:
        return cpu_seconds(server, lambda: list(callers.map(send, range(CALLS_AT_ONCE)))) / len(requests)


def figures(server):
    rng = random.Random(1)
    for name, cost in (("gRPC", over_grpc), ("JSON over HTTP", over_http)):
        rounds = [[requests_of(rng) for _ in range(CALLS)] for _ in range(REPEATS)]
        costs = {
            rpc: median(cost(server, rpc, [game[rpc] for game in games]) for games in rounds) for rpc in MIX
        }
        costs["the mix"] = sum(costs[rpc] * calls for rpc, calls in MIX.items()) / sum(MIX.values())
        yield (
            f"{name}, calls a second for each core: "
            + ", ".join(f"{rpc} {1 / each:,.0f}" for rpc, each in costs.items()),
            True,
        )


if __name__ == "__main__":
    with server_process() as running:
        report(figures(running))
