import re

from playwright.sync_api import expect

TWO_CAN_COME_BACK = "board=Foundations%3A+C-Q+D-Q+H-Q+S-J%0AKC%0AQS+KS%0AKH+KD%0A%3A&columns=4&take_back=on"
LONG_NUMBER = "12345678901234567890"


def test_an_app_its_numbers_and_house_rules_are_kept_in_the_link(board):
    board.load("deal=617")
    rules = {"App": "PySolFC", "Auto-play": "Raymond\u2019s rule", "Take cards back": "No"}
    board.start("By number", {"Deal number": f"#{LONG_NUMBER}"}, "Challenge FreeCell", rules)
    link = f"deal={LONG_NUMBER}&variant=challenge&app=pysolfc&autoplay=raymond&take_back=off"
    board.expect_link(link)
    board.page.reload()
    expect(board.title).to_have_text(f"Challenge FreeCell #{LONG_NUMBER}")
    expect(board.page.locator("#subtitle")).to_contain_text("Take cards back: No")
    board.click("New game")
    expect(board.dialog.get_by_label("Auto-play", exact=True)).to_have_value("raymond")


def test_the_verdict_is_for_the_links_rules(board):
    board.load("deal=11982", "Lost")
    board.load("deal=11982&unlimited_runs=on", "Winnable")


def test_a_card_comes_back_by_drag_tap_or_key(board):
    def came_back(move):
        board.expect_link(f"{TWO_CAN_COME_BACK}&moves={move}")
        board.page.reload()
        expect(board.line).to_have_text([move.replace("%3A", ":")])
        board.load(TWO_CAN_COME_BACK)

    board.load(TWO_CAN_COME_BACK)
    board.drag("QH", "KC")
    came_back("h1%3AQH")
    for name in ("QD", "cell a"):
        board.page.mouse.click(*board.spot(name))
    came_back("ha%3AQD")
    board.press("h", "3")  # Only one card fits.
    came_back("h3%3AQC")
    board.press("h", "ArrowUp", "ArrowUp", "1")
    came_back("h1%3AQD")

    board.load(TWO_CAN_COME_BACK.removesuffix("&take_back=on"))
    board.drag("QH", "KC")
    expect(board.note).to_contain_text(re.compile("foundation"))
    expect(board.line).to_have_count(0)


def test_links_of_the_first_board_still_open(board):
    board.open("deal=%23+1%2C000&variant=freecell&columns=8&cells=5&autoplay=on&moves=1A,2b&at=1")
    board.expect_link("deal=1000&columns=8&cells=5&autoplay=on&moves=1a+2b&at=1")


def test_refusals_use_the_forms_words(board):
    board.load("deal=617")
    alert = board.dialog.get_by_role("alert")
    for way, fields, words in [
        (
            "By score",
            {"Lowest score": "60", "Highest score": "20"},
            "“Lowest score”: 60 is above “Highest score”, 20.",
        ),
        ("By number", {"Cells": "9"}, "“Cells” must be from 0 to 8, not 9."),
        ("By number", {"Cells": "", "Deal number": LONG_NUMBER}, "set that numbering."),
        (
            "Paste a board",
            {"Board": "Foundations: C-K D-K H-K S-Q\nFreecells: - - - - -\nKS" + "\n:" * 7},
            "the game has, or set the variant to Eight Off.",
        ),
    ]:
        board.start(way, fields)
        expect(alert).to_contain_text(words)
        board.click("Cancel")
    board.page.reload()
