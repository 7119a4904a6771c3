import re

from playwright.sync_api import expect

LOST_AT_MOVE_3 = "deal=617&moves=1a+ab+3a+2c"


def click_middle(board, shape):
    box = shape.bounding_box()
    board.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_a_review_marks_charts_and_shows_the_better_move(board):
    board.load(LOST_AT_MOVE_3, "Lost")
    board.click("Review")
    expect(board.review).to_contain_text("Move 3 lost the game.")
    expect(board.line.nth(1)).to_have_text("ab?+1")
    expect(board.line.nth(2)).to_have_text("3a??")

    board.line.nth(1).click()
    expect(board.note).to_contain_text("Move 2 cost 1 move: jack of diamonds to a cell. Better: ")
    expect(board.page.locator("#arrows [data-tone=good]")).to_have_count(1)
    click_middle(board, board.page.locator("#chart rect[data-tone=bad]"))
    expect(board.note).to_contain_text("Move 3 lost the game: king of clubs to a cell.")
    board.expect_link(f"{LOST_AT_MOVE_3}&at=2")


def test_a_review_and_its_par_outlast_a_step_a_reload_and_back(board):
    board.load(LOST_AT_MOVE_3, "Lost")
    board.click("Review")
    expect(board.review).to_contain_text("Par is ")
    summary = board.review.inner_text()
    board.press("ArrowLeft")
    board.expect_link(f"{LOST_AT_MOVE_3}&at=3")
    expect(board.review).to_have_text(summary)
    board.page.reload()
    expect(board.review).to_have_text(summary)
    board.go_to_deal("1")
    expect(board.review).to_be_empty()
    board.page.go_back()
    expect(board.review).to_have_text(summary)
    expect(board.line.nth(2)).to_have_text("3a??")


def test_the_chart_covers_only_the_moves_that_were_reviewed(board):
    board.load("deal=617&moves=1a+ab")
    board.press("r", "s")
    expect(board.review).to_contain_text("Reviewed up to move 2.")
    widths = [
        board.page.locator(f"#chart {part}").evaluate("part => part.getBBox().width")
        for part in (".lengths", ".axis")
    ]
    assert 0 < widths[0] < widths[1] / 20

    board.press("Home", *"82s")
    expect(board.branches).to_have_count(1)
    expect(board.page.locator("#chart svg")).to_have_count(0)


def test_the_costliest_move_is_named_and_every_mark_opens_its_own_move(board):
    board.load("deal=617&moves=82+1a+ab+bc+cd+da+ab+b2+1a")
    board.press("s", "End")
    expect(board.verdict).to_have_text("Won")
    with board.page.expect_response("**/ReviewGame") as answer:
        board.click("Review")
    costs = [move["cost"] for move in answer.value.json()["moves"]]
    worst = costs.index(max(costs))
    expect(board.review).to_contain_text(f"Move {worst + 1} cost the most: {max(costs)}.")
    expect(board.line.nth(worst)).to_contain_text(f"?+{max(costs)}")
    expect(board.line.nth(worst)).to_be_in_viewport()
    expect(board.page.locator("#chart text")).to_contain_text(["0", "20", "40"])

    bars = board.page.locator("#chart rect").all()
    marked = [index for index, cost in enumerate(costs) if cost]
    assert len(marked) >= 5
    for bar, index in zip(bars, marked, strict=True):
        click_middle(board, bar)
        expect(board.note).to_contain_text(f"Move {index + 1} cost")
    board.press("End")
    board.review.get_by_role("button").click()
    expect(board.note).to_contain_text(f"Move {worst + 1} cost")


def test_a_solution_that_was_not_played_is_not_called_won(board):
    board.load("deal=1")
    board.press("s", "r")
    expect(board.review).to_have_text(re.compile(r"^This line wins in \d+ moves\. Par is \d+,"))
    expect(board.page.locator("main")).not_to_contain_text("Won")


def test_pasted_moves_are_reviewed_up_to_an_illegal_one(board):
    board.load("deal=1")
    board.start("By number", {"Deal number": "617", "Moves to review": "1. 1A  # first\n2. a-b\n3. 2b"})
    board.expect_link("deal=617&moves=1a+ab")
    expect(board.problems).to_contain_text("The game stops before move 3. Cell b already holds")
    expect(board.line.last).to_have_text("ab?+1")
    expect(board.page.get_by_role("img", name="Moves to win")).to_be_visible()
