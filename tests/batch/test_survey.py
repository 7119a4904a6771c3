import json
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import distributed
import locket
import pandas as pd
import pytest
from click.testing import CliRunner
from pyarrow import parquet

from freecell_service import decide_deals
from freecell_service.batch import BatchError
from freecell_service.batch.deal_sets import Deals
from freecell_service.batch.survey import Terms, cluster
from freecell_service.batch.survey.shards import make_shard, read_shard
from freecell_service.cli import main
from freecell_service.game import LAST_DEAL, STANDARD_SETUP
from tests.batch.dask_cluster import dask_cluster
from tests.servers import FREECELL, wait_until


@pytest.fixture(scope="module")
def dask():
    decide_deals([1])  # compiles the solver once, not in each worker
    with dask_cluster(workers=2) as running:
        yield running


@pytest.fixture
def survey(dask, tmp_path, monkeypatch):
    """Surveys into the folder "out", and returns what was said."""
    monkeypatch.chdir(tmp_path)

    def survey(line, status=0):
        words = ["survey", *shlex.split(line), "-o", "out", "--scheduler", dask[0].scheduler.address]
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return survey


def rows():
    return pd.read_parquet("out").sort_values("number").to_dict("list")


def table(numbers, **options):
    return pd.DataFrame(decide_deals(numbers, **options)).to_dict("list")


def shards():
    return sorted(Path("out").glob("*.parquet"))


def test_a_survey_is_widened_narrowed_and_repeated(survey):
    assert "Win rate: 99.9% (95% interval: 99.44% to 99.98%); one deal in 1,000 is" in survey("11001-12000")
    assert "the folder already had 1,000" in survey("10001-14000")
    written = shards()
    for deals, counts in {"10001-14000": (3999, 1), "11982-11990": (8, 1), "11983-13000": (1018, 0)}.items():
        said = json.loads(survey(f"{deals} --json"))
        assert said.items() >= {"solvable": counts[0], "unsolvable": counts[1], "unknown": 0}.items()
    assert shards() == written
    assert rows() == table([11982])


@pytest.mark.parametrize(("keep", "left_out"), [("all", ""), ("solvable", "unsolvable")])
def test_the_rows_that_are_kept_and_what_a_shard_records(survey, keep, left_out):
    options = f"--cells 1 --max-states 300 --keep {keep}"
    assert "may go either way" in survey(f"1-200 {options}", status=3)
    expected = pd.DataFrame(decide_deals(range(1, 201), free_cells=1, max_states=300))
    assert rows() == expected[expected.verdict != left_out].to_dict("list")
    assert json.loads(parquet.read_metadata(shards()[0]).metadata[b"freecell.survey"]) == {
        "format": 1,
        "first": 1,
        "last": 200,
        "rules": {"variant": "freecell", "columns": 8, "cells": 1},
        "budget": {"max_states": 300, "time_limit": None},
        "keep": keep,
        "counts": expected.verdict.value_counts().to_dict(),
    }
    part = json.loads(survey(f"1-100 {options} --json", status=3))
    assert part.items() >= expected[:100].verdict.value_counts().to_dict().items()


def test_what_a_task_has_no_time_for_goes_to_another(survey, monkeypatch):
    monkeypatch.setattr(cluster, "SHARD_SECONDS", 0)
    survey("1-600 --keep all")
    assert len(shards()) > 1
    assert rows() == table(range(1, 601))


def test_a_folder_that_does_not_fit_is_refused(survey):
    survey("1-10")
    [shard] = shards()
    assert "surveyed with --cells 4, not 3" in survey("1-20 --cells 3", status=2)
    assert "surveyed with --keep unsolvable, not all" in survey("1-20 --keep all", status=2)
    with locket.lock_file(Path("out/.lock")):
        assert "another survey" in survey("1-20", status=2)
    copy = Path(shutil.copy(shard, "out/copy.parquet"))
    assert "hold deal 1" in survey("1-20", status=2)
    copy.write_bytes(shard.read_bytes()[:-9])
    assert "copy.parquet is damaged" in survey("1-20", status=2)
    shard.unlink()
    copy.rename("out/notes.txt")
    assert "holds other files" in survey("1-20", status=2)
    assert "8,589,934,591" in survey("0-20", status=2)


