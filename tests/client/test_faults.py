"""Balancing, retries, resumption and cancellation."""

import asyncio
import socket
import sys
import threading

import pytest

import freecell
from freecell._base import _CHANNEL_OPTIONS
from freecell.v1.service_pb2 import SolveRequest
from tests.client.relay import Relay
from tests.deploy.balancer import name_server
from tests.rpc.calls import HARD_GAME
from tests.servers import DIRECT, free_port, server_process, wait_until

ENDLESS = SolveRequest(
    game=HARD_GAME,
    budget={"max_states": 10**9, "time_limit": {"seconds": 60}},
)


def numbers(answers):
    return [answer.number for answer in answers]


def cancelled(server):
    return server.metric("freecell_calls_total", method="SolveDeals", code="CANCELLED")


@pytest.mark.parametrize(
    "work",
    [
        lambda client: [client.solve(number) for number in range(1, 21)],
        lambda client: list(client.solve_many(range(1, 21))),
        lambda client: list(client.solve_deals(1, 40, solution_kind="any", concurrency=2)),
    ],
)
def test_replicas_share_the_work(connect, server_address, work):
    with Relay(server_address) as one, Relay(server_address) as other:
        work(connect([one.address, other.address]))
    assert 0.5 < one.bytes_answered / other.bytes_answered < 2


def test_the_addresses_behind_one_target_share_the_work(connect, server_address):
    with Relay(server_address) as one, Relay(server_address) as other:
        client = connect(f"ipv4:{one.address},{other.address}", channel_options={"grpc.enable_http_proxy": 0})
        assert wait_until(lambda: client.get_deal(1) and min(one.bytes_answered, other.bytes_answered) > 5000)


def test_the_server_finishes_parts_that_wait_their_turn(server):
    def finished():
        return server.metric("freecell_calls_total", method="SolveDeals", code="OK")

    before = finished()
    with freecell.Client(server.address) as client:
        results = client.solve_deals(1, 10**6, solution_kind="any", concurrency=2)
        next(results)
        assert wait_until(lambda: finished() == before + 2)


def test_no_call_fails_when_a_replica_goes(connect, server_address):
    with Relay(server_address) as doomed:
        client = connect(f"{doomed.address},{server_address}")
        deals = client.stream_deals(1, 8000)
        first = next(deals)
        assert doomed.bytes_answered
    assert [first.number, *numbers(deals)] == list(range(1, 8001))
    assert numbers(client.get_deal(number) for number in range(1, 9)) == list(range(1, 9))
    assert numbers(client.solve_deals(1, 50, concurrency=3)) == list(range(1, 51))
    assert list(client.solve_many(range(1, 9))) == [client.solve(number) for number in range(1, 9)]


def test_no_call_fails_when_a_replica_freezes(connect, server_address):
    options = {
        "grpc.keepalive_time_ms": 100,
        "grpc.http2.ping_timeout_ms": 500,
        "grpc.min_reconnect_backoff_ms": 3_600_000,  # a call that waited for it to reconnect would fail
        "grpc.http2.bdp_probe": 0,  # keeps the receive window too small for the whole stream
    }
    with Relay(server_address) as frozen:
        client = connect([frozen.address, server_address], channel_options=options)
        deals = client.stream_deals(1, 3000)
        first = next(deals)
        frozen.is_frozen = True
        assert len(list(client.solve_many(range(1, 5)))) == 4
        assert numbers(client.get_deal(number) for number in range(1, 5)) == [1, 2, 3, 4]
        assert [first.number, *numbers(deals)] == list(range(1, 3001))


def test_pings_are_rare_enough_for_every_release_and_find_a_frozen_one_in_15_seconds():
    interval = _CHANNEL_OPTIONS["grpc.keepalive_time_ms"]
    assert 5000 < interval < 15_000 - _CHANNEL_OPTIONS["grpc.http2.ping_timeout_ms"]


def test_a_replica_that_let_a_deadline_pass_is_passed_over(connect, server_address):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        client = connect([f"127.0.0.1:{silent.getsockname()[1]}", server_address], retry=False)
        with pytest.raises(freecell.DeadlineExceededError):
            client.get_deal(1, timeout=0.05)
        assert numbers(client.get_deal(number) for number in (1, 2)) == [1, 2]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has more than one loopback address")
