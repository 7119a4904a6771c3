"""Takes docs/analysis-board.png from a real server: `python -m scripts.draw_analysis_board`."""

from pathlib import Path

from tests.servers import server_process
from tests.web.board import board_in
from tests.web.chromium import chromium

PICTURE = Path(__file__).parent.parent / "docs" / "analysis-board.png"
GAME = "deal=617&moves=2a+27+4b+46+47+83+72+8c+83+4d+48+4h+7h+dh+47+74v2+1d+16+1h+76+7h+ch+74+21&at=7"
SCREEN = {"viewport": {"width": 1120, "height": 700}}


def main() -> None:
    with server_process() as server, chromium() as browser, board_in(browser, server, SCREEN) as board:
        board.load(GAME)
        board.press("i")
        board.settle()
        board.page.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
