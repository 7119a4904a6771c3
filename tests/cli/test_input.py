"""Files and arguments as they really come, and what is said about wrong ones."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from freecell_service import Position
from freecell_service.cli import main

PASTED = Path(__file__).with_name("pasted")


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


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "utf-32"])
def test_suit_symbols_in_wide_encodings(run, encoding):
    assert run("identify", run("deal 617").stdout.replace("D", "♦").encode(encoding)).stdout == "617\n"


@pytest.mark.parametrize(("encoding", "title"), [("cp1252", "\u201cLösung\u201d"), ("cp1251", "Игра 617")])
def test_what_a_code_page_loses_is_no_card_or_move(run, encoding, title):
    board = f"{title}\n" + run("deal 617").stdout.replace(" ", "\u00a0")
    assert run("identify", board.encode(encoding)).stdout == "617\n"
    assert run("show 617 -", f"{title}\n1a\u00a02b".encode(encoding)).stdout == run("show 617 1a 2b").stdout


def test_a_word_processors_dashes_in_a_code_page(run):
    board = str(Position.deal(617).play("1a"))
    assert run("show -", board.replace("-", "\u2013").encode("cp1252")).stdout == run("show -", board).stdout


@pytest.mark.parametrize(
    ("given", "same_as"),
    [
        ("own-display.txt", "617 1a 2b"),
        ("column-footer.txt", "617"),
        ("json.txt", "617"),
        ("fence-js.txt", "24"),
        ("suit-first.txt", "617"),
        ("ms100000", "100000"),
        ("11.982", "11,982"),
        ("kings-only-export.txt --variant forecell", "kings-only-export.right.txt --variant forecell"),
        ("late-export.txt --variant bakers_game", "late-export.right.txt --variant bakers_game"),
    ],
)
def test_boards_as_people_post_them(run, monkeypatch, given, same_as):
    monkeypatch.chdir(PASTED)
    assert run(f"show {given}").stdout == run(f"show {same_as}").stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("show colon-rows.txt", "look like rows"),
        ("show colon-rows-blank.txt", "look like rows"),
        ("show top-row-cells.txt", "look like rows"),
        ("show screen-midgame.txt", "look like rows"),
        ("show suit-first-zero-based.txt", "line 1: 'D12' is not a card"),
        ("show one-line-deck.txt", "'Deck:'"),
        ("show board-and-moves.txt", "these are moves"),
        ("check 617 board-and-moves.txt", "there is a board where moves"),
        ("show 31415926535897932384", "PySolFC"),
        ("check 12 sibling-moves.txt", "--variant"),
        ("show kpat-save.kpat", "KPatience"),
        ("show pysol-save.pso", "export"),
        ("show solvitaire-print.txt", "Solvitaire"),
        ("show cells-last-line.txt --variant seahaven_towers", "'Freecells:'"),
    ],
)
def test_posts_that_cannot_be_read_get_their_cause(fails, monkeypatch, line, cause):
    monkeypatch.chdir(PASTED)
    assert cause in fails(line)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("11 fewer-cells.txt --windows", "win with --cells 2."),
        ("11 fewer-cells.txt", "win with --cells 2, and with --windows"),
        ("617 f-foundation.txt", "the foundation is written h"),
    ],
)
def test_check_says_what_would_make_posted_moves_win(run, monkeypatch, line, advice):
    monkeypatch.chdir(PASTED)
    assert advice in run(f"check {line}", status=1).stdout


def test_check_notices_a_deal_number_that_reads_as_a_move(run):
    moves = "24\n" + run("solve 24").stdout
    assert "win without the deal's number" in run("check 24", moves, status=1).stdout


@pytest.mark.parametrize("limit", ["2m", "1.5 s", "500ms", "1e3", ".5", "inf"])
def test_a_time_limit_is_written_like_the_server_s_times(run, limit):
    assert run(f"solve 1 --time-limit '{limit}'").stdout.startswith("# Solvable")


def test_a_board_that_can_be_finished_says_so_beside_the_board(run):
    shown = run("show", "Foundations: C-K D-K H-K S-J\n: KS QS\n" + ":\n" * 7)
    assert shown.stderr == "All the cards can go home now.\n"


def test_a_file_never_hides_a_number_or_a_move(run):
    expected = run("show 617 1a").stdout
    Path("617").write_text(run("deal 1").stdout)
    Path("1a").write_text("2b")
    assert run("show 617 1a").stdout == expected
    assert run("show ./617 ./1a").stdout == run("show 1 2b").stdout


def test_our_own_json_is_a_board(run):
    assert run("identify", run("deal 617 --json").stdout).stdout == "617\n"


def test_a_sweep_to_a_dash_goes_to_standard_output(run):
    assert run("sweep 1-3 -o -").stdout.count("solvable") == 3
    assert not Path("-").exists()


def test_a_core_that_cannot_start_is_an_error(monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("freecell_service.transports.in_process.Core", refuse)
    assert "cannot start" in CliRunner().invoke(main, ["deal", "1"]).stderr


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
        ("solve 99999999999999999999999", "8,589,934,591"),
        ("deal 99999999999999999999999", "8,589,934,591"),
        ("deal 9-1", "backwards"),
        ("deal six", "neither a deal number nor a range"),
        ("solve absent.txt", "neither a deal number nor a file"),
        ("solve .", "directory"),
        ("check 617 absent.txt", "absent.txt: No such file"),
        ("check 617 9z", "'9z'"),
        ("check 617 1a \udcff", "is not a move"),
        ("check 617 wrong.txt", "wrong.txt: "),
        ("check 617 -", "standard input is empty"),
        ("check - -", "only one"),
        ("solve book.xlsx", "book.xlsx: this is a workbook"),
        ("solve huge.txt", "too large"),
        ("solve 617 1a 2a", "move 2"),
        ("solve 617 --cells -1", "--cells"),
        ("solve 617 --time-limit nan", "--time-limit"),
        ("solve 617 --max-states 0", "--max-states"),
        ("pick --key \udcff", "not valid Unicode"),
        ("move 617 \udcff", "not valid Unicode"),
        ("play -", "standard input"),
        ("sweep 1-3 -o s3://bucket/deals.csv", "is a URL"),
        ("survey 1-3 -o s3://bucket/deals", "is a URL"),
        ("survey 1-3 -o -", "standard output"),
    ],
)
def test_wrong_input_gets_one_line_that_names_the_cause(fails, line, cause):
    Path("wrong.txt").write_text("1a 9z")
    Path("book.xlsx").write_bytes(b"PK\x03\x04")
    Path("huge.txt").write_text(" " * 2**21)
    assert cause in fails(line)
