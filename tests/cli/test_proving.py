import json
from pathlib import Path

from tests.proof.samples import LOST

QUICK = LOST.replace("cells 4", "cells 2")


def test_verify_prints_the_board_that_it_proved_lost(run):
    Path("loss.txt").write_text(QUICK)
    *board, conclusion = run("verify loss.txt").stdout.splitlines()
    assert board[1:3] == ["Freecells: - -", ": AH 3D KD JC 6C JD KC"]
    assert conclusion.startswith("The certificate holds")
    assert json.loads(run("verify - --json", QUICK).stdout)["result"] == "holds"


def test_verify_has_a_status_for_each_outcome(run, fails):
    assert "does not hold" in run("verify -", LOST.replace(" Tb", ""), status=1).stdout
    assert "limit of 1,000 outlines" in run("verify - --max-outlines 1,000", LOST, status=3).stdout
    Path("loss.txt").write_text(LOST.replace("KH", ""))
    assert fails("verify loss.txt") == "Error: loss.txt: line 3: KH is missing: it cannot be home yet"
    assert "line 1" in fails("verify -", "617")
    assert "No such file" in fails("verify absent.txt")


def test_terminal_colours_in_a_certificate_are_passed_over(run):
    coloured = "".join(f"\x1b[01;31m\x1b[K{line}\x1b[m\n" for line in QUICK.splitlines())
    assert run("verify -", coloured).stdout == run("verify -", QUICK).stdout


def test_verify_shows_progress(run, monkeypatch):
    monkeypatch.setattr("freecell_service.proof.checker.REPORT_EVERY", 10)
    assert run("verify -", QUICK).stderr.startswith("10 outlines checked, and ")


def test_prove_writes_only_the_certificate_to_a_pipe(run):
    assert run("prove 11982").stdout == LOST
    assert json.loads(run("prove 11982 --json").stdout)["certificate"] == LOST
    assert "holds" in run("verify -", run("prove 617 --cells 0 --columns 6").stdout).stdout


def test_prove_says_why_it_has_no_certificate_or_a_slow_one(run):
    won = run("prove 617", status=1)
    assert (won.stdout, won.stderr) == ("", "No certificate. Solvable.\n")
    assert "Unknown" in run("prove 11982 --max-states 100", status=3).stderr
    assert "may take very long to check" in run("prove 11982 --max-states 18700").stderr
    assert "a large certificate" in run("prove 384243 --cells 2").stderr
