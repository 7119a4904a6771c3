from playwright.sync_api import expect

from tests.web.board import PHONE, board_in


def test_an_error_leaves_start_in_view(phone):
    phone.load("deal=617")
    phone.start("Paste a board", {"Board": "AS 2C"}, rules={"Take cards back": "Yes"})
    expect(phone.dialog.get_by_role("alert")).not_to_be_empty()
    for part in (phone.dialog.get_by_role("alert"), phone.dialog.get_by_role("button", name="Start")):
        expect(part).to_be_in_viewport(ratio=1)


def test_choosing_a_mark_moves_no_button(phone):
    phone.load("deal=617&moves=1a+ab+3a+2c", "Lost")
    phone.click("Review")
    expect(phone.line.nth(2)).to_have_text("3a??")
    places = """() => [...document.querySelectorAll("nav, #tools, #table, #choices, #line .move")]
        .map((part) => part.getBoundingClientRect().y)"""
    phone.line.nth(2).scroll_into_view_if_needed()
    before = phone.page.evaluate(places)
    for index in (2, 1):
        phone.line.nth(index).tap()
        expect(phone.note).to_contain_text(f"Move {index + 1} ")
        phone.settle()
        assert phone.page.evaluate(places) == before


def test_a_long_deal_number_is_shown_whole(phone):
    phone.load("deal=12345678901234567890&app=pysolfc")
    assert phone.title.evaluate("title => title.scrollWidth <= title.clientWidth")
    title, button = phone.title.bounding_box(), phone.button("Copy link").bounding_box()
    assert title["x"] + title["width"] <= button["x"]
    expect(phone.button("New game")).to_be_in_viewport(ratio=1)


def test_eight_cells_keep_clear_of_the_foundations(phone):
    phone.load("deal=1&variant=eight_off")
    cell, home = phone.pile("cell k").bounding_box(), phone.pile("foundations").bounding_box()
    assert home["x"] - cell["x"] > 1.4 * cell["width"]


def test_a_phone_held_sideways_shows_every_card(browser, server):
    with board_in(browser, server, PHONE | {"viewport": {"width": 740, "height": 360}}) as phone:
        phone.load("deal=617")
        for part in (phone.card("JD"), phone.card("QH"), phone.pile("foundations"), phone.verdict):
            expect(part).to_be_in_viewport(ratio=1)
        assert phone.page.evaluate("document.documentElement.scrollWidth") == 740
