"""Callers who ask for too much, give up or stall. How fast the server stays is for the benchmarks."""

import os
import random
import sys
from contextlib import suppress

import grpc
import psutil
import pytest

from freecell.v1 import search_pb2, service_pb2
from freecell.v1.service_pb2_grpc import FreeCellServiceStub
from freecell_service.core import METHODS, RefusalError
from freecell_service.core.scheduling import admission
from freecell_service.game import Game, Pile, Position, Rules, parse_moves
from freecell_service.settings import Settings
from tests.local_server import local_server
from tests.rpc.calls import (
    AMPLE,
    HARD_DEAL,
    HARD_GAME,
    HARD_RULES,
    HARD_SWEEP,
    LAST_DEAL,
    LOST_DEAL,
    call,
    refusal,
    searching,
    sweep,
)
from tests.servers import DIRECT, server_process, wait_until

EASY = {"game": {"deal_number": 617}}
SEARCHES = {
    **dict.fromkeys(["Solve", "GetHint", "AnalyzeMoves", "FindLosingMove"], EASY),
    "RateDeal": {"number": 617},
    "PickDeal": {"key": "a day"},
    "IdentifyDeal": {"position": {"columns": [{}] * 8, "foundations": ["KC", "KD", "KH", "KS"]}},
}


def is_idle(server):
    process = psutil.Process(server.process.pid)
    return process.cpu_percent(interval=0.2) < 10


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives each thread a priority")
def test_no_thread_stands_behind_other_processes(server):
    process = psutil.Process(server.process.pid)
    with searching(server, 2), searching(server, 1, "sweep"):
        for thread in process.threads():
            with suppress(ProcessLookupError):  # gRPC's own threads come and go.
                assert os.getpriority(os.PRIO_PROCESS, thread.id) == process.nice()
                assert os.sched_getscheduler(thread.id) != os.SCHED_IDLE


def test_a_full_queue_refuses_hard_searches_and_nothing_else(small_server):
    idle = {rpc: call(small_server.stub, rpc, **fields) for rpc, fields in SEARCHES.items()}
    with searching(small_server, 3):
        wait_until(lambda: small_server.metric("freecell_searches", pool="unary", state="queued") == 2)
        begun = small_server.cpu_seconds()
        wait_until(lambda: small_server.cpu_seconds() > begun + 0.5)  # by when all three count as long
        refused = refusal(small_server.stub, "Solve", game=HARD_GAME, budget=AMPLE)
        assert (refused.code, refused.reason) == (grpc.StatusCode.RESOURCE_EXHAUSTED, "SOLVER_BUSY")
        assert small_server.is_serving()
        assert call(small_server.stub, "ValidateMove", **EASY, move_text="1a").legal
        assert len(sweep(small_server.stub, first=1, last=20)) == 20
        for rpc in ("Solve", "GetHint", "FindLosingMove", "PickDeal", "IdentifyDeal"):
            assert call(small_server.stub, rpc, **SEARCHES[rpc]) == idle[rpc]


def test_only_an_easy_solve_needs_no_solver_thread(server):
    easiest = {"game": {"deal_number": 1}}
    with (
        local_server(Settings(solver_threads=0)) as address,
        grpc.insecure_channel(address, DIRECT) as channel,
    ):
        stub = FreeCellServiceStub(channel)
        assert call(stub, "Solve", **easiest) == call(server.stub, "Solve", **easiest)
        for fields in (
            {"game": {"deal_number": LOST_DEAL}},
            easiest | {"solution_kind": "SOLUTION_KIND_SHORT"},
        ):
            assert call(stub, "Solve", timeout=1, **fields) == METHODS["Solve"].undecided()


def test_an_answer_and_its_states_do_not_depend_on_the_load(server):
    requests = [
        service_pb2.SolveRequest(game={"deal_number": LOST_DEAL}),
        service_pb2.SolveRequest(game=HARD_GAME, budget={"max_states": 200_000}),
        service_pb2.SolveRequest(**EASY, solution_kind="SOLUTION_KIND_SHORT"),
    ]
    alone = list(map(server.stub.Solve, requests))
    with searching(server, 2, "sweep"):
        calls = [server.stub.Solve.future(request, timeout=120) for request in requests * 3]
        assert [each.result() for each in calls] == alone * 3


