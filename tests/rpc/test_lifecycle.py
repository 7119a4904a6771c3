"""Starting and stopping."""

import os
import signal
import socket
import subprocess
import urllib.error

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from freecell import Client, Rules
from freecell.v1 import search_pb2, service_pb2
from freecell.v1.service_pb2_grpc import FreeCellServiceStub
from freecell_service.settings import Address, Settings
from tests.local_server import local_server
from tests.rpc.calls import (
    AMPLE,
    HARD_DEAL,
    HARD_GAME,
    HARD_RULES,
    HARD_SOLVE,
    HARD_SWEEP,
    LAST_DEAL,
    Refusal,
    call,
    refusal,
)
from tests.servers import DIRECT, FREECELL, server_process, wait_until

SERVICE = "freecell.v1.FreeCellService"
NOT_SERVING = (grpc.StatusCode.UNAVAILABLE, "NOT_SERVING")


def assert_not_ready(server):
    assert not server.is_serving()
    assert not server.is_serving(SERVICE)
    with pytest.raises(urllib.error.HTTPError, match="503"):
        server.get("/ready")
    refused = refusal(server.stub, "GetDeal", number=1)
    assert refused[:2] == NOT_SERVING
    assert "starting up" in refused.message


def assert_exits_cleanly(server):
    assert server.process.wait(timeout=30) == 0
    assert all(line.startswith("{") for line in server.log().splitlines())
    assert "Traceback" not in server.log()


def test_a_ready_server_has_health_and_reflection(server):
    assert server.is_serving()
    assert server.is_serving(SERVICE)
    assert server.get("/ready") == ""
    reflected = ProtoReflectionDescriptorDatabase(server.channel)
    assert {SERVICE, "grpc.health.v1.Health"} <= set(reflected.get_services())
    assert reflected.FindFileContainingSymbol(SERVICE).name == service_pb2.DESCRIPTOR.name


def test_a_first_start_says_that_it_compiles_and_can_be_stopped(tmp_path):
    with server_process(ready=False, NUMBA_CACHE_DIR=str(tmp_path)) as server:
        wait_until(lambda: "compiling" in server.log())
        assert_not_ready(server)
        server.process.terminate()
        assert_exits_cleanly(server)
        assert not server.events("ready")


def test_sighup_while_the_command_is_still_importing_is_harmless(tmp_path):
    (tmp_path / "click.py").write_text("import signal, sys\nsignal.raise_signal(signal.SIGHUP)\nsys.exit(7)")
    assert subprocess.run([FREECELL, "serve"], env=os.environ | {"PYTHONPATH": tmp_path}).returncode == 7


def test_sigterm_ends_streams_and_lets_unary_calls_finish():
    with server_process() as server:
        health = server.health.Watch(HealthCheckRequest())
        assert next(health).status == HealthCheckResponse.SERVING
        deals = server.stub.StreamDeals(service_pb2.StreamDealsRequest(first=1, last=LAST_DEAL))
        next(deals)
        streams = [server.stub.SolveDeals(HARD_SWEEP), deals]
        budget = AMPLE | {"time_limit": {"seconds": 2}}
        unary = server.stub.Solve.future(service_pb2.SolveRequest(game=HARD_GAME, budget=budget))
        wait_until(lambda: server.metric("freecell_searches") == 3)

        server.process.terminate()
        assert next(health).status == HealthCheckResponse.NOT_SERVING
        health.cancel()
        with pytest.raises(urllib.error.HTTPError, match="503"):
            server.get("/ready")
        for stream in streams:
            with pytest.raises(grpc.RpcError) as caught:
                list(stream)
            assert Refusal.of(caught.value)[:2] == NOT_SERVING
        assert unary.result().stop_reason == search_pb2.STOP_REASON_TIME_LIMIT
        assert_exits_cleanly(server)


def test_a_stock_client_is_sent_elsewhere_while_a_server_drains(server):
    options = [*DIRECT, ("grpc.lb_policy_name", "round_robin")]
    with (
        server_process("--drain-time", "1h") as doomed,
        grpc.insecure_channel(f"ipv4:{server.address},{doomed.address}", options) as channel,
    ):
        stub = FreeCellServiceStub(channel)
        wait_until(lambda: call(stub, "GetDeal", number=1) and doomed.metric("freecell_calls_total"))
        running = doomed.stub.Solve.future(HARD_SOLVE)
        wait_until(lambda: doomed.metric("freecell_searches"))
        doomed.process.terminate()

        def is_passed_over():
            before = doomed.metric("freecell_calls_total")
            codes = {stub.GetDeal.future(service_pb2.GetDealRequest(number=1)).code() for _ in range(20)}
            return codes == {grpc.StatusCode.OK} and doomed.metric("freecell_calls_total") == before

        wait_until(is_passed_over)
        assert not running.done()


@pytest.mark.parametrize(("drain_time", "second_signal"), [("100ms", None), ("1h", signal.SIGINT)])
def test_the_drain_is_bounded(drain_time, second_signal):
    with server_process("--drain-time", drain_time) as server:
        stalled = server.stub.StreamDeals(service_pb2.StreamDealsRequest(first=1, last=LAST_DEAL))
        next(stalled)
        calls = [server.stub.Solve.future(HARD_SOLVE) for _ in range(3)]
        wait_until(lambda: server.metric("freecell_searches") == 3)
        server.process.terminate()
        if second_signal:
            server.wait_for_event("draining")
            server.process.send_signal(second_signal)
        assert [Refusal.of(each.exception())[:2] for each in calls] == [NOT_SERVING] * 3
        assert_exits_cleanly(server)


def test_a_local_server_is_silent_and_gone_afterwards(server, capfd):
    with local_server() as address, Client(address) as client:
        assert client.solve(617).verdict == search_pb2.VERDICT_SOLVABLE
    socket.create_server(Address.parse(address)).close()
    assert capfd.readouterr() == ("", "")


def test_an_old_connection_is_replaced_without_breaking_its_calls(caplog):
    caplog.set_level("DEBUG", "freecell_service")
    with local_server(Settings(max_connection_age=0.2)) as address, Client(address, retry=False) as client:
        reply = client.solve(HARD_DEAL, rules=Rules(**HARD_RULES), max_states=10**12, time_limit=0.6)
        client.get_deal(1)
    assert reply.stop_reason == search_pb2.STOP_REASON_TIME_LIMIT
    assert len({record.peer for record in caplog.records if record.msg == "call"}) == 2
