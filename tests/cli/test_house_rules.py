"""Other apps' rules and numbers, and reviews, through the commands."""

import json
from pathlib import Path

import pytest

APPS = Path(__file__).with_name("apps")
LONG = 31415926535897932384


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("40 raymond-auto.txt", "win with --auto-play raymond"),
        ("92 all-auto.txt", "win with --auto-play all"),
        ("2 1h ha", "legal with --take-back"),
        ("2 1h h2", "use --take-back"),
    ],
)
def test_check_names_the_setting_that_the_moves_need(run, monkeypatch, line, advice):
    monkeypatch.chdir(APPS)
    assert advice in run(f"check {line}", status=1).stdout


def test_so_do_the_other_commands(run, fails):
    assert "--take-back" in fails("solve 2 1h ha")
    assert "--take-back" in run("move 2 1h ha", status=1).stderr
    assert "--take-back" in run("play 2", "1h ha\n").stdout


def test_an_app_fills_in_what_is_not_given(run):
    assert "ha:A" in run("moves 2 1h --app pysolfc").stdout
    assert "ha:A" not in run("moves 2 1h --app pysolfc --no-take-back").stdout
    assert "Move 1." in run("solve 2 ha --app kpatience --take-back --steps").stdout


def test_a_relaxed_variant_has_unlimited_runs(run, fails):
    assert run("solve 11982 --variant relaxed_freecell").stdout.startswith("# Solvable")
    assert "only one of the two" in fails("solve 1 --variant relaxed_seahaven --supermove single-card")


def test_a_long_number_goes_wherever_one_deal_does(run, fails):
    board = run(f"deal {LONG} --app pysolfc").stdout
    assert run(f"show {LONG} --numbering pysolfc --take-back").stdout == run("show -", board).stdout
    by_number, by_board = run(f"rate {LONG} --app pysolfc").stdout, run("rate -", board).stdout
    assert by_number.removeprefix(f"Deal {LONG}") == by_board.removeprefix("The layout")
    assert "by itself" in fails(f"sweep {LONG} --app pysolfc")
    assert "Microsoft's deal" in fails("deal ms100000 --app pysolfc")


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_a_sweep_resumes_only_under_its_own_rules(run, fails, name):
    run(f"sweep 1-3 -o {name} --app pysolfc")
    assert "--numbering pysolfc --take-back" in fails(f"sweep 1-4 -o {name}")
    assert "--take-back" in fails(f"sweep 1-4 -o {name} --app pysolfc --auto-play all")
    assert "already had 3" in run(f"sweep 1-4 -o {name} --numbering pysolfc --take-back").stdout
    run(f"sweep 1-3 -o plain-{name}")
    assert "no house rules" in fails(f"sweep 1-4 -o plain-{name} --unlimited-runs")
    assert "already had 3" in run(f"sweep 1-4 -o plain-{name} --auto-play safe --auto-play-at-start").stdout


def test_a_summary_widens_its_interval_by_the_unknown_deals(run):
    low, high = json.loads(run("sweep 1-100 --json -o rows.csv").stdout)["win_rate_interval"]
    assert (round(low, 4), high) == (0.963, 1)  # Wilson's, for 100 of 100
    low, high = json.loads(run("sweep 1-100 --json -o cut.csv --max-states 1", status=3).stdout)[
        "win_rate_interval"
    ]
    assert (round(low, 9), high) == (0, 1)


def test_a_certificate_is_checked_under_the_rules_that_it_states(run):
    checked = run("verify -", run("prove 135 --variant seahaven --take-back").stdout).stdout
    assert (
        "lost under the rules variant=bakers-game-kings-only columns=10 take-back" in checked.splitlines()[-1]
    )


def test_a_review_marks_the_losing_move_and_stops_at_an_illegal_one(run):
    lines = run("review 1 3a 6d 2b 5c 1a", status=1).stdout.splitlines()
    assert "?? loses the game. Better: " in lines[3]
    assert lines[4].startswith("Move 5 (1a) is illegal.")
    assert lines[5].startswith("Lost after 4 moves; par is ")


def test_a_review_ends_with_moves_against_par(run):
    said = run("review 24 --windows", run("solve 24 --windows").stdout).stdout
    assert "? costs" in said
    assert said.splitlines()[-1].startswith("Won in ")
