"""Text in both directions with the real fc-solve."""

import re
import shutil
import subprocess

import pytest

from freecell_service.game import Game, NotationError, Position, parse_moves
from tests.game.positions import read_as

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


def test_its_output_with_suit_symbols_is_read_and_without_moves_is_refused():
    start = Position.deal(24)
    symbols = str.maketrans("CDHS", "♣♦♥♠")
    output = re.sub(r"[CDHS]\b", lambda suit: suit[0].translate(symbols), fc_solve(start, "-sam -p -t"))
    assert Game.replay(start, parse_moves(output)).position.is_won
    with pytest.raises(NotationError, match="run fc-solve with -m"):
        parse_moves(fc_solve(start, ""))


@pytest.mark.parametrize("variant", ["eight_off", "seahaven"])
@pytest.mark.parametrize("options", ["-sam", "-sam -snx"])
def test_its_boards_and_moves_in_the_widest_games(variant, options):
    start = Position.deal(3, variant=variant)
    command = ["fc-solve", "-g", variant, *options.split()]
    output = subprocess.run(command, input=str(start), capture_output=True, text=True, check=True).stdout
    game = Game.replay(start, parse_moves(output, start.setup))
    assert game.position.is_won
    boards = [read_as(board, start.setup) for board in re.split("={20}", output)[:-1]]
    assert boards == list(game.positions_after(range(len(game.moves) + 1)))
