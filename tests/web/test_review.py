from playwright.sync_api import expect


def test_a_review_marks_charts_and_shows_the_better_move(board):
    board.load("deal=617&moves=1a+ab+3a+2c", "Lost")
    board.click("Review")
    expect(board.note).to_contain_text("Move 3 lost the game.")
    expect(board.line.nth(1)).to_have_text("ab?")
    expect(board.line.nth(2)).to_have_text("3a??")

    board.line.nth(1).click()
    expect(board.note).to_contain_text("Move 2 cost 1 move: jack of diamonds to a cell. Better: ")
    expect(board.page.locator("#arrows [data-tone=good]")).to_have_count(1)
    board.page.locator("#chart circle[data-tone=bad]").click()
    expect(board.note).to_contain_text("Move 3 lost the game: king of clubs to a cell.")
    board.expect_link("deal=617&moves=1a+ab+3a+2c&at=2")

    board.press(*"82")
    expect(board.line).to_have_count(3)
    expect(board.line.last).to_have_text("82")


def test_pasted_moves_are_reviewed_up_to_an_illegal_one(board):
    board.load("deal=1")
    board.start("By number", {"Deal number": "617", "Moves to review": "1. 1A  # first\n2. a-b\n3. 2b"})
    board.expect_link("deal=617&moves=1a+ab")
    expect(board.note).to_contain_text("The game stops before move 3. Cell b already holds")
    expect(board.line.last).to_have_text("ab?")
    expect(board.page.get_by_role("img", name="Moves to win")).to_be_visible()
