"""Whatever a command writes reads back as the same game."""

import pytest

from tests.cli.conftest import remote_only

WON, LOST = 0, 1
# Each has the other verdict under the standard rules.
GAMES = {
    "10 --variant bakers-game": LOST,
    "1 --cells 1": LOST,
    "11982 --unlimited-runs": WON,
    "98714 --auto-play all --auto-play-at-start": LOST,
}


@remote_only
@pytest.mark.parametrize("game", GAMES)
def test_a_board_gets_the_verdict_of_its_game(run, game):
    for command in ("deal", "show", "deal --json", "show --json", "check --json"):
        run("solve -", run(f"{command} {game}").stdout, status=GAMES[game])


@remote_only
def test_a_board_after_a_move_is_the_game_from_there_on(run):
    rules = "--auto-play all --auto-play-at-start --take-back"
    shown = run(f"show 2 ha {rules}").stdout
    assert shown.endswith("\nRules: take-back auto-play=all\n")
    for command in ("move", "move --json", "show --json", "check --json"):
        assert run("show -", run(f"{command} 2 ha {rules}").stdout).stdout == shown


@remote_only
def test_flags_win_over_the_board_and_its_moves_are_read_as_its_game_s(run):
    bakers = run("deal 10 --variant bakers-game").stdout
    run("solve - --variant freecell", bakers, status=WON)
    assert run("show - --cells 5", bakers).stdout.endswith("Rules: variant=bakers-game cells=5\n")
    seahaven = run("deal 1 --variant seahaven").stdout
    assert run("check - 10a 9a", seahaven, status=1).stdout.startswith("Move 2 (9a) is illegal")


@remote_only
def test_only_a_layout_that_is_dealt_as_in_freecell_is_identified(run, fails):
    assert run("identify -", run("deal 10 --variant bakers-game").stdout).stdout == "10\n"
    assert "dealt as FreeCell" in fails("identify -", run("deal 10 --variant challenge").stdout)
