"""A sweep's file, opened so that the sweep can go on with no row lost or doubled.

Rows are added at the end, in the encoding and dialect that the file has; a last row that a crash cut short is
removed first. Retried rows are put in place of the old ones in a copy, which then replaces the file. A file
that cannot be understood is refused untouched.
"""

import csv
import itertools
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from freecell_service.batch import BatchError
from freecell_service.batch.deal_sets import Deals
from freecell_service.batch.guarded_file import GuardedFile
from freecell_service.batch.house_rules import NONE, mismatch
from freecell_service.batch.store import OnProgress
from freecell_service.batch.sweep_formats import (
    BOM,
    CsvFormat,
    DamagedRowError,
    Fields,
    Format,
    JsonLinesFormat,
    Lines,
)
from freecell_service.batch.sweep_rows import STANDARD_GAME, Finding, Row, RowForm
from freecell_service.batch.tally import VERDICTS, Tally
from freecell_service.game import Variant
from freecell_service.game.text.deal_numbers import whole_number

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
# 5.000 is five thousand, unless every number is shown with three decimals. The first row tells which.
_PERHAPS_DECIMALS = re.compile(r"[0-9]{1,3}[.,]000")
_HOUSE_RULE = re.compile(r"numbering=|take-back|unlimited-runs|auto-play[=-]")
_VARIANTS = {variant.word for variant in Variant}
_LONGEST_QUOTE = 20
_ROWS_A_REPORT = 4096
_SEARCHING_TO_COPYING = 20  # retried rows are saved as often as takes a twentieth of the time


class _Place(NamedTuple):
    """Where a row is, by line numbers, and its last line, by which to know it again."""

    first: int
    last: int
    ending: str


@contextmanager
def resume(
    path: Path, columns: RowForm, deals: Deals, on_progress: OnProgress, *, retry_unknown: bool
) -> Iterator["SweepFile"]:
    """Rows that are to be retried count as missing."""
    file = GuardedFile(path)
    try:
        kind = JsonLinesFormat if path.suffix.lower() in _JSON_SUFFIXES else CsvFormat
        try:
            rows = SweepFile(file, kind, columns, deals)
            rows.read(on_progress, retry_unknown=retry_unknown)
        except (ValueError, csv.Error) as error:
            raise BatchError(f"cannot add to {file.name}: {error}") from error
        try:
            yield rows
        finally:
            rows.save_retried()
        file.check()
    finally:
        file.stream.close()


