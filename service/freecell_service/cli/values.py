"""Numbers and ranges as people type them."""

import math
import re

import click

from freecell_service.cli.framework import MINUS

_DIGITS = r"(?:[0-9]{1,3}(?:[,_][0-9]{3}){1,9}|[0-9]{1,30})"
_NUMBER = re.compile(rf"#?([-{MINUS}]?{_DIGITS})")
_RANGE = re.compile(rf"({_DIGITS})\s*(?:-|\N{{EN DASH}}|\.\.|\s)\s*({_DIGITS})")


def read_number(text: str) -> int | None:
    """Reads 617, #617, -1, 1,000,000 or 1_000_000."""
    match = _NUMBER.fullmatch(text.strip())
    return int(match[1].replace(",", "").replace(MINUS, "-")) if match else None


def read_deals(words: tuple[str, ...]) -> range:
    """Reads one deal, or a range: 1-100, 1..100 or 1 100."""
    text = " ".join(words).strip()
    match = _RANGE.fullmatch(text)
    first, last = map(read_number, match.groups() if match else (text, text))
    if first is None or last is None:
        raise click.UsageError(f"{text!r} is neither a deal number nor a range such as 1-32000")
    if first > last:
        raise click.UsageError(f"the range {first}-{last} runs backwards")
    return range(first, last + 1)


class _Number(click.ParamType[int]):
    name = "number"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> int:
        number = read_number(str(value))
        if number is None:
            self.fail(f"{value!r} is not a whole number", param, ctx)
        return number


class _Count(_Number):
    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> int:
        count = super().convert(value, param, ctx)
        if count < 1:
            self.fail("it must be at least 1", param, ctx)
        return count


class _Seconds(click.ParamType[float]):
    name = "seconds"

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            seconds = float(str(value).removesuffix("s"))
        except ValueError:
            seconds = math.nan
        if not seconds > 0:
            self.fail(f"{value!r} is not a number of seconds above zero", param, ctx)
        return seconds


NUMBER = _Number()
COUNT = _Count()
SECONDS = _Seconds()
