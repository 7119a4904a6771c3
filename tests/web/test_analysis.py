import re
import subprocess

import pytest
from playwright.sync_api import expect

from freecell import Client
from freecell_service.proof.checker import MAX_OUTLINES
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
        expect(board.note).to_have_text(client.get_hint(617, solution_kind="short").explanation)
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
    expect(board.note).to_contain_text(f"freecell verify {download.value.suggested_filename}")
    checked = subprocess.run([FREECELL, "verify", download.value.path()], capture_output=True, timeout=60)
    assert checked.returncode == 0


def test_certificates_of_different_games_have_different_names(board):
    names = set()
    for cells in (0, 1):
        board.load(f"deal=1&cells={cells}", "Lost")
        with board.page.expect_download() as download:
            board.click("Certificate")
        names.add(download.value.suggested_filename)
    assert len(names) == 2
    assert all(name.startswith("loss-1-") for name in names)


def test_a_large_certificate_comes_with_the_limit_that_it_needs(board):
    board.load("deal=891&app=pysolfc&cells=2", "Lost")
    with board.page.expect_response("**/ProveLoss") as answer:
        board.click("Certificate")
    expect(board.note).to_contain_text("may take minutes: freecell verify --max-outlines ")
    limit = int(re.search(r"--max-outlines (\d+) loss-891-", board.note.inner_text())[1])
    estimate = int(answer.value.json()["estimatedOutlines"])
    assert limit >= 10 * estimate > 10 * MAX_OUTLINES  # Twice the estimate is too few for this deal.


def test_a_late_answer_is_not_shown_for_another_position(board):
    board.load("deal=617&moves=1a")
    with board.slow("Solve"):
        with board.page.expect_request("**/Solve") as question:
            board.open("deal=11982")
        expect(board.verdict).to_have_text("Thinking…")
        expect(board.page.get_by_role("progressbar")).to_be_visible()
        expect(board.page.locator("#tools").get_by_role("button")).to_have_count(0)
        with board.page.expect_event("requestfailed", lambda request: request == question.value):
            board.page.go_back()
    board.settle()
    expect(board.verdict).to_have_text("Winnable")


def test_each_winning_move_shows_its_distance(board, server):
    board.load("deal=617")
    with Client(server.address) as client:
        moves = client.analyze_moves(617, solution_kind="short").moves
    distances = {each.move.notation: each.moves_to_win for each in moves}
    for button in board.choices("Keep the win").all():
        notation = button.get_attribute("title").split(":")[0]
        expect(button.locator("small")).to_have_text(str(distances[notation]))
    expect(board.page.locator("#choices .best small").first).to_have_text(str(moves[0].moves_to_win))
    expect(board.page.locator("#verdict")).to_contain_text(f"A win in {moves[0].moves_to_win} moves")
