"""Requests and checks that the server's tests share."""

from contextlib import contextmanager
from typing import NamedTuple

import grpc
import pytest

from freecell.v1 import service_pb2 as pb
from tests.servers import wait_until

LAST_DEAL = 2**33 - 1
LOST_DEAL = 11982

# Without cells, this deal is still undecided after 20,000,000 states.
HARD_DEAL = 7836833858
HARD_RULES = {"free_cells": 0}
HARD_GAME = {"deal_number": HARD_DEAL, "rules": HARD_RULES}
AMPLE = {"max_states": 10**12, "time_limit": {"seconds": 3600}}
HARD_SOLVE = pb.SolveRequest(game=HARD_GAME, budget=AMPLE)
HARD_SWEEP = pb.SolveDealsRequest(numbers=[HARD_DEAL] * 50, rules=HARD_RULES, budget=AMPLE)


def call(stub, rpc, timeout=60, **fields):
    """Calls an RPC by name. A stream gives the list of its chunks."""
    response = getattr(stub, rpc)(getattr(pb, f"{rpc}Request")(**fields), timeout=timeout)
    return list(response) if isinstance(response, grpc.Call) else response


def sweep(stub, **fields):
    return [result for chunk in call(stub, "SolveDeals", **fields) for result in chunk.results]


class Refusal(NamedTuple):
    code: grpc.StatusCode
    reason: str | None
    message: str
    trailers: dict

    @classmethod
    def of(cls, error):
        trailers = dict(error.trailing_metadata())
        return cls(error.code(), trailers.get("freecell-error-reason"), error.details(), trailers)


def refusal(stub, rpc, **fields):
    with pytest.raises(grpc.RpcError) as caught:
        call(stub, rpc, **fields)
    return Refusal.of(caught.value)


@contextmanager
def searching(server, count, pool="unary"):
    """Keeps so many hard searches in a pool. Afterwards it cancels them, and checks that they end."""
    start = server.stub.Solve.future if pool == "unary" else server.stub.SolveDeals
    calls = [start(HARD_SOLVE if pool == "unary" else HARD_SWEEP) for _ in range(count)]
    try:
        wait_until(lambda: server.metric("freecell_searches", pool=pool) >= count)
        yield calls
    finally:
        for each in calls:
            each.cancel()
    wait_until(lambda: server.metric("freecell_searches", pool=pool) == 0)
