"""Takes docs/analysis-board.png from a real server: `python -m scripts.draw_analysis_board`."""

from pathlib import Path

from tests.servers import server_process
from tests.web.board import DESKTOP, board_in
from tests.web.chromium import chromium

PICTURE = Path(__file__).parent.parent / "docs" / "analysis-board.png"
GAME = (
    "deal=617&moves=2a+27+4b+46+47+83+72+53+4c+4d+4h+7h+ch+4c+c7+"
    "54v1+52+5c+54+54+65v1+56+74+15v1+16+71+7h+8h+16+1h"
)
SCREEN = DESKTOP | {"viewport": {"width": 1120, "height": 800}}


def main() -> None:
    with server_process() as server, chromium() as browser, board_in(browser, server, SCREEN) as board:
        board.load(GAME)
        board.press("r")
        board.review.get_by_role("button").click()
        board.page.mouse.move(0, 0)
        board.page.locator("#arrows [data-tone=good]").wait_for()
        board.settle()
        board.page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
