import csv
import fcntl
import io
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from freecell_service.batch.tally import Tally
from tests.cli.conftest import remote_only
from tests.cli.terminal import on_terminal
from tests.servers import FREECELL, wait_until

HEADER = "number,verdict,stop_reason,states_searched,cells\n"
OLD = HEADER + "11981,solvable,,500,4\n11982,unsolvable,,60000,4\n"
SUMMARY = "Deals 11981-11984: 3 solvable, 1 unsolvable, 0 unknown.\nUnsolvable: 11982\n"
RESUME = "sweep 11981-11984 -o rows.csv"


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def numbers(text):
    return [int(row["number"]) for row in rows(text)]


def test_piped_rows_are_csv_or_json_lines(run):
    result = run("sweep 11981-11984 --concurrency 2")
    assert [row["verdict"] for row in rows(result.stdout)] == [
        "solvable",
        "unsolvable",
        "solvable",
        "solvable",
    ]
    assert result.stderr.startswith(SUMMARY)
    as_json = map(json.loads, run("sweep 11981-11984 --json").stdout.splitlines())
    assert [{key: str(value) for key, value in row.items()} for row in as_json] == rows(result.stdout)


def test_solutions(run):
    for row in rows(run("sweep 1-3 --solutions any --windows").stdout):
        run(f"check {row['number']} {row['solution']} --windows --require-win")


def test_shortest_solutions_have_their_bounds(run):
    run("sweep 2-3 --solutions shortest --supermove single-card -o rows.csv")
    found = rows(Path("rows.csv").read_text())
    assert [(row["moves"], row["at_least"]) for row in found] == [("75", "75"), ("73", "73")]
    run("sweep 2 --solutions any -o any.jsonl")
    assert "--solutions any or short" in run("sweep 3 --solutions shortest -o any.jsonl", status=2).stderr
    assert "--solutions shortest" in run("sweep 4 --solutions any -o rows.csv", status=2).stderr


def test_a_note_at_the_end_is_not_taken_for_a_torn_row(run, fails):
    run("sweep 1-3 -o rows.csv")
    Path("rows.csv").write_text(text := Path("rows.csv").read_text() + "3 deals checked")
    assert "line 5" in fails("sweep 1-4 -o rows.csv")
    assert Path("rows.csv").read_text() == text


def test_undecided_deals_show_in_the_status_and_the_summary(run):
    summary = json.loads(run("sweep 1-30 --max-states 1 -o rows.csv --json", status=3).stdout)
    assert summary == {
        "first": 1,
        "last": 30,
        "solvable": 0,
        "unsolvable": 0,
        "unknown": 30,
        "win_rate_interval": [0, 1],
    }
    assert {row["stop_reason"] for row in rows(Path("rows.csv").read_text())} == {"state-limit"}
    assert " 19 20 and 10 more\n" in run("sweep 1-30 -o rows.csv", status=3).stdout


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_sweep_goes_on(run, server_address, stop):
    path = Path("rows.csv")
    command = [FREECELL, "sweep", "1-1000000000", "-o", path, "--server", server_address]
    # A test run in the background would hand down an ignored SIGINT.
    handed_down = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, handed_down)
        try:
            wait_until(lambda: path.exists() and path.stat().st_size > 1000)
        finally:
            process.send_signal(stop)
        said = process.stderr.read()
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert re.fullmatch(r"Stopped at .+ Run the same command to go on\.\s+", said)
    last = len(path.read_text().splitlines()) + 50
    run(f"sweep 1-{last} -o rows.csv")
    assert numbers(path.read_text()) == list(range(1, last + 1))


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_a_crash_in_mid_line_is_mended(run, name):
    path = Path(name)
    run(f"sweep 9-10 -o {name}")
    whole = path.read_bytes()
    sizes = [*range(0, len(whole), 9), *range(len(whole) - 4, len(whole) + 1), whole.index(b"\n")]
    for stump in [*(whole[:size] for size in sizes), whole[:-5] + bytes(40)]:
        path.write_bytes(stump)
        run(f"sweep 9-10 -o {name}")
        assert path.read_bytes() == whole, stump


