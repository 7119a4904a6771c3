"""The options that several commands share: rules, search limits and the form of the output."""

import functools
import re
from typing import Any, TypedDict

import click

import freecell
from freecell_service.cli.framework import Decorator, Option, bundle
from freecell_service.cli.output import Output
from freecell_service.cli.values import COUNT, SECONDS
from freecell_service.cli.words import word_for
from freecell_service.game import Variant, options
from freecell_service.game.options import OPTIONS, Choice, Chosen, Count, Switch

WINDOWS: Chosen = options.read_words(["auto-play=microsoft", "empty-column-move=windows"])
"""The conventions of the solutions that people publish."""


class BudgetOptions(TypedDict):
    max_states: int | None
    time_limit: float | None


def enum_option(*names: str, enum: Any, without: object = None, **settings: Any) -> Decorator:
    """An option whose choices are the words for an enum of the contract, and whose value is a number."""
    values = {word_for(enum, value): value for value in enum.values() if value and value != without}
    choices = click.Choice(list(values), case_sensitive=False)
    return click.option(*names, type=choices, callback=lambda _, __, word: values.get(word), **settings)


def message_of(chosen: Chosen) -> freecell.Rules:
    from freecell_service.core.calls import rules  # slow to import, and not needed for --help

    return rules.message_of(chosen)


def _variant(name: str) -> Chosen:
    """fc-solve calls a variant with unlimited runs "relaxed"."""
    strict = re.sub(r"(?i)^\W*relaxed", "", name)
    return {"variant": Variant.named(strict)} | ({"unlimited_runs": True} if strict != name else {})


def _chosen(variant: Chosen | None = None, windows: bool = False, **flags: Any) -> Chosen:
    """Only what was given, so that a board's own rules fill in the rest."""
    given = {name: value for name, value in flags.items() if value is not None}
    chosen = {**(WINDOWS if windows else {}), **(variant or {}), **given}
    options.resolve(chosen)  # refuses those that contradict each other
    return chosen


def _flag(option: options.Option) -> Decorator:
    flag = f"--{option.word}"
    match option:
        case Switch():
            return _rule(f"{flag}/--no-{option.word}", option.name, default=None, help=option.help)
        case options.Cards():
            return _rule(flag, option.name, type=option.read, metavar="CARDS", help=option.help)
        case Count(values=values):
            counts = click.IntRange(values[0], values[-1])
            return _rule(flag, option.name, type=counts, metavar="N", help=_help(option))
        case Choice(name="variant"):
            names = ", ".join(each.word for each in Variant)
            words = f"One of {names}; with relaxed- before it, runs are unlimited. Default: freecell."
            return _rule(flag, option.name, type=_variant, metavar="NAME", help=words)
        case Choice(values=members):
            return _rule(
                flag,
                option.name,
                type=click.Choice(list(map(options.word_for, members)), case_sensitive=False),
                callback=lambda _, __, word: word and option.read(word),
                help=_help(option),
            )
    raise NotImplementedError(option)


def _help(option: options.Option) -> str:
    if (default := option.default_in(Variant.FREECELL)) is None:
        return option.help
    varies = any(option.default_in(variant) != default for variant in Variant)
    whose = "the variant's, which in FreeCell is " * varies
    return f"{option.help} Default: {whose}{option.written(default).partition('=')[2]}."


def _limits(max_states: int | None, time_limit: float | None) -> BudgetOptions:
    return BudgetOptions(max_states=max_states, time_limit=time_limit)


_rule = functools.partial(click.option, cls=Option, heading="Rules")
_limit = functools.partial(click.option, cls=Option, heading="Search limits")

with_numbering = bundle(
    "chosen", _chosen, *(_flag(each) for each in OPTIONS if each.name in ("app", "numbering"))
)
with_rules = bundle(
    "chosen",
    _chosen,
    *map(_flag, OPTIONS),
    _rule(
        "--windows",
        is_flag=True,
        help=f"The conventions of published solutions: {options.as_flags(options.write_words(WINDOWS))}.",
    ),
)
with_limits = bundle(
    "limits",
    _limits,
    _limit(
        "--max-states",
        type=COUNT,
        help="Give up after this many positions. Default: 5,000,000, or a --server's.",
    ),
    _limit(
        "--time-limit",
        type=SECONDS,
        help="Give up after this long. Default: 10s unless said above, or a --server's.",
    ),
)
with_output = bundle(
    "out", Output, click.option("--json", "as_json", is_flag=True, help="Write JSON, for programs.")
)
