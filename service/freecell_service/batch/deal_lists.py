"""Reads a file of deal numbers: a plain list, a table with a header, or JSON Lines."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from freecell_service.batch.deal_sets import Deals, check_listable
from freecell_service.batch.sweep_formats import DELIMITERS, column_names, split_row
from freecell_service.game import Numbering
from freecell_service.game.text.deal_numbers import find_deal_number, parse_deal_number

LARGEST_FILE = 64 * 2**20
MOST_ENTRIES = 2_000_000

_MOST_TITLES = 20
_MOST_COMMAS = 3
_LONGEST_QUOTE = 30
_HEADING = re.compile(r"((deal|game|seed)s?(_?(numbers?|num|no\.?|id|#))?|numbers?)")
# Neither deal #617 nor a spreadsheet's #N/A or #VALUE! starts a comment.
_COMMENT = re.compile(r"#(?![0-9]|N/A|[A-Z/0]{3,9}[!?]).*|//.*|```.*")
_LABEL = re.compile(r"\b(deal|game) ?(?=#?[0-9]|ms[0-9])|\bms(?=[0-9])", re.IGNORECASE)
_WORD = re.compile(r'"([^"]{0,40})"|([^ \t;|\[\]"]+|")')
_COMMA = re.compile(",")
_COMMA_BETWEEN = re.compile(r",(?![0-9]{3}\b)")
_DASH = r"(?:[-\N{EN DASH}]|\.\.)"
_RANGE = re.compile(rf"(.*[0-9]) ?{_DASH} ?(#?[0-9].*)")
_SPACED_DASH = re.compile(rf"(?<=[0-9]) ({_DASH}) (?=[0-9])")
_SPACED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}( [0-9]{3}){1,3}")
_SPACED_SEPARATOR = re.compile(r", |[;\t]")
_MOST_LINES_IN_ROW = 200
_FEW_COLUMNS = (2, 3)


def parse_deal_list(text: str, numbering: Numbering, warn: Callable[[str], None]) -> Deals:
    """Raises `ValueError`, with the line and the cause."""
    try:
        return _DealList(text, numbering, warn).read()
    except csv.Error as error:
        raise ValueError(error) from error


class _DealList:
    def __init__(self, text: str, numbering: Numbering, warn: Callable[[str], None]) -> None:
        self._text, self._numbering, self._warn = text, numbering, warn
        self._lines = _lines(text)
        self._line_number = 0
        self._has_noted_a_guess = False

    def read(self) -> Deals:
        entries_of = self._skip_to_deals()
        runs: list[range] = []
        widths = []
        for number, line in filter(_has_content, self._lines):
            self._line_number = number
            try:
                entries = list(islice(entries_of(line), MOST_ENTRIES + 1))
                if len(runs) + len(entries) > MOST_ENTRIES:
                    raise ValueError(f"a list may have up to {MOST_ENTRIES:,} numbers and ranges")
                runs += map(self._run, entries)
            except (ValueError, csv.Error) as error:
                raise ValueError(f"line {self._line_number}: {error}") from error
            widths += [len(entries)] if entries else []
        if not runs:
            raise ValueError("it holds no deal numbers")
        if len(widths) > 1 and widths[0] in _FEW_COLUMNS and len(set(widths)) == 1:
            raise ValueError("it looks like a table: add a header that calls the deals' column 'number'")
        return Deals(runs)

    def _skip_to_deals(self) -> Callable[[str], Iterable[str]]:
        """Passes over titles and a header, and gives the way to read the lines after them."""
        top = list(islice(filter(_has_content, _lines(self._text)), _MOST_TITLES))
        for index, (number, line) in enumerate(top):
            if line.lstrip().startswith("{"):
                self._lines = islice(self._lines, number - 1, None)
                return _json_entries
            if table := self._table(line):
                self._lines = islice(self._lines, number, None)
                return table
            if not _LABEL.sub("", line).lstrip(' \t"')[:1].isalpha() and not re.fullmatch(r"\W+", line):
                for at, title in top[:index]:
                    if title.strip() != "[":
                        self._warn(f"line {at} is taken for a title: {title[:_LONGEST_QUOTE]!r}")
                self._lines = islice(self._lines, number - 1, None)
                break
        return self._plain_entries

    def _table(self, header: str) -> Callable[[str], Iterable[str]] | None:
        delimiter = max(DELIMITERS, key=header.count)
        names = column_names(header[:10_000], delimiter)
        columns = [index for index, name in enumerate(names) if _HEADING.fullmatch(name)]
        if not columns:
            return None
        if len(columns) > 1:
            raise ValueError(
                f"both {names[columns[0]]!r} and {names[columns[1]]!r} may be the deals; rename one"
            )
        if len(names) == 1:
            return lambda line: [line] if find_deal_number(line) else self._plain_entries(line)

        def entries(line: str) -> list[str]:
            cells = split_row(line, delimiter, self._rest_of_cell(delimiter, columns[0]))
            if any(cells[len(names) :]):
                raise ValueError("the row has more cells than the header")
            is_rule = not line.strip("|-: ")  # as in Markdown
            return [] if is_rule else cells[columns[0] : columns[0] + 1] or [""]

        return entries

    def _rest_of_cell(self, delimiter: str, column: int) -> Iterator[str]:
        """A quoted cell may have several lines, but one that swallows a row or the file's end is a slip."""
        for _, line in islice(self._lines, _MOST_LINES_IN_ROW):
            cells = line.partition('"')[0].split(delimiter)
            if cells[1:] and find_deal_number("".join(cells[column : column + 1])):
                break
            yield line
        raise ValueError('a quote (") is not closed')

    def _plain_entries(self, line: str) -> Iterator[str]:
        if line.isdecimal():
            yield line
            return
        line = _SPACED_DASH.sub(r"\1", _LABEL.sub("", _COMMENT.sub("", line))).strip(" \t,;")
        parts = [part.strip() for part in _SPACED_SEPARATOR.split(line, MOST_ENTRIES)]
        if doubt := next(filter(_SPACED_THOUSANDS.fullmatch, parts), ""):
            advice = "write one deal without spaces, or several with ', ' between"
            raise ValueError(f"{doubt!r} is ambiguous: {advice}")
        for match in _WORD.finditer(line):
            quoted, word = match[1], (match[2] or "").strip(",")
            if quoted:
                yield quoted
            elif parts[1:]:  # in "11,982, 146,692", a comma without a space is inside a number
                yield from _split(word, _COMMA_BETWEEN)
            elif _has_thousands(word):
                self._note_guess(f"the commas in {word!r} are taken for thousands; part deals with ', '")
                yield word
            else:
                yield from _split(word, _COMMA)

    def _run(self, entry: str) -> range:
        ends = [self._deal(end) for end in _ends(entry)]
        first, last = ends[0], ends[-1]
        if first > last:
            raise ValueError(f"the range {first}-{last} runs backwards")
        if first < 0 < last:
            raise ValueError("there is no deal 0")
        return range(first, last + 1)

    def _deal(self, word: str) -> int:
        number = parse_deal_number(word.strip("'").removesuffix("."))
        if number.could_be_fraction:
            self._note_guess(f"{word!r} is taken for deal {number.value}")
        return check_listable(number.checked(self._numbering))

    def _note_guess(self, guess: str) -> None:
        """Only the first, since a file is written in one style."""
        if not self._has_noted_a_guess:
            self._warn(f"line {self._line_number}: {guess}")
        self._has_noted_a_guess = True


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, match in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", text), 1):
        yield number, match[1].strip("\ufeff\x1a").rstrip()


def _has_content(numbered: tuple[int, str]) -> bool:
    _, line = numbered
    return bool(line.strip(DELIMITERS + ' "')) and not _COMMENT.match(line.lstrip())


def _json_entries(line: str) -> list[str]:
    try:
        return [str(json.loads(line)["number"])]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError('this is not a JSON object with a "number"') from None


def _has_thousands(word: str) -> bool:
    """Whether its commas can be inside one deal or range. More than three in a number make a list."""
    return (
        "," in word
        and len(word) <= _LONGEST_QUOTE
        and not _COMMA_BETWEEN.search(word)
        and all(find_deal_number(end) and end.count(",") <= _MOST_COMMAS for end in _ends(word))
    )


def _split(word: str, separator: re.Pattern[str]) -> Iterator[str]:
    return filter(None, separator.split(word, MOST_ENTRIES))


def _ends(entry: str) -> tuple[str, ...]:
    entry = entry.strip()[: 2 * _LONGEST_QUOTE]
    span = _RANGE.fullmatch(entry)
    return span.groups() if span else (entry,)