SAVED = {
    "byte-order mark": ("\ufeff" + OLD, "utf-8", "11983,solvable,,"),
    "CRLF": (OLD.replace("\n", "\r\n"), "utf-8", ",4\r\n11984"),
    "CR": (OLD.replace("\n", "\r"), "utf-8", ",4\r11984"),
    "no final newline": (OLD.rstrip(), "utf-8", "\n11983,"),
    "blank rows": (f"\n{OLD},,,,\n\n", "utf-8", "11983,"),
    "semicolons": ("sep=;\n" + OLD.replace(",", ";"), "utf-8", "11983;solvable;"),
    "Unicode text": ("\ufeff" + OLD.replace(",", "\t"), "utf-16-le", "11983\tsolvable\t"),
    "big-endian": (OLD, "utf-16-be", "11983,solvable,"),
    "scientific numbers": (OLD.replace("11981", "1.198100E+04"), "utf-8", "11983,"),
    "title": ("Résultats,,,,\n" + OLD, "cp1252", "11983,"),
    "capitals and spaces": (OLD.upper().replace("_", " ").replace(",", ", "), "utf-8", "11983,"),
    "formatted numbers": (OLD.replace("11981", '"11,981"').replace("11982", "11982.00"), "utf-8", "11983,"),
    "sorted, rearranged and annotated": (
        'note,verdict,number,cells,stop_reason,states_searched\n"two\nlines",unsolvable,11982,4,,1\n'
        ",solvable,11981,4,,1\n",
        "utf-8",
        ",solvable,11983,4,,",
    ),
}


@pytest.mark.parametrize(("text", "encoding", "expected"), SAVED.values(), ids=SAVED)
def test_a_file_that_was_saved_again_is_added_to_in_its_own_style(run, text, encoding, expected):
    path, saved = Path("rows.csv"), text.encode(encoding)
    path.write_bytes(saved)
    assert re.fullmatch(rf"{SUMMARY}Searched 2 deals .* already had 2\.\nWin rate: .*\n", run(RESUME).stdout)
    assert path.read_bytes().startswith(saved)
    assert expected in path.read_bytes()[len(saved) :].decode(encoding)
    assert run(RESUME).stdout.startswith(f"{SUMMARY}Searched 0 deals")


@remote_only
def test_gaps_go_in_one_call(run, server):
    def calls():
        return server.metric("freecell_calls_total", method="SolveDeals", code="OK")

    Path("rows.csv").write_text(HEADER + "".join(f"{number},solvable,,1,4\n" for number in range(1, 200, 2)))
    before = calls()
    run("sweep 1-200 -o rows.csv")
    assert sorted(numbers(Path("rows.csv").read_text())) == list(range(1, 201))
    assert wait_until(lambda: calls() - before) == 1


def test_reading_a_large_file_shows_progress(tmp_path, server_address):
    (tmp_path / "rows.csv").write_text(
        HEADER + "".join(f"{number},solvable,,1,4\n" for number in range(1, 9000))
    )
    status, screen = on_terminal("freecell sweep 1-2 -o rows.csv", tmp_path, FREECELL_SERVER=server_address)
    assert status == 0
    assert "Reading rows.csv" in screen


def save_as_editors_do(path):
    path.with_name("saved").write_bytes(path.read_bytes())
    path.with_name("saved").replace(path)


@pytest.mark.parametrize("at", [3, 5])
@pytest.mark.parametrize("meddle", [save_as_editors_do, Path.unlink, lambda path: path.write_text(HEADER)])
def test_a_file_that_is_touched_during_a_sweep_is_an_error(run, monkeypatch, meddle, at):
    path, add = Path("rows.csv"), Tally.add
    with monkeypatch.context() as patch:
        patch.setattr(Tally, "add", lambda *args: (add(*args), args[1] == at and meddle(path)))
        said = run("sweep 1-5 -o rows.csv", status=2).stderr
    assert re.search("another program (changed|removed) rows.csv", said)
    run("sweep 1-5 -o rows.csv")
    assert numbers(path.read_text()) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_unknown_rows_are_retried_on_request(run, name):
    path = Path(name)
    run(f"sweep 1-9 -o fresh-{name}")
    run(f"sweep 1-7 -o {name} --max-states 1", status=3)
    path.chmod(0o640)
    assert "3 solvable" in run(f"sweep 2-4 -o {name} --retry-unknown").stdout
    assert path.read_text().count("unknown") == 4
    assert "already had 3" in run(f"sweep 1-9 -o {name} --retry-unknown").stdout
    assert path.read_text() == Path(f"fresh-{name}").read_text()
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_file_that_is_sorted_during_a_retry_loses_no_row(run, monkeypatch):
    def reverse(*_):
        header, *lines = path.read_text().splitlines(keepends=True)
        path.write_text(header + "".join(reversed(lines)))
        monkeypatch.setattr(Tally, "add", lambda *_: None)

    path = Path("rows.csv")
    run("sweep 1-4 -o rows.csv --max-states 1", status=3)
    monkeypatch.setattr(Tally, "add", reverse)
    assert "another program changed" in run("sweep 1-4 -o rows.csv --retry-unknown", status=2).stderr
    assert numbers(path.read_text()) == [4, 3, 2, 1]


