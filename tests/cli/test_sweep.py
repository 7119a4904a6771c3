import csv
import fcntl
import io
import json
import re
import signal
import subprocess
from pathlib import Path

import pytest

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


def test_undecided_deals_show_in_the_status_and_the_summary(run):
    summary = json.loads(run("sweep 1-30 --max-states 1 -o rows.csv --json", status=3).stdout)
    assert summary == {"first": 1, "last": 30, "solvable": 0, "unsolvable": 0, "unknown": 30}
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
    assert re.fullmatch(rf"{SUMMARY}Searched 2 deals .* already had 2\.\n", run(RESUME).stdout)
    assert path.read_bytes().startswith(saved)
    assert expected in path.read_bytes()[len(saved) :].decode(encoding)
    assert run(RESUME).stdout.startswith(f"{SUMMARY}Searched 0 deals")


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
