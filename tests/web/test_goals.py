"""Challenges. In deal 617 the ace of spades lies under four cards, in column 7."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from freecell.v1.service_pb2 import GetDealRequest
from freecell_service.game.errors import GameError
from freecell_service.game.text.goal_text import read_goal

READ_GOAL = """async (text) => {
    const { inFull, readGoal, writeGoal } = await import("./js/goals.js");
    try {
        return [inFull(readGoal(text)), writeGoal(readGoal(text))];
    } catch ({ message }) {
        return message;
    }
}"""


def test_a_goal_is_set_followed_and_met(board):
    board.load("deal=617")
    board.start("By number", {"Goal": "AS", "Move limit": "5"})
    board.expect_link("deal=617&goal=AS&within=5")
    goal, verdict = board.page.locator("#goal"), board.page.locator("#verdict")
    expect(goal).to_have_text("Goal: AS 0 of 1 home 5 moves left")
    expect(board.page.locator(".wanted")).to_have_attribute("data-card", "AS")
    expect(verdict).to_contain_text("The goal can be met in 5 moves.")

    board.press(*"1a")
    expect(goal).to_contain_text("4 moves left")
    expect(verdict).to_contain_text("Proved: the goal cannot be met.")
    expect(board.button("Losing move")).to_be_visible()
    expect(board.button("Certificate")).to_be_hidden()
    board.press(*"abbccdda")
    expect(verdict).to_contain_text("The moves have run out.")

    board.press("Home", "s", "End")
    expect(verdict).to_contain_text("The goal is met, in 5 moves.")
    board.page.reload()
    expect(goal).to_have_text("Goal: AS 1 of 1 home 0 moves left")
    board.click("Review")
    expect(board.review).to_contain_text("This line wins in 5 moves. Par is 5,")


def test_a_deal_is_picked_for_a_goal(board):
    board.load("deal=617")
    board.start("By score", {"Goal": "two aces", "Move limit": "6"})
    expect(board.page.locator("#goal")).to_have_text("Goal: 2 aces 0 of 2 home 6 moves left")
    expect(board.verdict).to_have_text("Winnable")


def test_a_board_brings_its_goal_and_a_choice_replaces_only_its_own_part(board, server):
    rules = {"goal": {"cards": ["9C", "9D", "9H", "9S"], "count": 3, "max_moves": 2}}
    link = urlencode({"board": server.stub.GetDeal(GetDealRequest(number=617, rules=rules)).deal.text})
    for choice, shown in {
        "": "3 nines 0 of 3 home 2 moves left",
        "&within=1": "3 nines 0 of 3 home 1 move left",
        "&goal=all": "all cards 0 of 52 home 2 moves left",
    }.items():
        board.open(link + choice)
        expect(board.page.locator("#goal")).to_have_text(f"Goal: {shown}")


def test_a_goal_means_what_it_does_on_the_command_line(board):
    texts = "4-aces,Aces,three nines,1 six,5 hearts,30 cards,all,KS+QH,1-of-KS+QH,2 of ks qh 2c,3 of sixes"
    texts += ",3x9,2 x 10,3 9,k"
    for text in texts.split(","):
        goal, written = board.page.evaluate(READ_GOAL, text)
        assert goal == {"cards": read_goal(text).names(), "count": read_goal(text).count}
        assert read_goal(written) == read_goal(text)
    for text in ("2 of hearts", "9", "0 aces", "aces and kings"):
        assert "is not a goal" in board.page.evaluate(READ_GOAL, text)
        with pytest.raises(GameError):
            read_goal(text)


def test_a_bad_goal_is_refused_in_the_dialog(board):
    board.load("deal=617")
    for goal, cause in {"5 aces": "its 4 cards, not 5", "all the things": "is not a goal"}.items():
        board.start("By number", {"Goal": goal})
        expect(board.dialog.get_by_role("alert")).to_contain_text(cause)
        expect(board.dialog.get_by_label("Goal", exact=True)).to_have_value(goal)
        board.click("Cancel")
