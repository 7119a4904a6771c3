from playwright.sync_api import expect

from tests.web.board import PHONE, board_in


def test_an_error_leaves_start_in_view(phone):
    phone.load("deal=617")
    phone.start("Paste a board", {"Board": "AS 2C"}, rules={"Take cards back": "Yes"})
    expect(phone.dialog.get_by_role("alert")).not_to_be_empty()
    for part in (phone.dialog.get_by_role("alert"), phone.dialog.get_by_role("button", name="Start")):
        expect(part).to_be_in_viewport(ratio=1)


def test_eight_cells_keep_clear_of_the_foundations(phone):
    phone.load("deal=1&variant=eight_off")
    cell, home = phone.pile("cell k").bounding_box(), phone.pile("foundations").bounding_box()
    assert home["x"] - cell["x"] > 1.4 * cell["width"]


def test_a_phone_held_sideways_shows_every_card(browser, server):
    with board_in(browser, server, PHONE | {"viewport": {"width": 740, "height": 360}}) as phone:
        phone.load("deal=617")
        for part in (phone.card("JD"), phone.card("QH"), phone.pile("foundations"), phone.verdict):
            expect(part).to_be_in_viewport(ratio=1)
