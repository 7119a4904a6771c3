"""Shows that memory stays flat under mixed calls, errors and cancellations: `python -m benchmarks.soak`.

`--rounds 500` is ten times the usual length. Exits with 1 if memory grows or the server logs an error.
"""

import argparse
import random
import sys
import time

import grpc

from freecell.v1 import service_pb2 as pb
from tests.rpc.calls import HARD_SOLVE, HARD_SWEEP, LAST_DEAL
from tests.servers import server_process, wait_until

USUAL_ROUNDS = 50
SAMPLES = 10
GAMES_IN_ROUND = 10
SMALL_BUDGET = {"max_states": 20_000}
ALLOWED_GROWTH = 1.1
"""The most that memory may grow after the second sample, by when caches and free lists have filled."""


def start_calls(stub, number):
    """Starts one call of each kind, and pairs each with the status that it must end with."""
    game = {"deal_number": number, "moves_text": "1a 2b"}
    searches = {"game": game, "budget": SMALL_BUDGET}
    served = [
        stub.GetDeal.future(pb.GetDealRequest(number=number)),
        stub.ValidateMove.future(pb.ValidateMoveRequest(game=game, move_text="3c")),
        stub.ValidateGame.future(pb.ValidateGameRequest(game=game | {"moves_text": "1a " + "ab ba " * 400})),
        stub.ListLegalMoves.future(pb.ListLegalMovesRequest(game=game)),
        stub.Solve.future(pb.SolveRequest(**searches), timeout=60),
        stub.GetHint.future(pb.GetHintRequest(**searches)),
        stub.AnalyzeMoves.future(pb.AnalyzeMovesRequest(**searches)),
        stub.FindLosingMove.future(pb.FindLosingMoveRequest(**searches)),
        stub.RateDeal.future(pb.RateDealRequest(number=number, budget={"max_states": 2000})),
        stub.PickDeal.future(pb.PickDealRequest(key=str(number))),
    ]
    refused = [
        stub.GetDeal.future(pb.GetDealRequest()),
        stub.Solve.future(pb.SolveRequest(game=game | {"moves_text": "1a 2a" + " " * 20_000})),
    ]
    return [(call, grpc.StatusCode.OK) for call in served] + [
        (call, grpc.StatusCode.INVALID_ARGUMENT) for call in refused
    ]


def abandon_calls(stub, rng):
    """Leaves searches running and queued, and streams in mid-flow."""
    deals = {"first": rng.randint(1, 10**9), "last": LAST_DEAL}
    streams = [
        stub.StreamDeals(pb.StreamDealsRequest(**deals)),
        stub.SolveDeals(pb.SolveDealsRequest(**deals, solution_kind="SOLUTION_KIND_ANY")),
    ]
    for stream in streams:
        next(stream)
    calls = [*streams, stub.SolveDeals(HARD_SWEEP), *(stub.Solve.future(HARD_SOLVE) for _ in range(4))]
    time.sleep(rng.uniform(0, 0.04))
    for call in calls:
        call.cancel()


def run_round(stub, rng):
    calls = [call for _ in range(GAMES_IN_ROUND) for call in start_calls(stub, rng.randint(1, 10**6))]
    for call, expected in calls:
        assert call.code() == expected, call
    abandon_calls(stub, rng)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=USUAL_ROUNDS)
    rounds, rng, sizes = parser.parse_args().rounds, random.Random(1), []
    with server_process() as server:
        for _ in range(SAMPLES):
            for _ in range(rounds // SAMPLES):
                run_round(server.stub, rng)
            wait_until(lambda: server.metric("freecell_searches") == 0)
            time.sleep(0.2)
            sizes.append(server.resident_bytes() / 2**20)
            print(f"{server.metric('freecell_calls_total'):9,.0f} calls {sizes[-1]:6.1f} MiB", flush=True)
        errors = [line for line in server.log().splitlines() if '"level": "error"' in line]
    growth = sizes[-1] / sizes[1]
    print(
        f"memory at the end: {growth:.3f}x the second sample, at most {ALLOWED_GROWTH}", *errors[:3], sep="\n"
    )
    sys.exit(int(growth > ALLOWED_GROWTH or bool(errors)))


if __name__ == "__main__":
    main()
