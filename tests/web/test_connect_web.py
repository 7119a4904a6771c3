"""The server frames Connect and gRPC-Web itself, so their makers' client judges it, from another origin."""

import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.servers import server_process

EXAMPLE = Path(__file__).parents[2] / "examples" / "connect-web"
WAYS = ["Connect, JSON", "Connect, binary", "gRPC-Web, JSON", "gRPC-Web, binary"]

pytestmark = pytest.mark.skipif(
    not (EXAMPLE / "node_modules").exists(), reason="run `npm ci` in examples/connect-web first"
)


@pytest.fixture(scope="module")
def origin():
    subprocess.run(["npm", "run", "--silent", "build"], cwd=EXAMPLE, check=True, timeout=120)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=EXAMPLE)) as site:
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


def tours(browser, origin, server):
    """What the example prints for each way of calling."""
    with browser.new_page() as page:
        page.goto(f"{origin}/?server=http://{server.http_address}")
        sections = page.get_by_text("Done.").inner_text().removesuffix("Done.\n").split("# ")[1:]
    return {way: lines for way, *lines in map(str.splitlines, sections)}


def test_every_transport_carries_answers_streams_and_errors(browser, origin):
    with server_process("--cors-origin", origin) as server:
        printed = tours(browser, origin, server)
    assert list(printed) == WAYS
    for *answers, bad_move, bad_range in printed.values():
        assert answers == [
            "Column 1: 7D TD TH KD 4C 4S JD",
            "1h: NOT_NEXT_ON_FOUNDATION",
            "11981: SOLVABLE",
            "11982: UNSOLVABLE",
            "11983: SOLVABLE",
        ]
        assert bad_move.startswith("InvalidArgument, INVALID_MOVE: game.moves_text: ")
        assert "J♦" in bad_move  # gRPC-Web must escape it.
        assert bad_range == "InvalidArgument, INVALID_REQUEST: first: 2 is after last, 1"


def test_a_site_that_is_not_admitted_gets_nothing(browser, origin, server):
    assert tours(browser, origin, server) == {way: ["Unknown, null: Failed to fetch"] for way in WAYS}
