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
        expect(board.line).to_have_text([move.replace("%3A", ":")])
        board.open(TWO_CAN_COME_BACK)
        expect(board.line).to_have_count(0)

    board.load(TWO_CAN_COME_BACK)
    board.drag("QH", "KC")
    board.expect_link(f"{TWO_CAN_COME_BACK}&moves=h1%3AQH")
    board.page.reload()
    came_back("h1%3AQH")
    for name in ("QD", "cell a"):
        board.page.mouse.click(*board.spot(name))
    came_back("ha%3AQD")
    board.press("h", "3")  # Only one card fits.
    came_back("h3%3AQC")
    board.press("h", "ArrowUp", "ArrowUp", "1")
    came_back("h1%3AQD")
    board.press(*"h1")
    expect(board.problems).to_contain_text("h1:Q")
    board.page.keyboard.type(":QH")
    expect(board.problems).to_be_empty()
    came_back("h1%3AQH")
    board.page.keyboard.type("hc:JS")  # Neither "j" nor "s" has its usual meaning.
    came_back("hc%3AJS")
    board.page.keyboard.type("h3:QH")  # The queen of clubs would have fitted.
    expect(board.problems).to_contain_text("h-3:QH was refused")
    board.expect_link(TWO_CAN_COME_BACK)

    board.load(TWO_CAN_COME_BACK.removesuffix("&take_back=on"))
    board.drag("QH", "KC")
    expect(board.problems).to_contain_text("foundation")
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
        ("By number", {"Cells": "11"}, "“Cells” must be from 0 to 10, not 11."),
        ("By number", {"Deal number": LONG_NUMBER}, "set that numbering."),
        (
            "Paste a board",
            {"Board": "Foundations: C-K D-K H-K S-Q\nFreecells: - - - - -\nKS" + "\n:" * 7},
            "the game has, or set the variant to Eight Off.",
        ),
    ]:
        board.start(way, fields)
        expect(alert).to_contain_text(words)
        board.click("Cancel")


def test_choosing_an_app_or_a_variant_keeps_the_rules_that_were_chosen(board):
    board.load("deal=617&columns=9")
    rules = {"Auto-play": "Every card", "App": "PySolFC"}
    board.click("New game")
    board.dialog.get_by_label("Cells").fill("5")
    board.choose(rules | {"Variant": "Baker\u2019s Game"})
    board.click("Start")
    board.expect_link("deal=617&variant=bakers_game&app=pysolfc&cells=5&autoplay=all")


def test_cancel_forgets_what_was_typed(board):
    board.load("deal=617&cells=5")
    board.click("New game")
    board.dialog.get_by_label("Deal number").fill("1")
    board.dialog.get_by_label("Cells").fill("2")
    board.choose({"App": "PySolFC"})
    board.click("Cancel")
    board.click("New game")
    for label, value in {"Deal number": "617", "Cells": "5", "App": ""}.items():
        expect(board.dialog.get_by_label(label, exact=True)).to_have_value(value)
