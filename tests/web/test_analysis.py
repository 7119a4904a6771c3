import re
import subprocess

import pytest
from playwright.sync_api import expect

from freecell import Client
from tests.servers import FREECELL


def test_each_move_has_the_servers_verdict(board):
    board.load("deal=617")
    expect(board.choices("Keep the win")).to_have_count(10)
    expect(board.choices("Lose")).to_have_text(["K♣ → cell"])
    board.press("3")
    expect(board.page.locator(".target[data-tone=bad]")).to_have_count(4)
    board.choices("Lose").click()
    expect(board.verdict).to_have_text("Lost")
    expect(board.choices("Keep the win")).to_have_count(0)


def test_moves_between_cells_are_not_listed(board):
    board.load("deal=617&moves=1a")
    expect(board.choices("Keep the win").first).to_be_visible()
    expect(board.page.locator("#choices").get_by_text("J♦ → cell")).to_have_count(0)


def test_a_hint_is_explained_and_drawn(board, server):
    board.load("deal=617")
    board.click("Hint")
    with Client(server.address) as client:
        expect(board.note).to_have_text(client.get_hint(617).explanation)
    expect(board.page.locator("#arrows [data-tone=hint]")).to_have_count(1)


def test_a_solution_is_stepped_through_to_the_win(board):
    board.load("deal=617&moves=82")
    board.click("Solution")
    expect(board.note).to_contain_text("A win in")
    board.click("Next move")
    expect(board.page).to_have_url(re.compile("&at=2$"))
    board.press("End", "ArrowLeft", "ArrowLeft")
    board.click("Play through")
    expect(board.verdict).to_have_text("Won")

    board.page.go_back()
    expect(board.line).to_have_text(["82"])


def test_the_shortest_win_says_that_it_is(board):
    board.load("board=Foundations%3A+C-K+D-K+H-K+S-10%0AJS+KS+QS%0A%3A%0A%3A%0A%3A&columns=4")
    board.click("Shortest")
    expect(board.note).to_contain_text("A win in 5 moves, proved the shortest.")


def test_the_losing_move_is_found(board):
    board.load("deal=617&moves=1a+ab+3a+2c", "Lost")
    board.page.get_by_role("button", name="Losing move").press("Enter")
    expect(board.note).to_contain_text("Move 3 lost the game: king of clubs to a cell. Better: ")
    expect(board.verdict).to_have_text("Winnable")
    expect(board.line).to_have_text(["1a", "ab", "3a??", "2c"])
    expect(board.page.locator("#arrows polygon")).to_have_count(2)
    expect(board.page.get_by_role("button", name="Hint")).to_be_focused()


@pytest.mark.parametrize(("deal", "rules"), [(11982, ""), (10, "&variant=bakers_game&take_back=on")])
def test_a_loss_has_a_certificate_that_holds(board, deal, rules):
    board.load(f"deal={deal}{rules}", "Lost")
    board.click("Losing move")
    expect(board.note).to_contain_text("lost from the start")
    with board.page.expect_download() as download:
        board.click("Certificate")
    assert download.value.suggested_filename == f"loss-{deal}.txt"
    checked = subprocess.run([FREECELL, "verify", download.value.path()], capture_output=True, timeout=60)
    assert checked.returncode == 0


def test_a_late_answer_is_not_shown_for_another_position(board):
    board.load("deal=617")
    held = []
    board.page.route("**/Solve", lambda route: held.append(route), times=1)
    with board.page.expect_request("**/Solve") as question:
        board.press(*"3a")
    expect(board.verdict).to_have_text("Thinking…")
    expect(board.page.get_by_role("progressbar")).to_be_visible()

    with board.page.expect_event("requestfailed", lambda request: request == question.value):
        board.click("Undo")
    expect(board.verdict).to_have_text("Winnable")
    held[0].continue_()
    board.settle()
    expect(board.verdict).to_have_text("Winnable")
