"""Two real replicas behind a real HAProxy, one of which dies, freezes or drains."""

import json
import shutil
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest

from freecell import Client, Rules
from freecell.v1.search_pb2 import VERDICT_SOLVABLE, VERDICT_UNKNOWN, VERDICT_UNSOLVABLE
from tests.deploy.balancer import haproxy
from tests.http.calls import JSON, PREFIX, connect, post
from tests.rpc.calls import HARD_DEAL, HARD_GAME, HARD_RULES, LOST_DEAL
from tests.servers import free_port, server_process, wait_until

pytestmark = [
    pytest.mark.skipif(not shutil.which("haproxy"), reason="haproxy is not installed"),
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux has more than one loopback address"),
]

# As in containers, the replicas have the same ports and different addresses.
HOSTS = ["127.0.0.2", "127.0.0.3"]


@pytest.fixture
def balanced(request):
    """The balancer's two addresses, and its replicas."""
    ports = {flag: free_port(HOSTS[0]) for flag in ("listen", "http-listen", "metrics-listen")}
    with ExitStack() as stack:
        replicas = [
            stack.enter_context(
                server_process(*(f"--{flag}={host}:{port}" for flag, port in ports.items()), ready=False)
            )
            for host in HOSTS
        ]
        for replica in replicas:
            replica.wait_for_event("ready")
        yield *stack.enter_context(haproxy(*replicas, listed=hasattr(request, "param"))), replicas


@pytest.fixture
def cluster(balanced):
    """A client of the balancer, and the replicas, once the one connection has reached them both."""
    address, _, replicas = balanced
    with Client(address) as client:
        wait_until(
            lambda: client.get_deal(1) and all(each.metric("freecell_calls_total") for each in replicas)
        )
        yield client, replicas


@pytest.mark.parametrize("balanced", ["listed"], indirect=True)
def test_replicas_can_be_listed_without_dns(balanced, cluster):
    client, (doomed, _) = cluster
    doomed.process.kill()
    assert client.get_deal(617).number == 617
    assert post(balanced[1], "GetDeal", {"number": 617}).status == 200


def test_no_http_call_fails_when_a_replica_is_killed(balanced):
    _, address, replicas = balanced

    def is_used():
        with suppress(OSError):
            post(address, "GetDeal", {"number": 1})
        return all(each.metric("freecell_calls_total", code="OK") for each in replicas)

    wait_until(is_used)
    with ThreadPoolExecutor(1) as caller:
        slow = caller.submit(post, address, "Solve", {"game": HARD_GAME, "budget": {"timeLimit": "2s"}})
        wait_until(lambda: any(replica.metric("freecell_searches") for replica in replicas))
        max(replicas, key=lambda replica: replica.metric("freecell_searches")).process.kill()
        assert {post(address, "GetDeal", {"number": number}).status for number in range(1, 9)} == {200}
        assert slow.result().json()["verdict"] == "VERDICT_UNKNOWN"


@pytest.mark.parametrize("ending", ["SIGKILL", "SIGTERM", "SIGSTOP"])
def test_a_sweep_survives_its_replica(cluster, ending):
    client, replicas = cluster
    results = client.solve_deals(1, 30_000)
    answers = [next(results) for _ in range(1000)]
    doomed, survivor = sorted(replicas, key=lambda replica: -replica.metric("freecell_verdicts_total"))
    doomed.process.send_signal(signal.Signals[ending])
    answers += results

    assert [answer.number for answer in answers] == list(range(1, 30_001))
    lost = {answer.number: answer.verdict for answer in answers if answer.verdict != VERDICT_SOLVABLE}
    assert lost == {LOST_DEAL: VERDICT_UNSOLVABLE}
    assert 0 < survivor.metric("freecell_verdicts_total") < 30_000


def test_no_unary_call_fails_when_a_replica_is_killed(cluster):
    client, replicas = cluster
    with ThreadPoolExecutor(8) as callers:
        slow = [
            callers.submit(client.solve, HARD_DEAL, rules=Rules(**HARD_RULES), time_limit=3) for _ in range(2)
        ]
        # The balancer may give both to one replica. The one that dies has at least one.
        wait_until(lambda: sum(replica.metric("freecell_searches") for replica in replicas) == len(slow))
        survivor, doomed = sorted(replicas, key=lambda replica: replica.metric("freecell_searches"))
        quick = [callers.submit(client.solve, number) for number in range(1, 1001)]
        wait_until(lambda: any(call.done() for call in quick))
        doomed.process.kill()
        assert not all(call.done() for call in quick + slow)

        assert {call.result().verdict for call in quick} == {VERDICT_SOLVABLE}
        assert {call.result().verdict for call in slow} == {VERDICT_UNKNOWN}
    assert survivor.metric("freecell_verdicts_total", verdict="UNKNOWN") == 2


def test_an_unread_stream_blocks_no_other_call(server):
    def is_stalled():
        before = server.cpu_seconds()
        time.sleep(0.3)
        return server.cpu_seconds() - before < 0.02

    with haproxy(server) as (address, _), Client(address) as client:
        stream = client.stream_deals(1, 10**9)
        assert next(stream).number == 1
        wait_until(is_stalled)
        assert [client.get_deal(number).number for number in range(1, 9)] == list(range(1, 9))


def test_a_draining_replica_finishes_its_calls(cluster):
    client, replicas = cluster
    with ThreadPoolExecutor(1) as caller:
        slow = caller.submit(client.solve, HARD_DEAL, rules=Rules(**HARD_RULES), time_limit=3)
        wait_until(lambda: any(replica.metric("freecell_searches") for replica in replicas))
        other, draining = sorted(replicas, key=lambda replica: replica.metric("freecell_searches"))
        draining.process.terminate()
        assert slow.result().verdict == VERDICT_UNKNOWN
    assert not other.metric("freecell_verdicts_total")


def test_an_http_caller_that_leaves_ends_its_search(server):
    def is_up():
        with suppress(OSError):
            return post(address, "GetDeal", {"number": 1}).status == 200

    request = json.dumps({"game": HARD_GAME, "budget": {"timeLimit": "60s", "maxStates": 10**9}})
    with haproxy(server) as (_, address):
        wait_until(is_up)
        with connect(address) as caller:
            caller.request("POST", PREFIX + "Solve", request, JSON)
            wait_until(lambda: server.metric("freecell_searches"))
        assert wait_until(lambda: not server.metric("freecell_searches"), seconds=5)