@pytest.mark.parametrize("pool", ["unary", "sweep"])
def test_abandoned_searches_stop_and_give_their_memory_back(small_server, pool):
    def memory():
        return small_server.metric("freecell_search_memory_bytes")

    before = memory()
    with searching(small_server, 2, pool):
        wait_until(lambda: memory() > before + 2**24)
    wait_until(lambda: is_idle(small_server), seconds=3)
    assert memory() < before + 2**24


def test_a_running_search_answers_before_the_deadline(small_server):
    reply = call(small_server.stub, "Solve", timeout=1, game=HARD_GAME, budget=AMPLE)
    assert (reply.verdict, reply.stop_reason) == (search_pb2.VERDICT_UNKNOWN, search_pb2.STOP_REASON_DEADLINE)


def test_queued_searches_answer_before_the_deadline(server):
    def start(rpc, game):
        request = getattr(service_pb2, f"{rpc}Request")(game=game, budget=AMPLE)
        return getattr(server.stub, rpc).future(request, timeout=3)

    with searching(server, 4):
        calls = {rpc: start(rpc, HARD_GAME) for rpc in ("Solve", "GetHint", "AnalyzeMoves", "FindLosingMove")}
        replies = {rpc: each.result() for rpc, each in calls.items()}
    assert {reply.stop_reason for reply in replies.values()} == {search_pb2.STOP_REASON_DEADLINE}
    assert replies["Solve"].verdict == search_pb2.VERDICT_UNKNOWN
    judged = replies["AnalyzeMoves"].moves
    assert len(judged) == len(call(server.stub, "ListLegalMoves", game=HARD_GAME).moves)
    assert search_pb2.STOP_REASON_DEADLINE in {entry.stop_reason for entry in judged}


def test_a_long_review_answers_at_its_deadline_with_what_it_has():
    """With seven cells, a game can wander through thousands of positions and stay winnable."""
    rng, rules = random.Random(1), Rules()
    with server_process("--search-memory", "16MiB") as server:
        game = {"deal_number": 5, "rules": {"free_cells": 7}}
        moves = call(server.stub, "Solve", game=game).solution.text.split()[:35]
        position = Game.replay(Position.deal(5, free_cells=7), parse_moves(" ".join(moves)), rules).position
        seen = set()
        while len(moves) < 3000:
            legal = [move for move in position.legal_moves() if move.destination is not Pile.FOUNDATION]
            rng.shuffle(legal)
            move = next((move for move in legal if position.play(move).key not in seen), legal[0])
            moves.append(position.notation(move))
            seen.add((position := position.play(move)).key)
        game["moves_text"] = " ".join(moves)
        reply = call(server.stub, "ReviewGame", timeout=1.5, game=game, budget=AMPLE)
        assert (len(reply.moves), reply.stop_reason) == (3000, search_pb2.STOP_REASON_DEADLINE)
        assert reply.par
        wait_until(lambda: server.metric("freecell_search_memory_bytes") == 0)


def test_an_answer_for_a_search_that_had_no_turn_needs_no_request():
    unknown = {"stop_reason": "STOP_REASON_DEADLINE"}
    assert METHODS["Solve"].undecided() == service_pb2.SolveResponse(verdict="VERDICT_UNKNOWN", **unknown)
    assert METHODS["FindLosingMove"].undecided().outcome == search_pb2.OUTCOME_UNKNOWN
    assert METHODS["RateDeal"].undecided() == service_pb2.RateDealResponse(
        **unknown, score_stopped="STOP_REASON_DEADLINE"
    )
    with pytest.raises(RefusalError, match="deadline"):
        METHODS["PickDeal"].undecided()


def test_a_deadline_ends_a_sweep_without_a_short_changed_answer(small_server):
    chunks = small_server.stub.SolveDeals(HARD_SWEEP, timeout=0.3)
    with pytest.raises(grpc.RpcError):
        next(chunks)
    assert chunks.code() == grpc.StatusCode.DEADLINE_EXCEEDED
    wait_until(lambda: small_server.metric("freecell_searches") == 0)