def test_a_retried_row_keeps_its_place_style_and_notes(run):
    text = (
        "\ufeffnote;number;verdict;stop_reason;states_searched;cells\r\n"
        '"two\r\nlines";2;unknown;state-limit;1;4\r\n\r\n;9; Solvable;;1;4\r\n'
        "été;1;unknown;state-limit;1;4\r\n"
    )
    Path("rows.csv").write_bytes(text.encode("utf-16-be"))
    run("sweep 1-2 -o rows.csv --retry-unknown")
    saved = Path("rows.csv").read_bytes().decode("utf-16-be")
    assert re.sub("solvable;;[0-9]+", "unknown;state-limit;1", saved) == text
    assert "unknown" not in saved


@pytest.mark.parametrize(
    "moment", ["os.fsync", "pathlib.Path.unlink"]
)  # before and after the file is replaced
def test_a_crash_in_a_retry_loses_and_doubles_no_row(run, server_address, moment):
    run("sweep 1-20 -o rows.csv --max-states 1", status=3)
    crash = (
        f"import os, pathlib, freecell_service.cli as c; {moment} = lambda *_, **__: os._exit(9); c.main()"
    )
    retry = f"sweep 1-20 -o rows.csv --retry-unknown --server {server_address}"
    assert subprocess.run([sys.executable, "-c", crash, *retry.split()]).returncode == 9
    assert numbers(Path("rows.csv").read_text()) == list(range(1, 21))
    assert "20 solvable" in run(retry).stdout
    assert numbers(Path("rows.csv").read_text()) == list(range(1, 21))
    assert [path.name for path in Path().iterdir()] == ["rows.csv"]


def test_gaps_are_filled_and_other_deals_left_alone(run):
    Path("rows.csv").write_text(HEADER + "".join(f"{number},solvable,,1,4\n" for number in (1, 5, 4, 7, 20)))
    assert run("sweep 3-8 -o rows.csv").stdout.startswith("Deals 3-8: 6 solvable")
    assert numbers(Path("rows.csv").read_text()) == [1, 5, 4, 7, 20, 3, 6, 8]


@pytest.mark.parametrize(
    ("name", "text", "options", "cause"),
    [
        ("rows.csv", OLD, "--cells 2", "line 2: it was swept with --cells 4, not 2"),
        ("rows.csv", OLD, "--solutions any", "without --solutions"),
        ("rows.csv", OLD + "11982,unsolvable,,1,4\n", "", "deal 11982 has two rows"),
        ("rows.csv", OLD.replace("11981", "1.20E+04"), "", "line 2: the number '1.20e+04'"),
        ("rows.csv", OLD.replace(",solvable", ",won"), "", "line 2: 'won' is not a verdict"),
        ("rows.csv", OLD + "11983,solv\n", "", "line 4"),
        ("rows.csv", OLD.replace("11981", "5.000"), "", "line 2: the number 5.000 is ambiguous"),
        ("rows.csv", OLD + "Total,2", "", "line 4"),
        ("rows.csv", OLD.replace("500,4", '500,4,"hard'), "", 'line 2: a quote (") is not closed'),
        ("rows.csv", OLD.replace(",4\n", ',4,"\n'), "", "line 2: a quote"),
        ("rows.csv", OLD.replace("60000,4", '60000,4,"lost'), "", "line 3: a quote"),
        ("rows.csv", "note," + OLD.replace("\n1", '\n",1'), "", "line 2: a quote"),
        ("rows.csv", OLD.replace(",cells", ""), "", "'cells' is missing"),
        ("rows.csv", "my notes", "", "not a sweep's CSV file"),
        ("rows.xlsx", "PK\x03\x04\0\0", "", "not a sweep's CSV file"),
        ("rows.jsonl", OLD, "", "line 1: this is not a JSON object"),
        ("package.json", '{"name": "mine"}', "", "line 1: the row has no number"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_untouched(fails, name, text, options, cause):
    Path(name).write_text(text)
    assert cause in fails(f"sweep 11981-11984 -o {name} {options}")
    assert Path(name).read_text() == text


@pytest.mark.parametrize("name", ["rows.parquet", "rows.csv.gz"])
def test_a_name_that_promises_another_format_gets_a_warning(run, name):
    assert re.search("plain CSV.*freecell survey", run(f"sweep 1-2 -o {name}").stderr)
    assert numbers(Path(name).read_text()) == [1, 2]


def test_two_sweeps_cannot_share_a_file(fails):
    with Path("rows.csv").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        assert "another sweep" in fails(RESUME)


def test_a_bad_range_makes_no_file(fails):
    assert "8,589,934,591" in fails("sweep 0-9 -o rows.csv")
    assert not Path("rows.csv").exists()


def test_the_special_deals_are_in_no_range(fails):
    assert "must be 1 to" in fails("sweep -1 -o verdicts.csv")
    assert not Path("verdicts.csv").exists()
