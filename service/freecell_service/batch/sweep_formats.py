"""Reads the records of a sweep's file as a crash, an editor or a spreadsheet may have left it."""

import codecs
import csv
import itertools
import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Protocol, TextIO, TypeAlias

from freecell_service.batch.sweep_rows import STANDARD_GAME, Row, RowForm, csv_line
from freecell_service.batch.tally import VERDICTS

Fields: TypeAlias = Mapping[str, object]

BOM = "\ufeff"
DELIMITERS = ",;\t|"
_LONGEST_LINE = 2**20
_MOST_LINES_BEFORE_HEADER = 20
_MOST_LINES_IN_ROW = 200
_VERDICT = f"(?:{'|'.join(VERDICTS)})"
_LIKE_A_ROW = re.compile(rf"(?im)(^|[{DELIMITERS}]) ?{_VERDICT}[{DELIMITERS}]|[{DELIMITERS}]{_VERDICT}\r?$")
_UNCLOSED_QUOTE = 'a quote (") is not closed'
_START_OF_JSON_ROW = '{"number": '


class DamagedRowError(ValueError):
    def __str__(self) -> str:
        return f"{self.args[0]}; mend the line, or delete it to have its deal searched again"


def encoding_of(head: bytes) -> str:
    """Any ASCII-based code page passes as UTF-8, since what is not ours is neither read nor changed."""
    # Rows are added in the file's own byte order, which is named only for a text that has no mark.
    unmarked = head.replace(codecs.BOM_UTF16_LE, b"#\0").replace(codecs.BOM_UTF16_BE, b"\0#")
    return json.detect_encoding(unmarked).removesuffix("-sig")


def split_row(line: str, delimiter: str, more: Iterable[str] = ()) -> list[str]:
    """A quoted cell that the line leaves open goes on in `more`."""
    return next(csv.reader(itertools.chain([line], more), delimiter=delimiter, skipinitialspace=True))


def column_names(header: str, delimiter: str) -> list[str]:
    return [re.sub(r"[\s-]+", "_", name.strip().lower()) for name in split_row(header, delimiter)]


class Lines:
    """A file's lines, and where the reading has got to."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.number = 0
        self.first_of_record = 0
        self.last = ""
        self.is_torn = False
        """Whether the last line is the stump of one that a crash cut short."""
        file.seek(0)
        first = file.readline(_LONGEST_LINE)
        self.newline = first[len(first.rstrip("\r\n")) :] or "\n"
        file.seek(0)

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        if not (line := self._file.readline(_LONGEST_LINE)):
            raise StopIteration
        self.last = line.removeprefix(BOM)
        self.number += 1
        if len(line) == _LONGEST_LINE:
            raise ValueError(f"a line must have fewer than {_LONGEST_LINE:,} characters")
        return self.last

    def starts(self) -> Iterator[str]:
        """The first line of each record."""
        for line in filter(str.strip, self):
            self.first_of_record = self.number
            yield line

    def is_unfinished(self) -> bool:
        return bool(self.last) and not self.last.endswith(("\r", "\n"))


class Format(Protocol):
    def records(self) -> Iterator[Fields]: ...

    def could_start_row(self, text: str) -> bool: ...

    def missing_header(self) -> str: ...

    def text(self, row: Row, old: str = "") -> str:
        """A row in the file's style. It keeps whatever the user added to the `old` one that it replaces."""


class JsonLinesFormat:
    def __init__(self, lines: Lines, wanted: RowForm) -> None:
        self._lines = lines
        self._wanted = wanted

    def records(self) -> Iterator[Fields]:
        for line in self._lines.starts():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise DamagedRowError("this is not a JSON object on one line")
            _check_solutions(record, self._wanted)
            yield record

    def could_start_row(self, text: str) -> bool:
        return _START_OF_JSON_ROW.startswith(text[: len(_START_OF_JSON_ROW)])

    def missing_header(self) -> str:
        return ""

    def text(self, row: Row, old: str = "") -> str:
        return (
            json.dumps(json.loads(old) | row if old else row, ensure_ascii=old.isascii())
            + self._lines.newline
        )


class CsvFormat:
    def __init__(self, lines: Lines, wanted: RowForm) -> None:
        self._lines = lines
        self._wanted = wanted
        self._columns = wanted.names
        self._delimiter = ","
        self._has_header = self._read_header()

    def records(self) -> Iterator[Fields]:
        for line in self._lines.starts():
            row = self._cells(line)
            if "".join(row).strip():
                yield dict(zip(self._columns, row, strict=False))

    def could_start_row(self, text: str) -> bool:
        return bool(re.match(rf"-?[0-9]*($|{re.escape(self._delimiter)})", text))

    def missing_header(self) -> str:
        return "" if self._has_header else csv_line(self._columns) + self._lines.newline

    def text(self, row: Row, old: str = "") -> str:
        pairs = itertools.zip_longest(self._columns, split_row(old, self._delimiter), fillvalue="")
        cells = [row.get(column, cell) for column, cell in pairs]
        return csv_line(cells, self._delimiter) + self._lines.newline

    def _cells(self, line: str) -> list[str]:
        """A cell may have several lines, but one that swallows a row or the file's end is a slip."""
        cells = split_row(line, self._delimiter, self._quoted_lines())
        has_lines = self._lines.number > self._lines.first_of_record
        if has_lines and any(_LIKE_A_ROW.search(cell) for cell in cells):
            raise ValueError(_UNCLOSED_QUOTE)
        return cells

    def _quoted_lines(self) -> Iterator[str]:
        yield from itertools.islice(self._lines, _MOST_LINES_IN_ROW)
        raise ValueError(_UNCLOSED_QUOTE)

    def _read_header(self) -> bool:
        header = ",".join(self._wanted.names)
        line = ""
        for line in itertools.islice(self._lines.starts(), _MOST_LINES_BEFORE_HEADER):
            if self._lines.number == 1 and header.startswith(line):
                self._lines.is_torn = True
                return False
            for delimiter in DELIMITERS:
                columns = column_names(line, delimiter)
                if {"number", "verdict"} <= set(columns):
                    _check_columns(columns, self._wanted)
                    self._columns, self._delimiter = columns, delimiter
                    return True
        if line:
            raise ValueError(f"it is not a sweep's CSV file, which has the header {header}")
        return False


def _check_columns(columns: list[str], wanted: RowForm) -> None:
    _check_solutions(columns, wanted)
    if wanted.game != STANDARD_GAME and not STANDARD_GAME.keys() & columns:
        raise ValueError("it was swept with --variant freecell and --columns 8; use those, or another file")
    if "house_rules" in wanted.names and "house_rules" not in columns:
        raise ValueError("it was swept with no house rules; leave them out, or use another file")
    for column in wanted.names:
        if column not in columns:
            raise ValueError(f"the column {column!r} is missing")
        if columns.count(column) > 1:
            raise ValueError(f"the column {column!r} is there twice")


def _check_solutions(columns: Container[str], wanted: RowForm) -> None:
    if ("solution" in columns) != ("solution" in wanted.names):
        how = "with" if "solution" in columns else "without"
        raise ValueError(f"it was swept {how} --solutions; do the same, or use another file")
    if "solution" in columns and ("at_least" in columns) != ("at_least" in wanted.names):
        kinds = "shortest" if "at_least" in columns else "any or short"
        raise ValueError(f"it was swept with --solutions {kinds}; do the same, or use another file")