def test_a_folder_records_its_house_rules_in_the_second_format(survey):
    assert "1 unsolvable" in survey("217701-217710 --app pysolfc")
    assert json.loads(parquet.read_metadata(shards()[0]).metadata[b"freecell.survey"])["format"] == 2
    assert "--numbering pysolfc --take-back" in survey("217701-217720", status=2)


def test_no_flipped_bit_goes_unnoticed(survey):
    survey("1-300 --keep all")
    [shard], whole = shards(), rows()
    good, terms, noticed = shard.read_bytes(), Terms(STANDARD_SETUP, "all", 1000, None), 0
    for at in range(0, len(good), 3):
        shard.write_bytes(good[:at] + bytes([good[at] ^ 4]) + good[at + 1 :])
        try:
            read = read_shard(shard, terms, range(1, 301))
        except BatchError as error:
            noticed += shard.name in str(error)
        else:
            assert (read, rows()) == ((range(1, 301), {"solvable": 300}), whole), at
    assert noticed > 100


def test_a_worker_of_another_release_is_named(survey, dask):
    def pose_as(release):
        versions = sys.modules["distributed.versions"]
        real = versions._version_cached
        versions._version_cached = lambda name: release if name == "freecell-service" else real(name)

    dask[0].run(pose_as, "0.9")
    try:
        assert "has freecell-service 0.9" in survey("1-10", status=2)
    finally:
        dask[0].run(pose_as, version("freecell-service"))


def test_a_task_that_dask_gives_up_is_tried_again_in_halves(survey, monkeypatch):
    def unlucky(deals, *rest):
        if len(deals) > 30:
            raise distributed.KilledWorker("task", SimpleNamespace(address="gone"), 3)
        return make_shard(deals, *rest)

    monkeypatch.setattr(cluster, "make_shard", unlucky)
    survey("1-100 --keep all")
    assert rows() == table(range(1, 101))


def test_without_the_extra_it_says_what_to_install(survey, monkeypatch):
    monkeypatch.setitem(sys.modules, "freecell_service.batch.survey", None)
    assert "[survey]" in survey("1-10", status=2)


def test_a_killed_survey_goes_on(survey, dask):
    line = f"survey 1-20000 -o out --keep all --scheduler {dask[0].scheduler.address}"
    with subprocess.Popen([FREECELL, *line.split()]) as process:
        wait_until(shards, 120)
        process.kill()
    Path("out/.draft").write_text("half a shard")
    assert "already had" in survey("1-20000 --keep all")
    assert rows()["number"] == list(range(1, 20_001))


def test_the_tasks_in_flight_do_not_grow_with_the_range(dask, monkeypatch):
    monkeypatch.setattr(cluster, "SHARD_SECONDS", 0)
    client, _ = dask
    terms = Terms(STANDARD_SETUP, "all", 1000, None)
    made = cluster.decide(client, Deals([range(1, LAST_DEAL + 1)]), terms, pytest.fail)
    assert 0 < max(len(client.futures) for _ in zip(range(12), made, strict=False)) <= 5
    made.close()


def test_no_deal_is_lost_or_doubled_when_a_worker_is_killed(survey, dask):
    """It comes last, since it leaves the cluster with one worker."""
    client, workers = dask
    line = f"survey 1-30000 -o out --keep all --scheduler {client.scheduler.address}"
    with subprocess.Popen([FREECELL, *line.split()]) as process:
        wait_until(lambda: shards() and all(client.processing().values()), 120)
        workers[0].kill()
    assert process.returncode == 0
    assert rows()["number"] == list(range(1, 30_001))
    assert len(client.nthreads()) == 1
