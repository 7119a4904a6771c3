"""A slow, silent or greedy client is cut off."""

import asyncio
import http.client
import json
import signal
import socket
import ssl
import time
from contextlib import ExitStack, suppress

import pytest
import trustme
import uvloop

from freecell_service.core import Core
from freecell_service.core.scheduling import admission
from freecell_service.settings import Address, Settings
from freecell_service.transports.http import HttpPort, connection
from freecell_service.transports.http import port as http_port
from freecell_service.transports.sockets import bind
from freecell_service.transports.tls import Certificates
from tests.http.calls import PREFIX, fetch, post
from tests.rpc.calls import HARD_GAME, LAST_DEAL, call
from tests.servers import server_process, wait_until


def request(rpc, headers="", **fields):
    body = json.dumps(fields)
    head = f"POST {PREFIX}{rpc} HTTP/1.1\r\nhost: test\r\n{headers}content-type: application/json\r\n"
    head += f"content-length: {len(body)}"
    return f"{head}\r\n\r\n{body}".encode()


ENDLESS = request("StreamDeals", first=1, last=LAST_DEAL)
STALLS = {
    "silence": b"",
    "half a head": request("GetDeal", number=1)[:60],
    "half a body": request("GetDeal", number=1)[:-3],
    "half of a second request": request("GetDeal", number=1) + b"POST /",
    "an unread stream": ENDLESS,
}


def with_port(client, **settings):
    """Runs `client(address, port)` on a thread, beside a port on the loop that a real server uses."""

    async def run():
        core = Core(Settings(solver_threads=1))
        core.is_warm = True
        port = HttpPort(core, Settings(**settings), Certificates(Settings(**settings)), lambda: True)
        try:
            await asyncio.to_thread(client, await port.listen(Address("127.0.0.1", 0)), port)
        finally:
            core.close()
            await port.stop(None)

    uvloop.run(run())


def assert_is_cut_off(sent, patience):
    def client(address, port):
        with socket.create_connection(address, timeout=60) as stalled:
            wait_until(lambda: port._connections)
            with suppress(ConnectionError):
                stalled.sendall(sent)
            wait_until(lambda: not port._connections)

    with_port(client, http_keep_alive=patience)


@pytest.mark.parametrize("stall", STALLS)
def test_a_client_that_stalls_is_cut_off(monkeypatch, stall):
    monkeypatch.setattr(http_port, "LEAST_PATIENCE_SECONDS", 0)
    assert_is_cut_off(STALLS[stall], patience=0.3)


@pytest.mark.parametrize(
    "start",
    [
        b"GET / HTTP/1.1\r\n",
        f"POST {PREFIX}GetDeal HTTP/1.1\r\nhost: test\r\ncontent-type: application/json\r\n".encode()
        + b"transfer-encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n",
        ENDLESS + b"GET / HTTP/1.1\r\n",
    ],
    ids=["headers", "trailers", "pipelined"],
)
def test_endless_headers_are_cut_off(start):
    assert_is_cut_off(
        start + b"".join(b"%d: %s\r\n" % (line, b"x" * 60_000) for line in range(30)), patience=3600
    )


@pytest.fixture(scope="module")
def server():
    with server_process() as running:
        yield running


def sending(server, data):
    client = socket.create_connection(Address.parse(server.http_address), timeout=60)
    client.sendall(data)
    return client


def read_all(client):
    with client.makefile("rb") as file:
        return file.read()


def hard_search(seconds):
    return request("Solve", game=HARD_GAME, budget={"timeLimit": f"{seconds}s", "maxStates": 10**9})


def test_pipelined_requests_are_answered_in_order(server):
    requests = [request("GetDeal", number=number) for number in range(1, 100)]
    last = request("GetDeal", "connection: close\r\n", number=100)
    with sending(server, b"".join([hard_search(0.1), *requests, last])) as client:
        _, first, *rest = read_all(client).split(b"HTTP/1.1 200")
    assert b"VERDICT_UNKNOWN" in first
    bodies = [json.loads(reply.partition(b"\r\n\r\n")[2]) for reply in rest]
    assert [int(body["deal"]["number"]) for body in bodies] == list(range(1, 101))


def test_a_client_that_asks_before_it_sends_its_body_is_told_to_go_on(server):
    head, body = request("GetDeal", "expect: 100-continue\r\n", number=1).split(b"\r\n\r\n")
    with sending(server, head + b"\r\n\r\n") as client:
        assert client.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        client.sendall(body)
        assert client.recv(12) == b"HTTP/1.1 200"


def test_a_request_that_is_not_http_is_not_the_servers_error(server):
    for junk in (b"\x16\x03\x01 junk\r\n\r\n", b"GET / HTTP/1.1\r\nno colon\r\n\r\n"):
        with sending(server, junk) as client:
            assert b" 400 " in read_all(client)
    assert '"error"' not in server.log()


def test_an_old_connection_is_told_to_close():
    def client(address, _):
        with socket.create_connection(address, timeout=60) as old:
            time.sleep(0.2)
            old.sendall(request("StreamDeals", first=1, last=1))
            assert b"connection: close" in read_all(old).lower()

    with_port(client, max_connection_age=0.05)


