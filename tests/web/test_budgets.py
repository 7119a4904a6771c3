"""Searches that run out, on a server whose budgets are small."""

import pytest
from playwright.sync_api import expect

from tests.servers import server_process
from tests.web.board import board_in


@pytest.fixture(scope="module")
def frugal_board(browser):
    flags = ["--default-states", 10, "--max-states", 1_000_000]
    with server_process(*flags) as server, board_in(browser, server) as opened:
        yield opened


@pytest.fixture
def board(frugal_board):
    return frugal_board.cleared()


def test_a_proved_verdict_stands(board):
    board.load("deal=197&cells=2", "Undecided")
    board.click("Search harder")
    board.click("Solution")
    expect(board.note).to_contain_text("A win in")
    for key, at in (("ArrowRight", "1 of"), ("Home", "0 of")):
        board.settle()
        expect(board.verdict).to_have_text("Winnable")
        board.press(key)
        expect(board.page.locator("#progress")).to_contain_text(at)
    board.page.reload()
    expect(board.verdict).to_have_text("Winnable")


def test_later_questions_get_the_largest_budget_too(board):
    board.load("deal=11982", "Undecided")
    board.click("Search harder")
    board.click("Losing move")
    expect(board.note).to_contain_text("lost from the start")
    with board.page.expect_download():
        board.click("Certificate")


def test_search_harder_can_be_stopped_and_is_not_offered_after_it_has_failed(board):
    board.load("deal=891&app=pysolfc&cells=2", "Undecided")
    with board.slow():
        board.click("Search harder")
        board.click("Stop")
        expect(board.note).to_have_text("Stopped.")
    board.click("Search harder")
    expect(board.note).to_contain_text("largest budget was too small")
    expect(board.verdict).to_have_text("Undecided")
    expect(board.button("Search harder")).to_be_hidden()
    board.press(*"1a", "ArrowLeft")
    board.expect_link("deal=891&app=pysolfc&cells=2&moves=1a&at=0")
    expect(board.button("Search harder")).to_be_hidden()
