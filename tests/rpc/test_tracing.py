"""Spans, as a collector on loopback receives them."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from freecell.v1 import service_pb2
from tests.http.calls import post
from tests.rpc.calls import HARD_SWEEP, sweep
from tests.servers import server_process, wait_until

otlp = pytest.importorskip(
    "opentelemetry.proto.collector.trace.v1.trace_service_pb2", reason="needs the tracing extra"
)

TRACE, PARENT = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"
TRACEPARENT = ("traceparent", f"00-{TRACE}-{PARENT}-01")


@pytest.fixture
def collector():
    spans, services = [], set()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = otlp.ExportTraceServiceRequest.FromString(
                self.rfile.read(int(self.headers["content-length"]))
            )
            for each in request.resource_spans:
                services.add(facts(each.resource)["service.name"])
                spans.extend(span for scope in each.scope_spans for span in scope.spans)
            self.send_response_only(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", spans, services
        server.shutdown()


def facts(span):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in span.attributes}


def test_each_call_is_a_span_under_its_callers(collector):
    endpoint, spans, services = collector
    with server_process(OTEL_EXPORTER_OTLP_ENDPOINT=endpoint, no_proxy="127.0.0.1") as server:
        solved = server.stub.Solve(
            service_pb2.SolveRequest(game={"deal_number": 617}), metadata=[TRACEPARENT]
        )
        post(server.http_address, "GetDeal", {}, [TRACEPARENT])
        results = sweep(server.stub, first=1, last=50)
        server.stub.SolveDeals(HARD_SWEEP, timeout=0.5).code()
        wait_until(lambda: server.metric("freecell_calls_total", code="CANCELLED"))
        server.process.terminate()
        assert server.process.wait(timeout=30) == 0
    late = spans.pop()
    assert facts(late)["rpc.status_code"] == facts(late)["error.type"] == "DEADLINE_EXCEEDED"
    solve, refused, stream = spans
    assert services == {"freecell"}
    assert [facts(span)["rpc.system.name"] for span in spans] == ["grpc", "connectrpc", "grpc"]
    assert [span.name.rpartition("/")[2] for span in spans] == ["Solve", "GetDeal", "SolveDeals"]
    assert {(span.trace_id.hex(), span.parent_span_id.hex()) for span in (solve, refused)} == {
        (TRACE, PARENT)
    }
    assert (facts(solve)["freecell.verdict"], facts(solve)["freecell.states"]) == (
        "SOLVABLE",
        solved.states_searched,
    )
    assert facts(solve)["freecell.queue_seconds"] > 0
    assert (facts(refused)["freecell.reason"], refused.status.code) == ("INVALID_DEAL_NUMBER", 0)
    assert facts(stream)["freecell.states"] == sum(result.states_searched for result in results)


@pytest.mark.parametrize("exporters", ["", "zipkin, otlp"])
def test_the_variables_are_read_as_the_specification_says(collector, exporters):
    endpoint, spans, services = collector
    variables = {"OTEL_TRACES_EXPORTER": exporters, "OTEL_RESOURCE_ATTRIBUTES": "service.name=cards"}
    with server_process(OTEL_EXPORTER_OTLP_ENDPOINT=endpoint, no_proxy="127.0.0.1", **variables) as server:
        assert post(server.http_address, "GetDeal", {"number": 1}, {"traceparent": "junk"}).status == 200
        server.process.terminate()
        assert server.process.wait(timeout=30) == 0
    assert (len(spans), services) == (1, {"cards"})


@pytest.mark.parametrize("protocol", ["http/protobuf", "grpc"])
def test_a_silent_collector_does_not_hold_up_the_exit(protocol):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        variables = {
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{silent.getsockname()[1]}",
            "OTEL_EXPORTER_OTLP_PROTOCOL": protocol,
            "OTEL_EXPORTER_OTLP_TIMEOUT": "3600",
        }
        with server_process(no_proxy="127.0.0.1", **variables) as server:
            assert post(server.http_address, "GetDeal", {"number": 1}).status == 200
            server.process.terminate()
            assert server.process.wait(timeout=15) == 0