def test_an_offer_of_http2_loses_no_body_however_it_is_split(server):
    offer = request("GetDeal", "connection: Upgrade, HTTP2-Settings\r\nupgrade: h2c\r\n", number=617)
    with sending(server, b"") as client:
        for cut in range(0, len(offer), 7):
            client.sendall(offer[:cut])
            time.sleep(0.005)
            client.sendall(offer[cut:])
            reply = http.client.HTTPResponse(client)
            reply.begin()
            assert json.load(reply)["deal"]["number"] == "617"


@pytest.mark.parametrize(("size", "status"), [(60_000, 200), (70_000, 400)])
def test_headers_have_a_limit_even_if_they_arrive_at_once(server, size, status):
    assert post(server.http_address, "GetDeal", {"number": 1}, {"padding": "x" * size}).status == status


def test_a_body_in_endless_tiny_chunks_is_refused(server):
    head = request("GetDeal").replace(b"content-length: 2", b"transfer-encoding: chunked")[:-2]
    with sending(server, head + b"1\r\n \r\n" * (2 * connection.MAX_BODY_CHUNKS + 2)) as client:
        assert b"8,192 chunks" in read_all(client)


def test_an_upload_in_progress_has_the_drain_time():
    with server_process() as server, sending(server, hard_search(0.1)[:-5]) as client:
        assert fetch(server.http_address, "/ready").status == 200
        server.process.send_signal(signal.SIGTERM)
        server.wait_for_event("draining")
        time.sleep(0.2)
        client.sendall(hard_search(0.1)[-5:])
        assert b"STOP_REASON_TIME_LIMIT" in read_all(client)
        assert server.process.wait(timeout=30) == 0


def test_idle_connections_leave_files_for_every_port():
    with server_process(open_files=256) as server, ExitStack() as idle:
        for _ in range(400):
            idle.enter_context(sending(server, b""))
        assert post(server.http_address, "GetDeal", {"number": 1}).status == 200
        assert call(server.stub, "GetDeal", number=1).deal.number == 1
        assert server.get("/ready") == ""
        assert "Traceback" not in server.log()


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
def test_the_any_address_of_ipv6_takes_ipv4_too():
    [listener] = bind(Address("::", 0))
    with listener:
        assert not listener.getsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY)


def test_an_idle_connection_is_kept_for_as_long_as_the_setting_says():
    with (
        server_process("--http-keep-alive", 1) as server,
        sending(server, request("GetDeal", number=1)) as client,
    ):
        client.settimeout(15)
        assert read_all(client).startswith(b"HTTP/1.1 200")


def test_a_call_with_a_request_behind_it_ends_when_its_caller_leaves(server):
    with sending(server, ENDLESS + request("GetDeal", number=1)) as client:
        assert client.recv(12) == b"HTTP/1.1 200"
    assert wait_until(lambda: server.metric("freecell_calls_total", method="StreamDeals")) == 1


def test_stalled_uploads_hold_only_the_bytes_that_they_sent(server):
    large = {"game": {"deal_number": 1, "moves_text": " " * 20_000}}
    with ExitStack() as uploads:
        for _ in range(200):
            uploads.enter_context(sending(server, request("ValidateGame", **large)[:-1]))
        assert post(server.http_address, "ValidateGame", large).status == 200
        largest = {"padding": " " * (admission.MAX_REQUEST_BYTES - 100)}
        half = request("ValidateGame", padding=" " * (admission.MAX_REQUEST_BYTES // 2))[:-1]
        for _ in range(240):
            uploads.enter_context(sending(server, half))

        def is_full_after_one_more():
            """Uploads that arrive together may be refused together, which leaves room again."""
            uploads.enter_context(sending(server, half))
            return post(server.http_address, "ValidateGame", largest).reason == "SOLVER_BUSY"

        wait_until(is_full_after_one_more)
        assert post(server.http_address, "GetDeal", {"number": 1}).status == 200
    wait_until(lambda: post(server.http_address, "ValidateGame", large).status == 200)


@pytest.mark.parametrize("has_tls", [False, True])
def test_a_slow_reader_is_not_cut_off(monkeypatch, tmp_path, has_tls):
    """It reads far less in one span of patience than the kernel and TLS would otherwise buffer."""

    def client(address, _):
        reader = socket.socket()
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16384)
        reader.settimeout(60)
        reader.connect(address)
        with tls.wrap_socket(reader, server_hostname=address.host) if has_tls else reader as reader:
            reader.sendall(ENDLESS)
            with reader.makefile("rb") as answer:
                for size in [15_000] * 70 + [2_000_000]:
                    time.sleep(0.05)
                    assert len(answer.read(size)) == size

    monkeypatch.setattr(http_port, "LEAST_PATIENCE_SECONDS", 0)
    authority, pem = trustme.CA(), tmp_path / "pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.configure_trust(tls := ssl.create_default_context())
    with_port(client, http_keep_alive=1.2, **({"tls_cert": pem, "tls_key": pem} if has_tls else {}))
