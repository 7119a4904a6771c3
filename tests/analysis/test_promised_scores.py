"""Scores and picks are promised never to change. If this fails, mend the code: never edit the tables."""

import csv
from pathlib import Path

from freecell_service import pick_deal, rate
from freecell_service.analysis import score_deal
from freecell_service.analysis.scoring import HIGHEST_EFFORTS
from freecell_service.game import Position
from freecell_service.solver.simulation.games import effort_bounds
from tests.analysis.searching import AMPLE


def rows(name):
    with Path(__file__).with_name(name).open(encoding="utf-8") as file:
        return [
            {
                column: int(text) if text.lstrip("-").isdigit() else text or None
                for column, text in row.items()
            }
            for row in csv.DictReader(file)
        ]


def test_scores(solver):
    promised = rows("promised_scores.csv")
    assert len(promised) == 300
    for row in promised:
        deal = Position.deal(row["number"])
        *_, (effort, _) = effort_bounds(deal.columns)
        assert (effort, score_deal(solver, deal, AMPLE).value) == (row["effort"], row["score"]), row
    assert rate(promised[0]["number"]).score == promised[0]["score"]


def test_percentiles():
    assert sum(score * effort for score, effort in enumerate(HIGHEST_EFFORTS, 1)) == 15_443_245


def test_picks():
    promised = rows("promised_picks.csv")
    assert len(promised) == 120
    for terms in promised:
        number = terms.pop("number")
        assert pick_deal(**terms).number == number, terms
