"""Opens a sweep's file so that the sweep can go on, with no row lost or doubled.

The file is only ever added to, in the encoding and dialect that it has. The one exception is a last row that
a crash cut short, which is removed. A file that cannot be understood is refused untouched.
"""

import csv
import itertools
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from freecell_service.cli.framework import CommandError
from freecell_service.cli.sweep_formats import (
    CsvFormat,
    DamagedRowError,
    Format,
    JsonLinesFormat,
    Lines,
    Record,
    encoding_of,
)
from freecell_service.cli.sweep_rows import VERDICTS, Layout, Tally, Writer

if sys.platform != "win32":
    import fcntl

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
# As a spreadsheet may format it: 11982, 11,982, 11.982 or 11982.00.
_WHOLE_NUMBER = re.compile(r"([1-9][0-9]{0,2}(?:[,.'\u2019\s][0-9]{3}){1,3}|-?[0-9]{1,20})(?:[.,]0{1,2})?")
_SCIENTIFIC = re.compile(r"([1-9])[.,]([0-9]{1,20})e\+?([0-9]{1,2})")
# 5.000 is five thousand, unless every number is shown with three decimals. The first row tells which.
_PERHAPS_DECIMALS = re.compile(r"[0-9]{1,3}[.,]000")
_LONGEST_QUOTE = 20


@contextmanager
def resume(path: Path, layout: Layout, tally: Tally) -> Iterator[tuple[list[range], Writer]]:
    """Counts the file's rows into `tally`. Yields the deals that it lacks, and a writer for their rows."""
    name = click.format_filename(path)
    if path.exists() and not path.is_file():
        raise CommandError(f"{name} is not a regular file: leave out --output and redirect the output")
    with path.open("a+", encoding=encoding_of(path), errors="surrogateescape", newline="") as file:
        _lock(file, name)
        try:
            lines = Lines(file)
            form = (JsonLinesFormat if path.suffix.lower() in _JSON_SUFFIXES else CsvFormat)(lines, layout)
            gaps = _gaps(tally.deals, _runs(_count_rows(form, lines, layout, tally)))
        except (ValueError, csv.Error) as error:
            raise CommandError(f"cannot add to {name}: {error}") from error
        lines.prepare_to_append()
        yield gaps, form.writer()


def _lock(file: TextIO, name: str) -> None:
    if sys.platform != "win32":
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise CommandError(f"another sweep is writing {name}") from error


def _count_rows(form: Format, lines: Lines, layout: Layout, tally: Tally) -> Iterator[int]:
    """Yields each row's deal number."""
    try:
        for index, record in enumerate(form.records()):
            if index == 0 and _PERHAPS_DECIMALS.fullmatch(word := _word(record, "number")):
                raise ValueError(f"the number {word} is ambiguous; save the numbers without separators")
            number, verdict = _interpret(record, layout)
            tally.add(number, verdict)
            yield number
    except (ValueError, csv.Error) as error:
        written = lines.last.rstrip("\0")  # a power cut can leave zeros where the data was to go
        lines.is_torn = (
            isinstance(error, DamagedRowError) and lines.is_unfinished() and form.could_start_row(written)
        )
        if not lines.is_torn:
            raise ValueError(f"line {lines.number}: {error}") from error


def _interpret(record: Record, layout: Layout) -> tuple[int, str]:
    number = _whole_number(record, "number")
    verdict = _word(record, "verdict")
    if verdict not in VERDICTS.values():
        raise DamagedRowError(f"{verdict[:_LONGEST_QUOTE]!r} is not a verdict")
    for column, wanted in layout.settings.items():
        found = _whole_number(record, column) if isinstance(wanted, int) else _word(record, column)
        if found != wanted:
            option = "--" + column.replace("_", "-")
            raise ValueError(f"it was swept with {option} {found}, not {wanted}; use that, or another file")
    return number, verdict


def _word(record: Record, column: str) -> str:
    word = str(record.get(column, "")).strip().lower()
    if not word:
        raise DamagedRowError(f"the row has no {column}")
    return word


def _whole_number(record: Record, column: str) -> int:
    word = _word(record, column)
    if scientific := _SCIENTIFIC.fullmatch(word):
        digits, length = scientific[1] + scientific[2], int(scientific[3]) + 1
        if len(digits) >= length and not digits[length:].strip("0"):  # 1.2E+04 may have lost digits
            return int(digits[:length])
    match = _WHOLE_NUMBER.fullmatch(word)
    if match is None:
        raise DamagedRowError(f"the {column} {word[:_LONGEST_QUOTE]!r} is not a whole number written in full")
    return int(re.sub(r"[^-0-9]", "", match[1]))


def _runs(numbers: Iterable[int]) -> list[range]:
    """The numbers as sorted runs of consecutive ones, which takes no memory for a file that is in order."""
    runs: list[range] = []
    for number in numbers:
        if runs and runs[-1].stop == number:
            runs[-1] = range(runs[-1].start, number + 1)
        else:
            runs.append(range(number, number + 1))
    runs.sort(key=lambda run: run.start)
    for earlier, later in itertools.pairwise(runs):
        if later.start < earlier.stop:
            raise ValueError(f"deal {later.start} has two rows; delete one")
    return runs


def _gaps(deals: range, runs: list[range]) -> list[range]:
    starts = [deals.start, *(max(run.stop, deals.start) for run in runs)]
    stops = [*(min(run.start, deals.stop) for run in runs), deals.stop]
    return [range(start, stop) for start, stop in zip(starts, stops, strict=True) if start < stop]
