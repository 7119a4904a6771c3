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


def test_verify_shows_progress(run, monkeypatch):
    monkeypatch.setattr("freecell_service.proof.checker.REPORT_EVERY", 10)
    assert run("verify -", QUICK).stderr.startswith("10 outlines so far\n20 outlines so far\n")
