"""Reads the records of a sweep's file as a crash, an editor or a spreadsheet may have left it."""

import csv
import itertools
import json
import os
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Protocol, TextIO, TypeAlias

from freecell_service.cli.sweep_rows import Csv, JsonLines, Layout, Writer

Record: TypeAlias = Mapping[str, object]

_BOM = "\ufeff"
_DELIMITERS = ",;\t|"
_MOST_LINES_BEFORE_HEADER = 20
_START_OF_JSON_ROW = '{"number": '


class DamagedRowError(ValueError):
    def __str__(self) -> str:
        return f"{self.args[0]}; mend the line, or delete it to have its deal searched again"


def encoding_of(path: Path) -> str:
    """Any ASCII-based code page passes as UTF-8, since what is not ours is neither read nor rewritten."""
    head = b""
    if path.exists():
        with path.open("rb") as file:
            head = file.read(4)
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        first = head.decode(encoding, "replace")[:1]
        if first == _BOM or "\0" < first <= "~":
            return encoding
    return "utf-8"


class Lines:
    """A file's lines, and where the reading has got to."""

    def __init__(self, file: TextIO) -> None:
        self.file = file
        self.number = 0
        self.last = ""
        self.is_torn = False
        """Whether the last line is the stump of one that a crash cut short."""
        file.seek(0)
        first = file.readline()
        self.newline = first[len(first.rstrip("\r\n")) :] or "\n"
        file.seek(0)

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        self.last = next(self.file).removeprefix(_BOM)
        self.number += 1
        return self.last

    def is_unfinished(self) -> bool:
        return bool(self.last) and not self.last.endswith(("\r", "\n"))

    def prepare_to_append(self) -> None:
        size = self.file.seek(0, os.SEEK_END)
        if self.is_torn:
            self.file.truncate(size - len(self.last.encode(self.file.encoding, "surrogateescape")))
        elif self.is_unfinished():
            self.file.write(self.newline)


class Format(Protocol):
    def records(self) -> Iterator[Record]: ...

    def could_start_row(self, text: str) -> bool: ...

    def writer(self) -> Writer: ...


class JsonLinesFormat:
    def __init__(self, lines: Lines, layout: Layout) -> None:
        self._lines = lines
        self._layout = layout

    def records(self) -> Iterator[Record]:
        for line in filter(str.strip, self._lines):
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise DamagedRowError("this is not a JSON object on one line")
            _check_solutions(record, self._layout)
            yield record

    def could_start_row(self, text: str) -> bool:
        return _START_OF_JSON_ROW.startswith(text[: len(_START_OF_JSON_ROW)])

    def writer(self) -> Writer:
        return JsonLines(self._lines.file, self._lines.newline)


class CsvFormat:
    def __init__(self, lines: Lines, layout: Layout) -> None:
        self._lines = lines
        self._layout = layout
        self._columns: list[str] = []
        self._delimiter = ","
        self._read_header()

    def records(self) -> Iterator[Record]:
        for row in _split(self._lines, self._delimiter):
            if "".join(row).strip():
                yield dict(zip(self._columns, row, strict=False))

    def could_start_row(self, text: str) -> bool:
        return not text or text[0].isdecimal()

    def writer(self) -> Writer:
        if not self._columns:
            return Csv.with_header(self._lines.file, self._layout.columns)
        return Csv(self._lines.file, self._columns, self._delimiter, self._lines.newline)

    def _read_header(self) -> None:
        header = ",".join(self._layout.columns)
        line = ""
        for line in itertools.islice(filter(str.strip, self._lines), _MOST_LINES_BEFORE_HEADER):
            if self._lines.number == 1 and header.startswith(line):
                self._lines.is_torn = True
                return
            for delimiter in _DELIMITERS:
                names = next(_split([line], delimiter))
                columns = [re.sub(r"[\s-]+", "_", name.strip().lower()) for name in names]
                if {"number", "verdict"} <= set(columns):
                    _check_columns(columns, self._layout)
                    self._columns, self._delimiter = columns, delimiter
                    return
        if line:
            raise ValueError(f"it is not a sweep's CSV file, which has the header {header}")


def _split(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _check_columns(columns: list[str], layout: Layout) -> None:
    _check_solutions(columns, layout)
    for column in layout.columns:
        if column not in columns:
            raise ValueError(f"the column {column!r} is missing")
        if columns.count(column) > 1:
            raise ValueError(f"the column {column!r} is there twice")


def _check_solutions(columns: Container[str], layout: Layout) -> None:
    if ("solution" in columns) != ("solution" in layout.columns):
        how = "with" if "solution" in columns else "without"
        raise ValueError(f"it was swept {how} --solutions; do the same, or use another file")
