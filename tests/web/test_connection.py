from playwright.sync_api import expect

from tests.servers import server_process
from tests.web.board import board_in


def test_the_page_gets_past_a_key_a_small_budget_and_an_outage(browser, tmp_path):
    (tmp_path / "keys").write_text("open-sesame\n")
    flags = ["--api-keys-file", tmp_path / "keys", "--default-states", 10]
    with server_process(*flags) as server, board_in(browser, server) as board:
        board.open("deal=617")
        board.dialog.get_by_label("Key").fill("guess")
        board.click("Continue")
        expect(board.dialog).to_contain_text("does not know that key")
        board.dialog.get_by_label("Key").fill(" open-sesame ")
        board.click("Continue")
        board.page.reload()
        expect(board.verdict).to_have_text("Undecided")
        board.click("Search harder")
        expect(board.verdict).to_have_text("Winnable")

        board.settle()
        server.process.kill()
        server.process.wait()
        board.press(*"3a")
        outage = board.page.locator("#outage")
        expect(outage).to_contain_text("The server is not answering")
        with server_process("--http-listen", server.http_address):
            expect(board.verdict).to_have_text("Lost")
            expect(outage).to_be_empty()
            board.expect_link("deal=617&moves=3a")