def test_a_hard_deal_in_a_sweep_holds_up_no_one(small_server):
    with searching(small_server, 1, "sweep") as [hard]:
        assert call(small_server.stub, "Solve", **EASY).verdict == search_pb2.VERDICT_SOLVABLE
        assert len(sweep(small_server.stub, first=1, last=200)) == 200
        assert not hard.done()


def test_a_sweep_uses_every_thread(server):
    with searching(server, 1, "sweep"):
        wait_until(lambda: server.metric("freecell_searches", pool="sweep", state="running") == 2)


def test_a_started_sweep_goes_on_while_new_ones_are_refused(small_server):
    first = service_pb2.SolveDealsRequest(numbers=[HARD_DEAL, 164, 164], rules=HARD_RULES)
    first.budget.time_limit.FromSeconds(1)
    chunks = small_server.stub.SolveDeals(first, timeout=120)
    wait_until(lambda: small_server.metric("freecell_searches", pool="sweep") == 1)
    others = [small_server.stub.SolveDeals(HARD_SWEEP) for _ in range(2)]
    wait_until(lambda: small_server.metric("freecell_searches", pool="sweep") == 3)
    assert refusal(small_server.stub, "SolveDeals", first=1, last=1).reason == "SOLVER_BUSY"
    for other in others:
        other.cancel()
    assert [result.number for chunk in chunks for result in chunk.results] == [HARD_DEAL, 164, 164]


def test_only_so_many_streams_are_open_at_once(monkeypatch):
    monkeypatch.setitem(admission.MOST_IN_PROGRESS, "streams", 2)
    with local_server(warm=False) as address, grpc.insecure_channel(address, DIRECT) as channel:
        stub = FreeCellServiceStub(channel)
        streams = [stub.StreamDeals(service_pb2.StreamDealsRequest(first=1, last=LAST_DEAL)) for _ in "ab"]
        assert all(map(next, streams))
        assert refusal(stub, "StreamDeals", first=1, last=1).reason == "SOLVER_BUSY"
        assert call(stub, "ValidateGame", game={"deal_number": 1, "moves_text": "1a " + "ab ba " * 999}).legal


def test_unread_streams_leave_the_places_of_large_requests(monkeypatch):
    monkeypatch.setitem(admission.MOST_IN_PROGRESS, "large requests", 1)
    with local_server() as address, grpc.insecure_channel(address, DIRECT) as channel:
        stub = FreeCellServiceStub(channel)
        stream = stub.SolveDeals(
            service_pb2.SolveDealsRequest(numbers=[1] * 100_000, solution_kind="SOLUTION_KIND_ANY")
        )
        assert next(stream).results
        assert call(stub, "ValidateGame", game={"deal_number": 1, "moves_text": " " * 20_000}).legal


def test_stalled_readers_cost_nothing_and_starve_no_one(small_server):
    whole = {"first": 1, "last": LAST_DEAL}
    with grpc.insecure_channel(small_server.address, [*DIRECT, ("grpc.http2.bdp_probe", 0)]) as channel:
        stalled = FreeCellServiceStub(channel)
        sweeps = service_pb2.SolveDealsRequest(**whole, solution_kind="SOLUTION_KIND_ANY")
        streams = [stalled.StreamDeals(service_pb2.StreamDealsRequest(**whole)), stalled.SolveDeals(sweeps)]
        assert all(map(next, streams))
        wait_until(lambda: is_idle(small_server))
        assert len(sweep(small_server.stub, first=1, last=200)) == 200
        assert call(small_server.stub, "StreamDeals", first=1, last=9)
        assert all(map(next, streams))


def test_a_burst_loses_no_call(server):
    calls = [
        server.stub.GetDeal.future(service_pb2.GetDealRequest(number=1), timeout=60) for _ in range(2500)
    ]
    assert {each.code() for each in calls} == {grpc.StatusCode.OK}


def test_the_memory_cap_gives_unknown():
    with server_process("--search-memory", "32MiB") as server:
        reply = call(server.stub, "Solve", game=HARD_GAME, budget=AMPLE)
        assert reply.verdict == search_pb2.VERDICT_UNKNOWN
        assert reply.stop_reason == search_pb2.STOP_REASON_MEMORY_LIMIT
        assert server.metric("freecell_search_memory_cap_bytes") == 32 * 2**20
        assert call(server.stub, "Solve", **EASY).verdict == search_pb2.VERDICT_SOLVABLE