def test_a_name_is_looked_up_again_when_its_replicas_go(server_address):
    hosts = ["127.0.0.2"]
    with Relay(server_address) as new, name_server(hosts) as dns:
        target = f"dns://{dns}/freecell:{new.address.rpartition(':')[2]}"
        with freecell.Client(target, timeout=20, channel_options=dict(DIRECT)) as client:
            with pytest.raises(freecell.FreeCellError):
                client.get_deal(1, timeout=0.3)
            hosts[:] = ["127.0.0.1"]
            assert client.get_deal(1).number == 1


@pytest.mark.parametrize("concurrency", [1, 2])
def test_a_stream_that_keeps_breaking_loses_and_repeats_nothing(connect, server_address, concurrency):
    wanted = [number % 500 + 1 for number in range(0, 4900, 7)]
    with Relay(server_address, cut_every=400_000) as relay:
        results = connect(relay.address).solve_deals(
            numbers=wanted, solution_kind="any", concurrency=concurrency
        )
        assert numbers(results) == wanted
    assert relay.connections > 2


def test_a_call_waits_for_a_server_that_comes_back(connect, server_address):
    port, relays = free_port(), []
    restart = threading.Timer(0.2, lambda: relays.append(Relay(server_address, port=port)))
    restart.start()
    assert connect(f"127.0.0.1:{port}").get_deal(617).number == 617
    restart.join()
    relays[0].close()


@pytest.mark.parametrize("settings", [{"timeout": 0.5}, {"retry": False, "timeout": 3600}])
@pytest.mark.parametrize(
    "call",
    [
        lambda client: client.get_deal(1),
        lambda client: next(client.stream_deals(1, 2)),
        lambda client: next(client.solve_many([1])),
    ],
)
def test_retries_end(connect, settings, call):
    # On a stalled machine the deadline can pass during an attempt.
    with pytest.raises((freecell.UnavailableError, freecell.DeadlineExceededError)):
        call(connect(f"127.0.0.1:{free_port()}", **settings))


def test_a_unary_call_has_a_deadline_by_default(connect):
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(freecell.DeadlineExceededError):
        connect(f"127.0.0.1:{silent.getsockname()[1]}", timeout=0.1).get_deal(1)


@pytest.fixture(scope="module")
def one_at_a_time():
    with server_process("--solver-threads", 1, "--max-queue", 0) as server:
        yield server


def test_a_busy_solver_is_asked_again_with_pauses(connect, one_at_a_time):
    server = one_at_a_time

    def refusals():
        return server.metric("freecell_calls_total", reason="SOLVER_BUSY")

    wait_until(lambda: not server.metric("freecell_searches"))
    blocker = server.stub.Solve.future(ENDLESS)
    wait_until(lambda: server.metric("freecell_search_memory_bytes"))  # It is past its first try.
    slow = {"game": freecell.Game(**HARD_GAME), "max_states": 300_000}
    with pytest.raises(freecell.SolverBusyError):
        connect(server.address, retry=False).solve(**slow)
    before = refusals()
    release = threading.Thread(
        target=lambda: wait_until(lambda: refusals() >= before + 3) and blocker.cancel()
    )
    release.start()
    assert connect(server.address).solve(**slow).stop_reason == freecell.StopReason.STOP_REASON_STATE_LIMIT
    release.join()
    assert 3 <= refusals() - before < 20


def test_leaving_a_stream_cancels_its_calls(server):
    before = cancelled(server)
    with freecell.Client(server.address) as client:
        for _ in client.solve_deals(1, 10**9):
            break
        assert wait_until(lambda: cancelled(server) > before)


def test_leaving_an_async_stream_cancels_its_calls(server):
    async def leave():
        async with freecell.AsyncClient(server.address) as client:
            async for _ in client.solve_deals(1, 10**9):
                break
            return await asyncio.to_thread(wait_until, lambda: cancelled(server) > before)

    before = cancelled(server)
    assert asyncio.run(leave())
