"""Moving cards. In deal 617 the columns end in JD KS KC 4H JC 6C JH QH."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

RUN_IN_COLUMN_2 = "deal=617&moves=82+52"  # KS QH JC
LAST_CARDS = "board=Foundations%3A+C-K+D-K+H-J+S-J%0AKS+QH%0AKH+QS%0A%3A%0A%3A%0A%3A%0A%3A%0A%3A%0A%3A"


def test_dragging_moves_a_card_or_says_why_not(board):
    board.load("deal=617")
    board.drag("QH", "KS")
    board.expect_link("deal=617&moves=82")
    expect(board.pile("column 2")).to_have_accessible_name(
        "column 2: ace of diamonds, seven of spades, queen of clubs, five of hearts, queen of spades, "
        "ten of spades, king of spades, queen of hearts"
    )

    before = board.spot("JD")
    board.drag("JD", "QH")
    expect(board.problems).to_contain_text("both are red")
    assert board.spot("JD") == before
    board.drag("KS", "cell a")
    expect(board.problems).to_contain_text("2 → a was refused. Only one card at a time can move to cell a.")
    board.expect_link("deal=617&moves=82")


def test_tapping_on_a_phone_moves_cards_and_runs(phone):
    phone.load(RUN_IN_COLUMN_2)
    phone.tap("JC", "KC")  # The column's last card stands for the run that fits.
    phone.expect_link(f"{RUN_IN_COLUMN_2}+23")
    phone.tap("QH")
    expect(phone.page.locator(".held")).to_have_count(2)
    phone.tap("KS")
    phone.expect_link(f"{RUN_IN_COLUMN_2}+23+32")
    phone.tap("JD", "cell c")
    expect(phone.pile("cell c")).to_have_accessible_name("cell c: jack of diamonds")

    phone.load(LAST_CARDS)
    phone.tap("QH", "QH")
    phone.expect_link(f"{LAST_CARDS}&moves=1h")


def test_the_keyboard_does_it_all(board):
    board.load("deal=617")
    board.press(*"8252", *"1aab")  # faster than the server answers
    board.expect_link("deal=617&moves=82+52+1a+ab")
    board.press("ArrowLeft", "Control+z")
    board.expect_link("deal=617&moves=82+52+1a+ab&at=2")

    board.pile("column 2").focus()
    board.press("Enter", "ArrowUp")
    expect(board.page.locator("#narration")).to_have_text("Holding queen of hearts, jack of clubs.")
    board.press("Tab", "Enter")
    board.expect_link("deal=617&moves=82+52+1a+ab&side=3.23&line=1")
    expect(board.pile("column 3")).to_be_focused()


def test_moves_are_typed_as_the_list_writes_them(board):
    start = "board=Foundations%3A+C-K+D-K+H-10+S-10%0AJH+KS+QH+JS%0AKH+QS%0A%3A%0A%3A&columns=4"
    board.load(start)
    board.button("New game").focus()
    board.page.keyboard.type("13v3 2-a, 34v2")
    board.expect_link(f"{start}&moves=13v3+2a+34v2")
    board.page.keyboard.type("v1")
    expect(board.problems).to_contain_text("“v1” must follow a move")


@pytest.mark.parametrize("count", ["12", "c"])
def test_a_count_over_nine_is_typed_in_either_way(board, count):
    spades = " ".join(rank + "S" for rank in "KQJT98765432A")
    text = f"Foundations: C-K D-K H-K\n: {spades}\n:\n:\n:\nRules: columns=4 build=same-suit unlimited-runs"
    board.load(urlencode({"board": text}))
    board.page.keyboard.type(f"12v{count} 23v1 24v12a")  # By then column 2 has no twelve cards to move.
    expect(board.line).to_have_text(["12vc", "23v1", "24v1", "2a"])


def test_a_game_is_finished_and_won(board):
    board.load(LAST_CARDS)
    board.click("Finish")
    expect(board.verdict).to_have_text("Won")
    expect(board.line).to_have_count(4)
    board.click("Another deal")
    expect(board.title).to_contain_text("FreeCell #")

    board.load(f"{LAST_CARDS}&autoplay=on")
    board.press(*"1a")
    expect(board.verdict).to_have_text("Won")
    expect(board.line).to_have_count(1)
