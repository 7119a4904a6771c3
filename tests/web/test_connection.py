import signal

import pytest
from playwright.sync_api import expect

from tests.servers import server_process
from tests.web.board import board_in


def test_the_page_gets_past_a_key_and_an_outage(browser, tmp_path):
    (tmp_path / "keys").write_text("open-sesame-0123456789\n")
    flags = ["--api-keys-file", tmp_path / "keys"]
    with server_process(*flags) as server, board_in(browser, server) as board:
        board.open("deal=617")
        board.dialog.get_by_label("Key").fill("guess")
        board.click("Continue")
        expect(board.dialog).to_contain_text("does not know that key")
        board.dialog.get_by_label("Key").fill(" open-sesame-0123456789 ")
        board.click("Continue")
        board.page.reload()
        expect(board.verdict).to_have_text("Winnable")

        server.process.kill()
        server.process.wait()
        board.press(*"3a")
        outage = board.page.locator("#outage")
        expect(outage).to_contain_text("The server is not answering")
        with server_process("--http-listen", server.http_address):
            expect(board.verdict).to_have_text("Lost")
            expect(outage).to_be_empty()
            board.expect_link("deal=617&moves=3a")


def test_a_server_that_freezes_between_two_keys_is_noticed_and_loses_no_move(board, server):
    board.load("deal=617")
    server.process.send_signal(signal.SIGSTOP)
    try:
        board.press("i", "8")
        expect(board.page.locator("#outage")).to_contain_text("not answering")
        board.press(*"21a")
    finally:
        server.process.send_signal(signal.SIGCONT)
    board.expect_link("deal=617&moves=82+1a")
    expect(board.page.locator(".held")).to_have_count(0)


@pytest.mark.parametrize(
    ("status", "body"), [(500, {"code": "internal", "message": "a bug"}), (502, {"error": 1})]
)
def test_a_failed_call_is_reported_and_repeated(board, status, body):
    def fail(route):
        route.fulfill(status=status, json=body)

    board.load("deal=617")
    board.page.route("**/ValidateMove", fail)
    board.press(*"3a")
    expect(board.page.locator("#outage")).to_contain_text("The server ")
    board.page.unroute("**/ValidateMove")
    expect(board.verdict).to_have_text("Lost")

    for call in ("GetServerInfo", "Solve"):
        board.page.route(f"**/{call}", fail, times=1)
    board.page.reload()
    expect(board.verdict).to_have_text("Lost")
    expect(board.page.locator("#outage")).to_be_empty()
