"""Text in both directions with the real fc-solve."""

import re
import shutil
import subprocess

import pytest

from freecell_service.game import Game, Position, parse_moves

pytestmark = pytest.mark.skipif(not shutil.which("fc-solve"), reason="fc-solve is not installed")


def fc_solve(position, options):
    command = ["fc-solve", "--freecells-num", str(len(position.cells)), "-l", "lg", *options.split()]
    return subprocess.run(command, input=str(position), capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("options", ["-m", "-m -snx", "-sam", "-sam -p -t", "-sam -snx", "-sam -p -snx"])
def test_its_whole_output_is_a_list_of_moves(options):
    start = Game.replay(Position.deal(24), parse_moves("4h 7c")).position
    assert Game.replay(start, parse_moves(fc_solve(start, options))).position.is_won


@pytest.mark.parametrize("free_cells", [2, 4, 7])
@pytest.mark.parametrize("options", ["-sam", "-sam -p", "-sam -p -t"])
def test_each_board_that_it_shows_is_the_position_at_that_point(options, free_cells):
    start = Position.deal(24, free_cells=free_cells)
    output = fc_solve(start, options)
    game = Game.replay(start, parse_moves(output))
    boards = re.split("={20}", output)[:-1]
    for board, expected in zip(boards, game.positions_after(range(len(game.moves) + 1)), strict=True):
        position = Position.parse(board, free_cells=free_cells)
        assert (position.columns, set(position.cells)) == (expected.columns, set(expected.cells))
        assert "-p" in options or position == expected
