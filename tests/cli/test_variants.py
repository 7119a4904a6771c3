"""The other games of the family on the command line, and in sweep files."""

from pathlib import Path

import pytest

BAKERS = "--variant bakers-game-kings-only --columns 10"
HEADER = "number,verdict,stop_reason,states_searched,variant,columns,cells\n"


@pytest.mark.parametrize(
    "game", ["--variant seahaven", "--variant eight-off", "--variant BAKERS_GAME", "--columns 6 --cells 8"]
)
def test_from_a_pick_to_a_checked_win(run, game):
    number = run(f"pick --key x {game}").stdout.strip()
    Path("board").write_text(run(f"deal {number} {game}").stdout)
    assert run(f"show board {game}").stdout == run(f"show {number} {game}").stdout
    solution = run(f"solve board {game}").stdout
    assert run(f"check {number} {game}", solution).stdout.startswith("Won")
    assert "The game is won." in run(f"play {number} {game}", solution).stdout
    assert "Move 2." in run(f"solve {number} --steps {game}").stdout


def test_an_illegal_move_is_named_in_the_game_s_notation(run):
    assert run("check 1 10a 9a --variant seahaven", status=1).stdout.startswith("Move 2 (9a) is illegal")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("deal 1 --variant klondike", "choose from freecell"),
        ("deal 1 --variant forecell --columns 9", "must be 8 in ForeCell"),
        ("solve seahaven.txt", "variant to seahaven_towers"),
        ("sweep 1-3 -o rows.csv --variant eight-off --cells 4", "at least 7"),
        ("pick --difficulty easy --columns 9", "only deals of FreeCell"),
    ],
)
def test_what_does_not_fit_is_refused(run, fails, line, cause):
    Path("seahaven.txt").write_text(run("deal 1 --variant seahaven").stdout.partition("Rules:")[0])
    assert cause in fails(line)
    assert not Path("rows.csv").exists()


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("", BAKERS),
        (BAKERS, ""),
        (BAKERS, "--variant bakers-game --columns 10"),
        ("--columns 9", "--columns 10"),
    ],
)
def test_a_sweep_s_file_never_mixes_games(run, fails, name, first, then):
    run(f"sweep 1-2 -o {name} {first}")
    before = Path(name).read_text()
    assert "it was swept with --" in fails(f"sweep 1-3 -o {name} {then}")
    assert Path(name).read_text() == before


def test_a_row_s_variant_counts_without_its_columns(fails):
    Path("rows.csv").write_text(
        "number,verdict,stop_reason,states_searched,variant,cells\n10,unsolvable,,9,bakers-game,4\n"
    )
    assert "--variant bakers-game" in fails("sweep 10 -o rows.csv")


def test_a_row_that_is_cut_anywhere_is_replaced(run):
    line, path = f"sweep 1-2 -o rows.csv {BAKERS}", Path("rows.csv")
    run(line)
    whole = path.read_text()
    assert whole.startswith(HEADER)
    for cut in range(1, len(",bakers-game-kings-only,10,4\n") + 1):
        path.write_text(whole[:-cut])
        run(line)
        assert path.read_text() == whole


def test_the_standard_game_s_rows_do_not_name_it_and_may_have_a_user_s_own_variant_column(run):
    path = Path("rows.csv")
    path.write_text("number,verdict,stop_reason,states_searched,cells,variant\n1,solvable,,50,4,mine\n")
    assert "already had 1" in run("sweep 1-2 -o rows.csv --variant freecell --columns 8").stdout
    assert "variant" not in run("sweep 1-2 --variant freecell").stdout
