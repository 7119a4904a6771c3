"""Numbers, ranges, times and sizes as people type them."""

import math
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from freecell_service.cli.framework import MINUS
from freecell_service.game import Numbering
from freecell_service.game.text.deal_numbers import find_deal_number

_Value = TypeVar("_Value", int, float)

TOP_SCORE = 100

_DIGITS = r"(?:[0-9]{1,3}(?:[,_][0-9]{3}){1,9}|[0-9]{1,30})"
_NUMBER = re.compile(rf"#?([-{MINUS}]?{_DIGITS})")
_END = r"#?(?:ms)?[0-9](?:[0-9,_']|\.(?!\.)){0,40}"
_RANGE = re.compile(rf"({_END})\s*(?:-|\N{{EN DASH}}|\.\.|\s)\s*({_END})", re.IGNORECASE)
_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "": 1}
_BYTES = {
    prefix + suffix: base**power
    for power, prefix in enumerate("kmgt", 1)
    for suffix, base in (("", 1024), ("i", 1024), ("ib", 1024), ("b", 1000))
} | {"b": 1, "": 1}


def is_file_name(text: str) -> bool:
    """A file never hides a number such as 617, but 1.234 may as well be its name."""
    return "." in text.replace("..", "") and os.path.lexists(text)


def read_deal(text: str, numbering: Numbering) -> int | None:
    if (found := find_deal_number(text)) is None:
        return None
    if found.could_be_fraction:
        click.echo(f"{text.strip()!r} is taken for deal {found.value}.", err=True)
    return found.checked(numbering)


def read_deals(words: tuple[str, ...], numbering: Numbering) -> range:
    """Reads one deal, or a range: 1-100, 1..100 or 1 100."""
    text = " ".join(words).strip()
    match = _RANGE.fullmatch(text)
    first, last = (
        [read_deal(end, numbering) for end in match.groups()] if match else [read_deal(text, numbering)] * 2
    )
    if first is None or last is None:
        raise click.UsageError(f"{text!r} is neither a deal number nor a range such as 1-32000")
    if first > last:
        raise click.UsageError(f"the range {first}-{last} runs backwards")
    return range(first, last + 1)


def _read_number(text: str) -> int | None:
    match = _NUMBER.fullmatch(text.strip())
    return int(match[1].replace(",", "").replace(MINUS, "-")) if match else None


def _read_quantity(text: str, units: Mapping[str, float]) -> float | None:
    text = text.strip().lower()
    unit = next(unit for unit in units if text.endswith(unit))
    try:
        return float(text.removesuffix(unit)) * units[unit]
    except ValueError:
        return None


def _read_size(text: str) -> int | None:
    size = _read_quantity(text, _BYTES)
    return int(size) if size is not None and math.isfinite(size) else None


class _Bounded(click.ParamType[_Value]):
    def __init__(
        self,
        name: str,
        example: str,
        read: Callable[[str], _Value | None],
        least: float,
        most: float,
        low: str = "",
    ) -> None:
        self.name, self._example, self._least, self._most = name, example, least, most
        self._read: Callable[[str], _Value | None] = read
        self._low = low or f"at least {least}"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> _Value:
        number = self._read(str(value))
        if number is None or math.isnan(number):
            self.fail(f"{value!r} is not {self._example}", param, ctx)
        if not self._least <= number <= self._most:
            bound = self._low if number < self._least else f"at most {self._most:,}"
            self.fail(f"it must be {bound}", param, ctx)
        return number


class _Scores(click.ParamType[range]):
    name = "low-high"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> range:
        match = _RANGE.fullmatch(str(value).strip())
        low, high = map(_read_number, match.groups() if match else [str(value)] * 2)
        if low is None or high is None:
            self.fail(f"{value!r} is neither a score nor a range such as 40-60", param, ctx)
        if low > high:
            self.fail(f"the range {low}-{high} runs backwards", param, ctx)
        if low < 1 or high > TOP_SCORE:
            self.fail(f"scores are from 1 to {TOP_SCORE}", param, ctx)
        return range(low, high + 1)


class _Destination(click.Path):
    """A local path. Left to itself, `Path` would make a folder called "s3:" or "~"."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if _URL.match(str(value)):
            self.fail(f"{value} is a URL: give a path on this machine, and copy the result there", param, ctx)
        if value == "-":
            if self.allow_dash:
                return value
            self.fail("a folder cannot go to standard output", param, ctx)
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111  # it never raises


def count(least: int = 1, most: float = math.inf) -> click.ParamType[int]:
    return _Bounded("number", "a count, such as 4 or 1,000,000", _read_number, least, most)


def duration(*, may_be_zero: bool = False, most: float = math.inf) -> click.ParamType[float]:
    """In seconds."""
    least, low = (0.0, "zero or more") if may_be_zero else (math.ulp(0), "more than zero")
    example = "a time, such as 500ms, 10s or 2m"
    return _Bounded("time", example, lambda text: _read_quantity(text, _SECONDS), least, most, low)


def size(least_mib: int) -> click.ParamType[int]:
    """In bytes."""
    example = "a size, such as 512MiB or 2GiB"
    return _Bounded("size", example, _read_size, least_mib << 20, math.inf, f"at least {least_mib}MiB")


COUNT = count()
SCORES = _Scores()
SECONDS = duration()
OUTPUT_FILE = _Destination(dir_okay=False, allow_dash=True, path_type=Path)
"""It gives a `Path`, or "-" for standard output."""
OUTPUT_FOLDER = _Destination(file_okay=False, path_type=Path)
