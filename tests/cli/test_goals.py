"""Goals and the new games on the command line, and in what it stores."""

from pathlib import Path

import pytest

from tests.cli.conftest import remote_only

ACE = "--goal 1-ace --within 3"


@remote_only
def test_a_board_has_the_moves_that_are_left(run):
    shown = run(f"show 1 6a 6b {ACE}").stdout
    assert shown.endswith("\nRules: goal=1-aces within=1\n")
    for command in ("move", "move --json", "show --json", "check --json"):
        assert run("show -", run(f"{command} 1 6a 6b {ACE}").stdout).stdout == shown
    assert run("show - --within 7", shown).stdout.endswith("goal=1-aces within=7\n")
    assert run("show - --goal all", shown).stdout.endswith("\nRules: within=1\n")


@remote_only
def test_a_game_ends_at_the_goal_or_the_limit(run, fails):
    assert run(f"check 1 6a 6b 6h {ACE}").stdout == "Won in 3 moves.\n"
    assert "Lost after 3 moves" in run(f"check 1 6a 6b 1c {ACE}", status=1).stdout
    played = run(f"play 1 {ACE}", "6a 6b\n1c\n1d\n", status=1).stdout
    for words in ("within=1", "meet the goal now", "its moves are used up", "1d is illegal"):
        assert words in played
    assert "The game is won." in run(f"play 1 {ACE}", "6a 6b\nfinish\n").stdout
    assert "is not a goal" in fails("solve 1 --goal jokers")


@remote_only
def test_a_wide_game_is_played_and_resumed(run):
    assert run("play 1 --columns 13 --cells 10", "12m 13-l\n").stdout.endswith("2 moves: 12-m 13-l\n")
    assert "Move 2 (1-12) is illegal" in run("check 1 12m 1-12 --columns 13 --cells 10", status=1).stdout


@remote_only
@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--build any-suit --fill king", "build=any-suit fill=king"),
        ("--goal AC+AD --within 9", "goal=ac+ad within=9"),
    ],
)
def test_a_sweep_keeps_to_its_rules(run, fails, flags, words):
    run(f"sweep 1-2 {flags} -o rows.csv")
    run(f"sweep 1-3 {flags} -o rows.csv")
    assert Path("rows.csv").read_text().count(f",numbering=microsoft {words},4\n") == 3
    assert "it was swept with" in fails("sweep 1-4 -o rows.csv")


@remote_only
def test_an_editor_s_spaces_do_not_change_a_sweep_s_rules(run):
    run("sweep 1 --goal aces --build any-suit -o rows.csv")
    rows = Path("rows.csv")
    rows.write_text(rows.read_text().replace(" ", "\N{NO-BREAK SPACE} "), "utf-8")
    run("sweep 1-2 --goal aces --build any-suit -o rows.csv")
    assert rows.read_text("utf-8").count("solvable") == 2


@remote_only
def test_a_row_torn_within_its_ten_cells_is_replaced(run):
    run("sweep 1-2 --cells 10 -o rows.csv")
    whole = Path("rows.csv").read_text()
    Path("rows.csv").write_text(whole.removesuffix("0\n"))
    run("sweep 1-2 --cells 10 -o rows.csv")
    assert Path("rows.csv").read_text() == whole
