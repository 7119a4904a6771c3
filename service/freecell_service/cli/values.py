"""Numbers, ranges, times and sizes as people type them."""

import math
import re
from collections.abc import Callable, Mapping
from typing import TypeVar

import click

from freecell_service.cli.framework import MINUS, CommandError
from freecell_service.game import LAST_DEAL

_Value = TypeVar("_Value", int, float)

TOP_SCORE = 100

_DIGITS = r"(?:[0-9]{1,3}(?:[,_][0-9]{3}){1,9}|[0-9]{1,30})"
_NUMBER = re.compile(rf"#?([-{MINUS}]?{_DIGITS})")
_RANGE = re.compile(rf"((?:ms)?{_DIGITS})\s*(?:-|\N{{EN DASH}}|\.\.|\s)\s*((?:ms)?{_DIGITS})", re.IGNORECASE)

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "": 1}
_BYTES = {
    prefix + suffix: base**power
    for power, prefix in enumerate("kmgt", 1)
    for suffix, base in (("", 1024), ("i", 1024), ("ib", 1024), ("b", 1000))
} | {"b": 1, "": 1}


def read_deal(text: str) -> int | None:
    """Reads 617, #617, -1, 1,000,000, 1_000_000, or PySolFC's name for a deal of Microsoft's: ms100000."""
    number = _read_number(re.sub(r"(?i)^(#?)ms", r"\1", text.strip()))
    if number is not None and abs(number) > LAST_DEAL:
        raise CommandError(
            f"deal {number} is out of range: the last is {LAST_DEAL:,}. PySolFC's own numbers are other "
            "deals, so export the board from there and give that"
        )
    return number


def read_deals(words: tuple[str, ...]) -> range:
    """Reads one deal, or a range: 1-100, 1..100 or 1 100."""
    text = " ".join(words).strip()
    match = _RANGE.fullmatch(text)
    first, last = map(read_deal, match.groups() if match else (text, text))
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
