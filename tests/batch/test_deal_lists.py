from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from freecell_service.batch import deal_lists
from freecell_service.batch.deal_sets import Deals
from freecell_service.cli.commands.sweep import _read_list
from freecell_service.game import Numbering

LISTS = [
    "617\n11982\n11983\n",
    "\ufeff11983\r\n\r\n 617 \r\n11982\r\n617",
    "617,11982,11983,",
    "ms617\nDeal ms11982-ms11983",
    "617, 11,982, 11,983",
    "617\n11,982 11,983",
    'deal,note\n617,"two\nlines"\n11982,\n11983,x',
    "[617, 11982,\n 11983]",
    "# lost, or hard\n#617  # 2 tries\nDeal 11982 - 11983",
    "Hard deals of 2024\n=====\n617;11982..11983",
    'Deal\n617\n11,982\n"11,983"',
    "617.0\n11.982\n1.1983E+04",
    ",number,tries\n0,617,5\n1,11982,6\n2,11983,7",
    "sep=;\nMy list;\nTries;Game #\n1;617\n;\n2;11 982\n3;11983",
    "\tseed\n1\t617\n2\t11982-11983",
    "| Deal | Note |\n|---|---|\n| 617 | hard |\n| 11982 | lost |\n| 11983 | |",
    '{"number": 617, "cells": 4}\n{"number": "11982"}\n{"number": 11983}',
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("text", LISTS)
def test_a_list_is_read_as_it_was_meant(tmp_path, text, encoding):
    (tmp_path / "deals").write_bytes(text.encode(encoding))
    assert list(_read_list(str(tmp_path / "deals"), Numbering.MICROSOFT)) == [617, 11982, 11983]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no deal numbers"),
        ("11 982", "ambiguous"),
        ("11 982, 146 692", "'11 982' is ambiguous"),
        ("617,3\n1941,2", "add a header"),
        ("number,cells\n11,982,4", "line 2: the row has more cells"),
        ("deal,game\n1,2", "rename one"),
        ("1\n7.54E+09", "line 2: '7.54E+09' is not a deal number written in full"),
        ("1\nl7", "line 2: 'l7'"),
        ("1\n0", "line 2: there is no deal 0"),
        ("8589934592", "1 to 8,589,934,591"),
        ("number,cells\n#N/A,4\n2,4", "line 2: '#N/A'"),
        ("9-3", "backwards"),
        ("1 " * 11, "up to 10 numbers"),
        ("PK\x03\x04\0\0", "text"),
    ],
)
def test_a_doubtful_list_is_refused(fails, monkeypatch, text, cause):
    monkeypatch.setattr(deal_lists, "MOST_ENTRIES", 10)
    Path("deals.txt").write_text(text)
    assert cause in fails("sweep deals.txt -o rows.csv")
    assert not Path("rows.csv").exists()


@pytest.mark.parametrize(
    ("text", "deals"),
    [("1,001-1,002", [1001, 1002]), ("999-1,000", [999, 1000]), ("1-2,100-101", [1, 2, 100, 101])],
)
def test_commas_in_ranges(tmp_path, text, deals):
    (tmp_path / "deals").write_text(text)
    assert list(_read_list(str(tmp_path / "deals"), Numbering.MICROSOFT)) == deals


@pytest.mark.parametrize("text", ["1.234", "1,234"])
def test_a_guess_is_not_made_in_silence(run, text):
    assert "taken for" in run("sweep -", text).stderr


def test_a_list_is_swept_and_resumed(run):
    run("sweep - -o rows.csv", "11982\n-1\n")
    said = run("sweep - -o rows.csv", "11982 617 -1 1-3").stdout
    assert said.startswith(
        "6 listed deals: 4 solvable, 2 unsolvable, 0 unknown.\nUnsolvable: -1 11982\nSearched 4"
    )
    assert run("sweep rows.csv").stdout.count("solvable") == 6


RUNS = st.lists(st.builds(range, st.integers(0, 40), st.integers(0, 40)), max_size=6)


@settings(derandomize=True)
@given(RUNS, RUNS)
def test_runs_subtract_and_batch_as_sets_do(some, others):
    left, expected = Deals(some) - Deals(others), sorted(set().union(*some).difference(*others))
    assert [number for batch in left.batches(4) for number in batch] == expected
    assert [number for number in range(41) if number in left] == expected
    assert len(left) == len(expected)
