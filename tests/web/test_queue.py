"""No action is dropped, or meets a position that it was not meant for, however late the answers come."""

from playwright.sync_api import expect

from tests.web.test_playing import LAST_CARDS

LOST_AT_MOVE_4 = "deal=1&moves=3a+6d+2b+5c"


def click_twice(board, name, pause_ms):
    box = board.page.get_by_role("button", name=name, exact=True).bounding_box()
    for _ in range(2):
        board.page.mouse.click(box["x"] + 5, box["y"] + 5)
        board.page.wait_for_timeout(pause_ms)


def test_finish_clicked_twice_finishes(slow):
    slow.load(LAST_CARDS)
    click_twice(slow, "Finish", 200)
    expect(slow.verdict).to_have_text("Won")


def test_losing_move_clicked_twice_finds_it(slow):
    slow.load(LOST_AT_MOVE_4, "Lost")
    click_twice(slow, "Losing move", 50)
    expect(slow.verdict).to_have_text("Winnable")
    slow.settle()
    expect(slow.note).to_contain_text("lost the game")


def test_a_new_deal_has_none_of_the_last_ones_buttons(slow):
    slow.load(LOST_AT_MOVE_4, "Lost")
    held = []
    slow.page.route("**/Solve", lambda route: held.append(route), times=1)
    slow.open("deal=617")
    expect(slow.verdict).to_have_text("Thinking…")
    assert slow.page.locator("#tools").get_by_role("button").count() == 0
    slow.page.unroute("**/Solve")


def test_every_double_tap_sends_its_card_home(slow):
    slow.load(LAST_CARDS)
    for spot in [slow.spot(card) for card in ("QH", "QS", "KS", "KH")]:
        slow.page.mouse.dblclick(*spot)
    slow.expect_link(f"{LAST_CARDS}&moves=1h+2h+1h+2h")


def test_keys_typed_ahead_all_happen(slow):
    slow.load("deal=617")
    slow.press(*"82i")
    expect(slow.page.locator("#arrows [data-tone=hint]")).to_have_count(1)
    slow.press(*"522", "ArrowUp", "3", "s", "End")
    expect(slow.verdict).to_have_text("Won")
    assert slow.line.all_inner_texts()[:3] == ["82", "52", "23"]


def test_a_move_that_fails_says_why_and_empties_the_hand(slow):
    slow.load("deal=617")
    slow.press(*"8f")
    expect(slow.note).to_have_text("This game has no pile “f”.")
    slow.double_click("KS")
    expect(slow.note).to_contain_text("foundation")
    slow.press(*"1a")
    slow.expect_link("deal=617&moves=1a")


def test_a_moves_button_plays_once(slow):
    slow.load("deal=617")
    slow.choices("Lose").dblclick()
    expect(slow.verdict).to_have_text("Lost")
    slow.settle()
    expect(slow.line).to_have_text(["3a"])
    expect(slow.note).to_be_empty()


def test_a_search_that_holds_the_queue_can_be_stopped(slow):
    slow.load("deal=617")
    slow.click("Shortest")
    slow.click("Stop")
    slow.press(*"82")
    slow.expect_link("deal=617&moves=82")
