"""No action is dropped, doubled or done to the wrong position, however late the answers come."""

import pytest
from playwright.sync_api import expect

from tests.web.board import board_in
from tests.web.test_playing import LAST_CARDS

LOST_AT_MOVE_4 = "deal=1&moves=3a+6d+2b+5c"


@pytest.mark.parametrize(("key", "button"), [("n", "Cancel"), ("n", "Start"), ("?", "Close")])
def test_a_double_click_that_closes_a_dialog_picks_up_no_card(board, key, button):
    board.load("deal=617")
    board.press(key)
    board.button(button).dblclick()
    board.press(*"1a2b")
    board.expect_link("deal=617&moves=1a+2b")


def test_keys_after_a_double_click_on_go_are_moves(board):
    board.load("deal=617")
    board.page.get_by_label("Go to deal").fill("5")
    board.button("Go").dblclick()
    board.press(*"1a2b")
    board.expect_link("deal=5&moves=1a+2b")


def test_a_refused_deal_keeps_the_moves_before_it_and_gets_none_of_those_after(board):
    board.load("deal=617")
    with board.slow():
        board.press(*"838a83812b27")
        board.go_to_deal("0")
        board.press(*"1c")
    expect(board.problems).to_contain_text("8,589,934,591")
    expect(board.problems).to_contain_text("your moves for it were left out")
    board.expect_link("deal=617&moves=83+8a+83+81+2b+27")
    board.press(*"1c")
    board.expect_link("deal=617&moves=83+8a+83+81+2b+27+1c")


def test_keys_after_new_game_are_moves_of_that_game(board):
    board.load("deal=617")
    with board.slow():
        board.press("n", "5", "Enter", *"1a2b", "n", "6", "Enter", *"3c")
    board.expect_link("deal=6&moves=3c")
    board.page.go_back()
    expect(board.line).to_have_text(["1a", "2b"])
    board.expect_link("deal=5&moves=1a+2b")


def test_keys_typed_while_the_page_opens_are_moves(board):
    board.load("deal=617")
    with board.slow():
        board.page.reload()
        board.press(*"1a")
    board.expect_link("deal=617&moves=1a")


def test_legal_moves_clicked_quickly_are_each_played_or_refused(board):
    board.load("deal=617")
    with board.slow():
        for move in (
            "jack of diamonds to a cell",
            "king of spades to a cell",
            "queen of hearts onto king of spades",
        ):
            board.click(move)
    board.expect_link("deal=617&moves=1a+2b")
    expect(board.problems).to_contain_text("Queen of hearts onto king of spades was no longer possible")


def test_a_click_counts_although_an_answer_comes_while_it_is_pressed(board):
    board.load("deal=617")
    with board.slow("AnalyzeMoves"):
        board.open("deal=1")
        expect(board.title).to_have_text("FreeCell #1")
        board.button("six of spades to a cell").hover()
        board.page.mouse.down()
    board.settle()
    board.page.mouse.up()
    board.expect_link("deal=1&moves=1a")


def test_stop_ends_the_search_and_not_the_moves_behind_it(board):
    board.load("deal=617")
    with board.slow("Solve"):
        board.click("Shortest")
        board.press(*"1a2b")
        board.click("Stop")
        board.expect_link("deal=617&moves=1a+2b")


def test_back_says_that_it_leaves_out_what_was_waiting(board):
    board.load("deal=1")
    board.load("deal=617")
    with board.slow():
        board.press(*"1a")
        board.page.go_back()
        expect(board.problems).to_contain_text("still waiting for the server was left out")
    expect(board.title).to_have_text("FreeCell #1")
    board.expect_link("deal=1")


def test_a_link_that_is_stopped_does_not_show_the_last_game(board):
    board.load("deal=617")
    with board.slow():
        board.open("deal=1")
        board.click("Stop")
        expect(board.verdict).to_have_text("No game")


def test_a_refusal_stays_until_there_was_time_to_read_it(browser, server):
    with board_in(browser, server) as board:
        board.page.clock.install(time=0)
        board.load("deal=617")
        board.page.clock.pause_at(3600)
        board.press(*"83231a")
        board.expect_link("deal=617&moves=83+1a")
        board.press(*"2b")
        board.expect_link("deal=617&moves=83+1a+2b")
        expect(board.problems).to_contain_text("2 → 3 was refused. ")
        board.page.clock.fast_forward(3000)
        board.press("ArrowLeft")
        expect(board.problems).to_be_empty()


def test_a_double_click_reviews_once_and_plays_through(board):
    board.load(f"{LAST_CARDS}&moves=1h+2h+1h+2h&at=0")
    with board.calls("ReviewGame") as reviews:
        board.button("Review").dblclick()
        board.button("Play through").dblclick()
        expect(board.verdict).to_have_text("Won")
    assert len(reviews) == 1
    board.button("Undo").dblclick()
    board.expect_link(f"{LAST_CARDS}&moves=1h+2h+1h+2h&at=2")


def test_a_tool_clicked_again_while_it_waits_runs_once(board):
    board.load(LOST_AT_MOVE_4, "Lost")
    with board.slow():
        board.click("Losing move")
        board.click("Losing move")
    expect(board.verdict).to_have_text("Winnable")
    board.settle()
    expect(board.note).to_contain_text("lost the game")


def test_every_double_tap_sends_its_card_home(board):
    board.load(LAST_CARDS)
    with board.slow():
        for spot in [board.spot(card) for card in ("QH", "QS", "KS", "KH")]:
            board.page.mouse.dblclick(*spot)
    board.expect_link(f"{LAST_CARDS}&moves=1h+2h+1h+2h")


def test_keys_typed_ahead_all_happen(board):
    board.load("deal=617")
    with board.slow():
        board.press(*"82i")
    expect(board.page.locator("#arrows [data-tone=hint]")).to_have_count(1)
    with board.slow():
        board.press(*"522", "ArrowUp", "3", "s", "End")
    expect(board.verdict).to_have_text("Won")
    assert board.line.all_inner_texts()[:3] == ["82", "52", "23"]


def test_a_move_that_fails_says_why_and_empties_the_hand(board):
    board.load("deal=617")
    board.press(*"8f")
    expect(board.problems).to_have_text("This game has no pile “f”.")
    board.double_click("KS")
    expect(board.problems).to_contain_text("foundation")
    board.press(*"1a")
    board.expect_link("deal=617&moves=1a")


def test_a_moves_button_plays_once(board):
    board.load("deal=617")
    board.choices("Lose").dblclick()
    expect(board.verdict).to_have_text("Lost")
    board.settle()
    expect(board.line).to_have_text(["3a"])
    expect(board.problems).to_be_empty()
