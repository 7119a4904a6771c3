"""A slow, silent or greedy client is cut off."""

import asyncio
import json
import socket
from contextlib import ExitStack, suppress

import pytest

from freecell_service.core import Core
from freecell_service.core.scheduling import admission
from freecell_service.settings import Address, Settings
from freecell_service.transports.http import HttpPort, port
from tests.http.calls import PREFIX, post
from tests.rpc.calls import LAST_DEAL
from tests.servers import server_process, wait_until


def request(rpc, **fields):
    body = json.dumps(fields)
    head = f"POST {PREFIX}{rpc} HTTP/1.1\r\ncontent-type: application/json\r\ncontent-length: {len(body)}"
    return f"{head}\r\n\r\n{body}".encode()


ENDLESS = request("StreamDeals", first=1, last=LAST_DEAL)
STALLS = {
    "silence": b"",
    "half a head": request("GetDeal", number=1)[:60],
    "half a body": request("GetDeal", number=1)[:-3],
    "half of a second request": request("GetDeal", number=1) + b"POST /",
    "an unread stream": ENDLESS,
}


def assert_is_cut_off(sent):
    async def run():
        core = Core(Settings(solver_threads=1))
        core.is_warm = True
        http = HttpPort(core, Settings(), lambda: True)
        _, writer = await asyncio.open_connection(*await http.listen(Address("127.0.0.1", 0)))
        writer.write(sent)
        try:
            async with asyncio.timeout(60):
                while not http._state.connections and not writer.is_closing():  # noqa: ASYNC110
                    await asyncio.sleep(0)
                while http._state.connections or http._state.tasks:  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
        finally:
            core.close()
            await http.stop(None)
            writer.close()
            with suppress(OSError):
                await writer.wait_closed()
        return len(http._state.connections)

    assert asyncio.run(run()) == 0


@pytest.mark.parametrize("stall", STALLS)
def test_a_client_that_stalls_is_cut_off(monkeypatch, stall):
    monkeypatch.setattr(port, "PATIENCE_SECONDS", 0.2)
    assert_is_cut_off(STALLS[stall])


@pytest.mark.parametrize(
    "start",
    [
        b"GET / HTTP/1.1\r\n",
        f"POST {PREFIX}GetDeal HTTP/1.1\r\ncontent-type: application/json\r\n".encode()
        + b"transfer-encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n",
        ENDLESS + b"GET / HTTP/1.1\r\n",
    ],
    ids=["headers", "trailers", "pipelined"],
)
def test_endless_headers_are_cut_off(monkeypatch, start):
    monkeypatch.setattr(port, "PATIENCE_SECONDS", 3600)
    assert_is_cut_off(start + b"long: " + b"x" * 10**6)


@pytest.fixture(scope="module")
def server():
    with server_process() as running:
        yield running


def sending(server, data):
    connection = socket.create_connection(Address.parse(server.http_address), timeout=60)
    connection.sendall(data)
    return connection


def test_only_the_first_of_pipelined_requests_is_answered(server):
    with sending(server, request("GetDeal", number=1) * 3) as connection, connection.makefile("rb") as file:
        replies = file.read()
    assert replies.startswith(b"HTTP/1.1 200")
    assert replies.count(b"HTTP/1.1") == replies.count(b"connection: close") == 1


def test_a_call_with_a_request_behind_it_ends_when_its_caller_leaves(server):
    with sending(server, ENDLESS + request("GetDeal", number=1)) as connection:
        assert connection.recv(12) == b"HTTP/1.1 200"
    assert wait_until(lambda: server.metric("freecell_calls_total", method="StreamDeals")) == 1


def test_only_so_many_large_bodies_are_gathered_at_once(server):
    large = {"game": {"deal_number": 1, "moves_text": " " * 20_000}}
    with ExitStack() as uploads:
        for _ in range(admission.MOST_IN_PROGRESS["uploads"] + 1):
            uploads.enter_context(sending(server, request("ValidateGame", **large)[:-1]))
        wait_until(lambda: post(server.http_address, "ValidateGame", large).reason == "SOLVER_BUSY")
        assert post(server.http_address, "GetDeal", {"number": 1}).status == 200
    wait_until(lambda: post(server.http_address, "ValidateGame", large).status == 200)
