"""Two real replicas behind a real HAProxy, one of which dies, freezes or drains."""

import shutil
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from freecell import Client, Rules
from freecell.v1.search_pb2 import VERDICT_SOLVABLE, VERDICT_UNKNOWN, VERDICT_UNSOLVABLE
from tests.deploy.balancer import haproxy
from tests.rpc.calls import HARD_DEAL, LOST_DEAL
from tests.servers import free_port, server_process, wait_until

pytestmark = [
    pytest.mark.skipif(not shutil.which("haproxy"), reason="haproxy is not installed"),
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux has more than one loopback address"),
]

# As in containers, the replicas have the same ports and different addresses.
HOSTS = ["127.0.0.2", "127.0.0.3"]


@pytest.fixture
def cluster():
    """A client of the balancer, and the replicas, once the one connection has reached them both."""
    port, metrics_port = free_port(HOSTS[0]), free_port(HOSTS[0])
    with ExitStack() as stack:
        replicas = [
            stack.enter_context(
                server_process(
                    f"--listen={host}:{port}", f"--metrics-listen={host}:{metrics_port}", ready=False
                )
            )
            for host in HOSTS
        ]
        for replica in replicas:
            replica.wait_for_event("ready")
        client = stack.enter_context(Client(stack.enter_context(haproxy(HOSTS, port, metrics_port))))
        wait_until(
            lambda: client.get_deal(1) and all(each.metric("freecell_calls_total") for each in replicas)
        )
        yield client, replicas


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
            callers.submit(client.solve, HARD_DEAL, rules=Rules(free_cells=2), time_limit=3) for _ in range(2)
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

    port, metrics_port = (each.rpartition(":")[2] for each in (server.address, server.metrics_address))
    with haproxy(["127.0.0.1"], port, metrics_port) as address, Client(address) as client:
        stream = client.stream_deals(1, 10**9)
        assert next(stream).number == 1
        wait_until(is_stalled)
        assert [client.get_deal(number).number for number in range(1, 9)] == list(range(1, 9))


def test_a_draining_replica_finishes_its_calls(cluster):
    client, replicas = cluster
    with ThreadPoolExecutor(1) as caller:
        slow = caller.submit(client.solve, HARD_DEAL, rules=Rules(free_cells=2), time_limit=3)
        wait_until(lambda: any(replica.metric("freecell_searches") for replica in replicas))
        other, draining = sorted(replicas, key=lambda replica: replica.metric("freecell_searches"))
        draining.process.terminate()
        assert slow.result().verdict == VERDICT_UNKNOWN
    assert not other.metric("freecell_verdicts_total")
