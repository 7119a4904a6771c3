"""Trying something never costs the game."""

import re

from playwright.sync_api import expect

GAME = "deal=617&moves=82+52+1a"


def test_a_better_move_in_a_reviewed_win_has_three_ways_back(board):
    board.load("deal=617&moves=2a+27+2b+7c+26+83+1d+d2+8d+83")
    for button in ("Solution", "To the end", "Review"):
        board.click(button)
    board.line.filter(has_text="?").first.click()
    expect(board.note).to_contain_text("Better: ")
    moves, link = board.line.all_inner_texts(), board.page.url
    better = re.search(r"Better: (.*)\.", board.note.inner_text())[1]

    for go_back in (board.page.go_back, board.button("Undo").click, board.button("Main line").click):
        board.click(better)
        expect(board.branches).to_have_text([re.compile(f"^Main line: .* {len(moves)} moves$")])
        go_back()
        expect(board.line).to_have_text(moves)
        expect(board.note).to_contain_text(f"Better: {better}")
        expect(board.review).to_contain_text("Par is")
        assert re.sub(r"&side=[^&]*", "", board.page.url) == link


def test_a_move_inside_a_solution_keeps_the_rest_of_it(board):
    board.load(f"{GAME}&at=1")
    board.press("s")
    expect(board.note).to_contain_text("A win in")
    solution = board.line.all_inner_texts()
    board.press("ArrowRight", "i")
    expect(board.page.locator("#arrows [data-tone=hint]")).to_have_count(1)
    board.press(*"3d")
    expect(board.line).to_have_text([*solution[:2], "3d"])
    board.branches.filter(has_text="Side line").click()
    expect(board.line).to_have_text(solution)
    board.press("Backspace")
    expect(board.line).to_have_text(["82", "52", "1a"])


def test_a_link_holds_every_line_and_any_can_become_the_main_one(board):
    board.load(GAME, "Lost")
    board.press("Home", *"82")
    board.expect_link(f"{GAME}&at=1")
    board.press(*"1b1c", "ArrowLeft", *"1d")
    board.expect_link(f"{GAME}&side=2.1b+1c&side=2.1b+1d&line=2")
    board.page.reload()
    expect(board.branches).to_have_text(["Main line: 2. 52 1a", "Side line: 3. 1c"])
    board.click("Make main")
    board.expect_link("deal=617&moves=82+1b+1d&side=2.52+1a&side=3.1c")
    board.press("Home", *"8252")
    board.expect_link("deal=617&moves=82+1b+1d&side=2.52+1a&side=3.1c&line=1&at=2")


def test_a_side_line_is_checked_like_the_main_one(board):
    board.open(f"{GAME}&side=2.1b+2b")
    expect(board.problems).to_contain_text("A side line stops before move 3. Cell b already holds")
    board.expect_link(f"{GAME}&side=2.1b")