class SweepFile:
    def __init__(
        self, file: GuardedFile, kind: Callable[[Lines, RowForm], Format], columns: RowForm, deals: Deals
    ) -> None:
        self.tally, self.missing = Tally(deals), deals
        self._file = file
        self._columns = columns
        self._lines = Lines(file.stream)
        self._format = kind(self._lines, columns)
        self._to_retry: dict[int, _Place] = {}
        self._retried: dict[_Place, Row] = {}
        self._next_save = 0.0

    def read(self, on_progress: OnProgress, *, retry_unknown: bool) -> None:
        lines, file, tally = self._lines, self._file, self.tally

        def numbers() -> Iterator[int]:
            for index, (number, verdict) in enumerate(self._verdicts(), 1):
                if retry_unknown and verdict == "unknown" and number in tally.deals:
                    self._to_retry[number] = _Place(lines.first_of_record, lines.number, lines.last)
                else:
                    tally.add(number, verdict)
                if index % _ROWS_A_REPORT == 0:
                    on_progress(file.stream.buffer.tell(), file.size)
                yield number

        self.missing -= _each_once(numbers()) - _each_once(self._to_retry)
        if lines.is_torn:
            file.drop_end(lines.last)
        elif lines.is_unfinished():
            file.append(lines.newline)
        file.append(self._format.missing_header())

    def add(self, finding: Finding) -> int:
        row = self._columns.row(finding)
        if place := self._to_retry.pop(finding.number, None):
            self._retried[place] = row
        else:
            self._file.append(self._format.text(row))
        if self._retried and time.monotonic() >= self._next_save:
            self.save_retried()
        self.tally.add(finding.number, finding.verdict)
        return 1

    def save_retried(self) -> None:
        if self._retried:
            began, rows, self._retried = time.monotonic(), self._retried, {}
            self._file.replace(self._revised_lines(rows))
            self._next_save = began + _SEARCHING_TO_COPYING * (time.monotonic() - began)

    def _revised_lines(self, rows: dict[_Place, Row]) -> Iterator[str]:
        """A row keeps its number of lines, so that those still to be retried stay where they were found."""
        stream, copied = self._file.stream, 0
        stream.seek(0)
        for place in sorted(rows):
            yield from itertools.islice(stream, place.first - 1 - copied)
            old = list(itertools.islice(stream, place.last - place.first + 1))
            if not old or old[-1].removeprefix(BOM).rstrip() != place.ending.rstrip():
                raise self._file.meddled_with("changed")  # as by sorting, which keeps a file's size
            yield BOM if old[0].startswith(BOM) else ""
            yield self._format.text(rows[place], "".join(old).removeprefix(BOM))
            copied = place.last
        yield from stream

    def _verdicts(self) -> Iterator[tuple[int, str]]:
        lines = self._lines
        try:
            for index, record in enumerate(self._format.records()):
                if index == 0 and _PERHAPS_DECIMALS.fullmatch(word := _word(record, "number")):
                    raise ValueError(f"the number {word} is ambiguous; save the numbers without separators")
                if index and (record.get("cells"), self._columns.settings["cells"]) == ("1", 10):
                    raise DamagedRowError("the row is cut short")  # Ten cells have become one.
                yield _interpret(record, self._columns)
        except (ValueError, csv.Error) as error:
            written = lines.last.rstrip("\0")  # a power cut can leave zeros where the data was to go
            lines.is_torn = (
                isinstance(error, DamagedRowError)
                and lines.is_unfinished()
                and lines.first_of_record == lines.number
                and self._format.could_start_row(written)
            )
            if not lines.is_torn:
                raise ValueError(f"line {lines.first_of_record}: {error}") from error


def _interpret(record: Fields, columns: RowForm) -> tuple[int, str]:
    number = _whole_number(record, "number")
    verdict = _word(record, "verdict")
    if verdict not in VERDICTS:
        raise DamagedRowError(f"{verdict[:_LONGEST_QUOTE]!r} is not a verdict")
    wanted = columns.game | columns.settings
    if "house_rules" in wanted and "house_rules" not in record and "cells" in record:
        record = {**record, "house_rules": NONE}
    # Alone, a column called `variant` or `columns` may be the user's own.
    names_game = all(map(record.get, STANDARD_GAME)) or str(record.get("variant")) in _VARIANTS
    # All are read before any is compared, so that a word that a crash cut short is not taken for another.
    found = STANDARD_GAME | {
        column: _whole_number(record, column) if isinstance(value, int) else _word(record, column)
        for column, value in wanted.items()
        if column not in STANDARD_GAME or (names_game and record.get(column))
    }
    # A column of that name may be the user's own too, and then its words are not ours.
    if "house_rules" not in wanted and _HOUSE_RULE.match(stored := str(record.get("house_rules")).lower()):
        found["house_rules"], wanted = stored, wanted | {"house_rules": NONE}
    for column, value in wanted.items():
        if found[column] != value:
            raise ValueError(f"it was swept with {mismatch(column, found[column], value)}, or another file")
    return number, verdict


def _word(record: Fields, column: str) -> str:
    word = " ".join(str(record.get(column, "")).lower().split())
    if not word:
        raise DamagedRowError(f"the row has no {column}")
    return word


def _whole_number(record: Fields, column: str) -> int:
    word = _word(record, column)
    number = int(word) if word.isdecimal() and len(word) < _LONGEST_QUOTE else whole_number(word)
    if number is None:
        raise DamagedRowError(f"the {column} {word[:_LONGEST_QUOTE]!r} is not a whole number written in full")
    return number


def _each_once(numbers: Iterable[int]) -> Deals:
    """It takes no memory for a file that is in order."""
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
    return Deals(runs)
