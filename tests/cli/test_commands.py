"""Each command's answer and exit status, as a script sees them."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest


def test_deal(run):
    text = run("deal 617").stdout
    assert text.startswith("7D TD TH KD 4C 4S JD\n")
    assert len(text.splitlines()) == 8
    assert json.loads(run("deal 617 --json").stdout)["text"] == text


@pytest.mark.parametrize("deals", ["616-618", "616..618", "616 618", "616 - 618", "616\N{EN DASH}618"])
def test_a_range_of_deals(run, deals):
    assert re.findall(r"Deal (\d+)", run(f"deal {deals}").stdout) == ["616", "617", "618"]


@pytest.mark.parametrize(
    ("typed", "number"), [("-1", -1), ("-- -2", -2), ("'#617'", 617), ("1,000,000", 10**6)]
)
def test_numbers_as_people_type_them(run, typed, number):
    assert json.loads(run(f"deal --json {typed}").stdout)["number"] == str(number)


def test_pick_and_rate(run):
    number = run("pick --key today --difficulty Medium --max-number 32,000").stdout.strip()
    said = run(f"rate {number}").stdout
    assert said.startswith(f"Deal {number} scores ")
    assert said.endswith(" A perfect player needs 2 free cells.\n")
    assert "impossible with four free cells. A perfect player needs 5" in run("rate 11982", status=1).stdout
    assert "--max-states" in run("rate 617 --max-states 1", status=3).stdout


def test_identify(run):
    board = run("deal 617").stdout
    assert run("identify -", board).stdout == "617\n"
    swapped = board.replace("7D", "x").replace("TD", "7D").replace("x", "TD")
    assert run("identify -", swapped, status=1).stdout == ""


def test_moves(run):
    assert "1a    the jack of diamonds from column 1 to cell a" in run("moves 617").stdout.splitlines()


def test_a_piped_board_carries_the_game_on(run):
    after = run("move 617 1a")
    assert after.stderr.startswith("Legal.")
    assert run("move - 2b", after.stdout).stdout == run("show 617 1a 2b").stdout
    assert "already holds" in run("move 617 1a 2a", status=1).stderr


@pytest.mark.skipif(not shutil.which("fc-solve"), reason="fc-solve is not installed")
@pytest.mark.parametrize("moves", [0, 20, 70])
def test_fc_solve_reads_piped_boards_and_we_read_its_moves(run, moves):
    start = " ".join(json.loads(run("solve 1 --json").stdout)["solution"]["text"].split()[:moves])
    Path("board.txt").write_text(run(f"show 1 {start}" if moves else "deal 1").stdout)
    solved = subprocess.run(["fc-solve", "-m", "-snx", "board.txt"], capture_output=True, text=True).stdout
    run(
        "check board.txt - --require-win",
        " ".join(re.findall(r"\b[1-8a-d][1-8a-dh](?:v\w)?\b", solved.split("This game")[0])),
    )


@pytest.mark.parametrize("options", ["", "--windows", "--supermove single-card", "--cells 5"])
def test_a_piped_solution_passes_check(run, options):
    solution = run(f"solve 617 {options}").stdout
    assert solution.startswith("# Solvable in ")
    assert run(f"check 617 - {options}", solution).stdout.startswith("Won in ")


def test_the_shortest_solution_says_what_is_proved(run):
    proved = run("solve 3 --shortest --supermove single-card").stdout
    assert proved.startswith("# Solvable in 73 moves, and no fewer. ")
    cut = run("solve 1 --shortest --windows --max-states 2000").stdout
    assert re.match(
        r"# Solvable in \d+ moves, and no fewer than \d+\. A shorter win may .+ --max-states\.", cut
    )
    assert run("check 1 - --windows", cut).stdout.startswith("Won in ")


def test_the_exit_status_tells_verdicts_apart(run):
    for command in ("solve", "hint", "analyze", "losing-move"):
        run(f"{command} 1")
        run(f"{command} 11982", status=1)
        assert "--max-states" in run(f"{command} 11982 --max-states 10", status=3).stdout
        assert json.loads(run(f"{command} 11982 --json", status=1).stdout)


def test_steps(run):
    text = run("solve 617 --steps --short --windows").stdout
    steps = json.loads(run("solve 617 --steps --short --windows --json").stdout)["steps"]
    assert len(re.findall(r"(?m)^Move \d+\. \w+: the \w+ of \w+ .*from .+ to .+$", text)) == len(steps)
    assert text.count("Foundations:") == len(steps) + 1
    assert "Went home: " in text
    assert steps[-1]["state"] == "GAME_STATE_WON"


def test_hint_and_analyze_agree(run):
    move = run("hint 617").stdout.partition(":")[0]
    assert re.search(rf"(?m)^{move} +solvable ", run("analyze 617").stdout)


def test_a_hint_gives_its_reason(run):
    hint = json.loads(run("hint 617 --json").stdout)
    assert run("hint 617").stdout == (
        f"{hint['move']['notation']}: {hint['explanation']} Hints win in {hint['moves_to_win']} moves.\n"
    )


def test_losing_move(run):
    text = run("losing-move 617 1a 1b 1c 1d", status=1).stdout
    before = ["1a", "1b", "1c", "1d"][: int(re.match(r"Move (\d) lost the game", text)[1]) - 1]
    assert run(f"show 617 {' '.join(before)}").stdout in text
    run(f"solve 617 {' '.join(before)} {re.search(r'kept the win. (..)', text)[1]}")


def test_check_names_the_failing_move_and_shows_the_board(run):
    text = run("check 617 1a, 2B 3a 4c", status=1).stdout
    assert text.startswith("Move 3 (3a) is illegal. Cell a already holds the jack of diamonds.\n")
    assert text.endswith(run("show 617 1a 2b").stdout)


def test_check_of_an_unfinished_game(run):
    assert run("check 617 1a").stdout.startswith("Legal, but not won after 1 move.")
    run("check 617 1a --require-win", status=1)


def test_check_says_when_the_other_conventions_win(run):
    published = run("solve 617 --windows").stdout
    assert "win with --windows" in run("check 617 - --require-win", published, status=1).stdout
    assert (
        "--windows"
        in json.loads(run("check 617 - --require-win --json", published, status=1).stdout)["advice"]
    )
    assert "win without --windows" in run("check 617 - --windows", run("solve 617").stdout, status=1).stdout


def test_options_may_come_before_the_command(run, server_address):
    assert run(f"--server {server_address} --json deal 617").stdout == run("deal 617 --json").stdout


def test_help_says_which_defaults_are_the_variants(run):
    words = " ".join(run("solve --help").stdout.split())
    assert "Default: the variant's, which in FreeCell is standard." in words
    assert "by themselves. Default: none." in words
