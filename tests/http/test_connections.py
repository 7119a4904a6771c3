"""A slow, silent or greedy client is cut off."""

import asyncio
import json
from contextlib import suppress

import pytest

from freecell_service.core import Core
from freecell_service.settings import Address, Settings
from freecell_service.transports.http import HttpPort, port
from tests.http.calls import PREFIX
from tests.rpc.calls import LAST_DEAL


def request(rpc, **fields):
    body = json.dumps(fields)
    head = f"POST {PREFIX}{rpc} HTTP/1.1\r\ncontent-type: application/json\r\ncontent-length: {len(body)}"
    return f"{head}\r\n\r\n{body}".encode()


STALLS = {
    "silence": b"",
    "half a head": request("GetDeal", number=1)[:60],
    "half a body": request("GetDeal", number=1)[:-3],
    "half of a second request": request("GetDeal", number=1) + b"POST /",
    "an unread stream": request("StreamDeals", first=1, last=LAST_DEAL),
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


def test_endless_headers_are_cut_off(monkeypatch):
    monkeypatch.setattr(port, "PATIENCE_SECONDS", 3600)
    assert_is_cut_off(b"GET / HTTP/1.1\r\nlong: " + b"x" * 10**6)
