"""Reads a file of deal numbers: a plain list, a table with a header, or JSON Lines."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import click

from freecell_service.cli.framework import CommandError
from freecell_service.cli.inputs import decode_text
from freecell_service.cli.sweep_formats import DELIMITERS, column_names, split_row, whole_number
from freecell_service.game import check_deal_number
from freecell_service.game.deal_sets import Deals

LARGEST_FILE = 64 * 2**20
MOST_ENTRIES = 2_000_000

_MOST_TITLES = 20
_LONGEST_QUOTE = 30
_HEADING = re.compile(r"((deal|game|seed)s?(_?(numbers?|num|no\.?|id|#))?|numbers?)")
# Neither deal #617 nor a spreadsheet's #N/A or #VALUE! starts a comment.
_COMMENT = re.compile(r"#(?![0-9]|N/A|[A-Z/0]{3,9}[!?]).*|//.*|```.*")
_LABEL = re.compile(r"\b(deal|game) ?(?=#?[0-9]|ms[0-9])|\bms(?=[0-9])", re.IGNORECASE)
_ENTRY = re.compile(r'"([^"]{0,40})"|([^ \t,;|\[\]]+)')
_SPACED_ENTRY = re.compile(r'"([^"]{0,40})"|((?:[^ \t,;|\[\]]|,(?=[0-9]{3}\b))+)')
_DASH = r"(?:[-\N{EN DASH}]|\.\.)"
_RANGE = re.compile(rf"(.*[0-9]) ?{_DASH} ?(#?[0-9].*)")
_SPACED_DASH = re.compile(rf"(?<=[0-9]) ({_DASH}) (?=[0-9])")
_PERHAPS_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}((,[0-9]{3}){1,3}|( [0-9]{3}){1,3}|\.000)")
_NUMBER = r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3}){1,3}|[0-9]{1,10})"
_ONE_RUN = re.compile(rf"#?{_NUMBER}({_DASH}{_NUMBER})?")
_SPACED_SEPARATOR = re.compile(r", |[;\t]")
_FEW_COLUMNS = (2, 3)

_Entries = Callable[[str], Sequence[str]]


def read_deal_list(path: str) -> Deals:
    """The path "-" is standard input."""
    name = "standard input" if path == "-" else click.format_filename(path)
    with click.open_file(path, "rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise CommandError(f"{name}: a list of deals may have up to {LARGEST_FILE >> 20} MiB")
    try:
        return _parse(decode_text(data, name), lambda warning: click.echo(f"{name}: {warning}", err=True))
    except (ValueError, csv.Error) as error:
        raise CommandError(f"{name}: {error}") from error


def _parse(text: str, warn: Callable[[str], None]) -> Deals:
    lines = _lines(text)
    top = list(islice(_lines(text), _MOST_TITLES))
    skipped, entries_of = _form(top)
    for number, line in islice(lines, skipped):
        if entries_of is _plain_entries and line.strip() != "[":
            warn(f"line {number} is taken for a title: {line[:_LONGEST_QUOTE]!r}")
    runs: list[range] = []
    widths = []
    for number, line in lines:
        try:
            entries = entries_of(line)
            if len(runs) + len(entries) > MOST_ENTRIES:
                raise ValueError(f"a list may have up to {MOST_ENTRIES:,} numbers and ranges")
            runs += map(_run, entries)
        except (ValueError, csv.Error) as error:
            raise ValueError(f"line {number}: {error}") from error
        widths += [len(entries)] if entries else []
    if not runs:
        raise ValueError("it holds no deal numbers")
    if len(widths) > 1 and widths[0] in _FEW_COLUMNS and len(set(widths)) == 1:
        raise ValueError("it looks like a table: add a header that calls the deals' column 'number'")
    return Deals(runs)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Those that hold more than a comment, with their numbers."""
    for number, match in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", text), 1):
        line = match[1].strip("\ufeff\x1a").rstrip()
        if line.strip(DELIMITERS + ' "') and not _COMMENT.match(line.lstrip()):
            yield number, line


def _form(top: list[tuple[int, str]]) -> tuple[int, _Entries]:
    """How many lines come before the deals, and how to read the rest."""
    for index, (_, line) in enumerate(top):
        if line.lstrip().startswith("{"):
            return index, _json_entries
        if table := _table(line):
            return index + 1, table
        if not _LABEL.sub("", line).lstrip(' \t"')[:1].isalpha() and not re.fullmatch(r"\W+", line):
            return index, _plain_entries
    return 0, _plain_entries


def _table(header: str) -> _Entries | None:
    delimiter = max(DELIMITERS, key=header.count)
    names = column_names(header[:10_000], delimiter)
    columns = [index for index, name in enumerate(names) if _HEADING.fullmatch(name)]
    if not columns:
        return None
    if len(columns) > 1:
        raise ValueError(f"both {names[columns[0]]!r} and {names[columns[1]]!r} may be the deals; rename one")
    if len(names) == 1:
        return lambda line: _plain_entries(f'"{line}"' if _PERHAPS_THOUSANDS.fullmatch(line) else line)

    def entries(line: str) -> list[str]:
        cells = split_row(line, delimiter)
        if any(cells[len(names) :]):
            raise ValueError("the row has more cells than the header")
        is_rule = not line.strip("|-: ")  # as in Markdown
        return [] if is_rule else cells[columns[0] : columns[0] + 1] or [""]

    return entries


def _json_entries(line: str) -> list[str]:
    try:
        return [str(json.loads(line)["number"])]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ValueError('this is not a JSON object with a "number"') from None


def _plain_entries(line: str) -> list[str]:
    if line.isdecimal():
        return [line]
    line = _SPACED_DASH.sub(r"\1", _LABEL.sub("", _COMMENT.sub("", line))).strip(" \t,;")
    # In "11,982, 146,692" or "1-32,000", a comma without a space is inside a number.
    parts = [part.strip() for part in _SPACED_SEPARATOR.split(line, MOST_ENTRIES)]
    is_spaced = len(parts) > 1 or (",0" in line and _ONE_RUN.fullmatch(line))
    if is_spaced:
        doubts = (part for part in parts if " " in part and _PERHAPS_THOUSANDS.fullmatch(part))
    else:
        doubts = (word for word in line.split(None, MOST_ENTRIES) if "," in word and _ONE_RUN.fullmatch(word))
    if doubt := line if _PERHAPS_THOUSANDS.fullmatch(line) else next(doubts, ""):
        advice = "write one deal without separators, or several with ', ' between"
        raise ValueError(f"{doubt!r} is ambiguous: {advice}")
    found = (_SPACED_ENTRY if is_spaced else _ENTRY).finditer(line)
    return [entry for match in islice(found, MOST_ENTRIES + 1) if (entry := match[1] or match[2])]


def _run(entry: str) -> range:
    entry = entry.strip()[: 2 * _LONGEST_QUOTE]
    span = _RANGE.fullmatch(entry)
    first, last = map(_deal, span.groups()) if span else [_deal(entry)] * 2
    if first > last:
        raise ValueError(f"the range {first}-{last} runs backwards")
    if first < 0 < last:
        raise ValueError("there is no deal 0")
    return range(first, last + 1)


def _deal(word: str) -> int:
    number = whole_number(
        word.strip("'").removeprefix("#").removesuffix(".").replace("_", "").lower().removeprefix("ms")
    )
    if number is None:
        raise ValueError(f"{word[:_LONGEST_QUOTE]!r} is not a deal number written in full")
    check_deal_number(number)
    return number
