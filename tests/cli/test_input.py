"""Files and arguments as they really come, and what is said about wrong ones."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_files_and_standard_input_in_any_encoding(run, encoding):
    board = ("Partie numéro 617\n" + run("deal 617").stdout).replace("\n", "\r\n").encode(encoding)
    moves = "# début\r\n1a\r\n2b\r\n".encode(encoding)
    Path("my board").write_bytes(board)
    Path("moves").write_bytes(moves)
    expected = run("show 617 1a 2b").stdout
    assert run("show 'my board' moves").stdout == expected
    assert run("show - moves", board).stdout == expected
    assert run("show 617 -", moves).stdout == expected


def test_a_file_never_hides_a_number_or_a_move(run):
    expected = run("show 617 1a").stdout
    Path("617").write_text(run("deal 1").stdout)
    Path("1a").write_text("2b")
    assert run("show 617 1a").stdout == expected
    assert run("show ./617 ./1a").stdout == run("show 1 2b").stdout


def test_a_pipe_needs_no_dash(run):
    assert run("identify", run("deal 617").stdout).stdout == "617\n"
    assert run("check 617", run("solve", run("deal 617").stdout).stdout).stdout.startswith("Won")


def test_a_comment_ends_with_its_argument(run):
    assert run("show 617 '# mine' 1a").stdout == run("show 617 1a").stdout


def test_a_board_pasted_as_an_argument(run):
    assert run(f"identify '{run('deal 617').stdout}'").stdout == "617\n"


def test_a_mistyped_board_is_named_with_both_cards(run, fails):
    Path("board.txt").write_text(run("deal 617").stdout.replace("7D", "8D"))
    for command in ("solve", "identify", "play"):
        message = fails(f"{command} board.txt")
        assert message.startswith("Error: board.txt: ")
        assert all(card in message for card in ("7D", "8D"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve 0", "8,589,934,591"),
        ("solve -3", "8,589,934,591"),
        ("solve 99999999999999999999999", "out of range"),
        ("deal 99999999999999999999999", "out of range"),
        ("deal 9-1", "backwards"),
        ("deal six", "neither a deal number nor a range"),
        ("solve absent.txt", "neither a deal number nor a file"),
        ("solve .", "directory"),
        ("check 617 absent.txt", "absent.txt: No such file"),
        ("check 617 9z", "'9z'"),
        ("check 617 1a\udcff", "1a"),
        ("check 617 wrong.txt", "wrong.txt: "),
        ("check 617 -", "standard input is empty"),
        ("check - -", "only one"),
        ("solve book.xlsx", "book.xlsx: this is a workbook"),
        ("solve huge.txt", "too large"),
        ("solve 617 1a 2a", "move 2"),
        ("solve 617 --cells -1", "--cells"),
        ("solve 617 --time-limit nan", "--time-limit"),
        ("solve 617 --max-states 0", "--max-states"),
        ("pick --key \udcff", "--key"),
        ("play -", "standard input"),
    ],
)
def test_wrong_input_gets_one_line_that_names_the_cause(fails, line, cause):
    Path("wrong.txt").write_text("1a 9z")
    Path("book.xlsx").write_bytes(b"PK\x03\x04")
    Path("huge.txt").write_text(" " * 2**21)
    assert cause in fails(line)
