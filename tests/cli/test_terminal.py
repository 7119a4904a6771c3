"""What a person sees."""

import pytest
from rich.text import Text

from tests.cli.terminal import on_terminal

RED_JACK = "\x1b[91mJ♦\x1b[0m"


@pytest.fixture
def screen(server_address, tmp_path):
    return lambda command, **variables: on_terminal(
        command, tmp_path, FREECELL_SERVER=server_address, **variables
    )[1]


def test_a_board_is_drawn_in_columns_with_coloured_suits(screen):
    drawn = screen("freecell show 617 1a")
    assert RED_JACK in drawn
    assert Text.from_ansi(drawn).plain.strip("\n").splitlines()[:6] == [
        "  a    b    c    d      h",
        "[ J♦][   ][   ][   ]  [   ][   ][   ][   ]",
        "",
        "  1    2    3    4    5    6    7    8",
        "  7♦   A♦   5♣   3♠   5♠   8♣   2♦   A♥",
        " 10♦   7♠   Q♦   A♣   6♦   8♥   A♠   K♥",
    ]


def test_no_color(screen):
    drawn = screen("freecell show 617 1a", NO_COLOR="1")
    assert "[ J♦]" in drawn
    assert "\x1b" not in drawn


def test_suits_are_letters_where_the_encoding_has_no_symbols(screen):
    assert "[ JD]" in screen("freecell show 617 1a", NO_COLOR="1", PYTHONIOENCODING="ascii")


def test_a_pipe_gets_plain_text_even_if_colour_is_forced(screen):
    assert screen("freecell deal 617 | cat", FORCE_COLOR="1").startswith("7D TD TH KD 4C 4S JD\n")


def test_a_sweep_shows_progress_and_a_summary_but_no_rows(screen):
    text = Text.from_ansi(screen("freecell sweep 11901-12000").replace("\r", "\n")).plain
    assert "100/100" in text
    assert "99 solvable, 1 unsolvable, 0 unknown.\nUnsolvable: 11982\n" in text
    assert "11901," not in text
