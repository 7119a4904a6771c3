"""The options that several commands share: rules, search limits and the form of the output."""

import functools
import re
from typing import Any, TypedDict

import click

import freecell
from freecell_service.cli.framework import CommandError, Decorator, Option, bundle
from freecell_service.cli.output import Output
from freecell_service.cli.values import COUNT, SECONDS
from freecell_service.cli.words import word_for
from freecell_service.game import MAX_COLUMNS, MAX_FREE_CELLS, MIN_COLUMNS, Rules, Setup, Variant

WINDOWS = freecell.Rules(
    auto_play=freecell.AutoPlay.AUTO_PLAY_MICROSOFT,
    empty_column_move=freecell.EmptyColumnMove.EMPTY_COLUMN_MOVE_WINDOWS,
)
"""The conventions of the solutions that people publish."""


class BudgetOptions(TypedDict):
    max_states: int | None
    time_limit: float | None


def enum_option(*names: str, enum: Any, without: object = None, **settings: Any) -> Decorator:
    """An option whose choices are the words for an enum of the contract, and whose value is a number."""
    values = {word_for(enum, value): value for value in enum.values() if value and value != without}
    choices = click.Choice(list(values), case_sensitive=False)
    return click.option(*names, type=choices, callback=lambda _, __, word: values.get(word), **settings)


def resolved(rules: freecell.Rules) -> tuple[Setup, Rules]:
    """As the service reads them. A command needs that only to read its input, and to label its output."""
    from freecell_service.core import RefusalError
    from freecell_service.core.calls.decode_rules import resolve

    try:
        return resolve(rules, "")[:2]
    except RefusalError as error:
        raise CommandError(str(error)) from None


def setup_of(rules: freecell.Rules) -> Setup:
    return resolved(rules)[0]


def _variant(name: str) -> freecell.Rules:
    """fc-solve calls a variant with unlimited runs "relaxed"."""
    strict = re.sub(r"(?i)^\W*relaxed", "", name)
    variant = freecell.Variant.Value(f"VARIANT_{Variant.named(strict).name}")
    return freecell.Rules(variant=variant, unlimited_runs=strict != name or None)


def _numbering(numbering: Any, app: Any) -> freecell.Rules:
    return freecell.Rules(numbering=numbering, app=app)


def _rules(variant: freecell.Rules | None, cells: int | None, windows: bool, **fields: Any) -> freecell.Rules:
    """Only what was given is sent, so that an older server still plays the games that it knows."""
    rules = freecell.Rules()
    for part in filter(
        None, (WINDOWS if windows else None, variant, freecell.Rules(free_cells=cells, **fields))
    ):
        rules.MergeFrom(part)
    resolved(rules)
    return rules


def _limits(max_states: int | None, time_limit: float | None) -> BudgetOptions:
    return BudgetOptions(max_states=max_states, time_limit=time_limit)


_rule = functools.partial(click.option, cls=Option, heading="Rules")
_enum_rule = functools.partial(enum_option, cls=Option, heading="Rules")
_limit = functools.partial(click.option, cls=Option, heading="Search limits")

_VARIANTS = ", ".join(word_for(freecell.Variant, value) for value in freecell.Variant.values() if value)
_GAME_OPTIONS = (
    _rule(
        "--variant",
        type=_variant,
        metavar="NAME",
        help=f"One of {_VARIANTS}; with relaxed- before it, runs are unlimited. Default: freecell.",
    ),
    _rule(
        "--columns",
        type=click.IntRange(MIN_COLUMNS, MAX_COLUMNS),
        metavar="N",
        help="Columns. Default: the variant's, which in FreeCell is 8.",
    ),
    _rule(
        "--cells",
        type=click.IntRange(0, MAX_FREE_CELLS),
        metavar="N",
        help="Free cells. Default: the variant's, which in FreeCell is 4.",
    ),
)
_NUMBERING_OPTIONS = (
    _enum_rule(
        "--app", enum=freecell.App, help="Play by this app's numbering and rules, but for those given."
    ),
    _enum_rule(
        "--numbering", enum=freecell.Numbering, help="How a number becomes cards. Default: microsoft."
    ),
)
with_numbering = bundle("rules", _numbering, *_NUMBERING_OPTIONS)
with_rules = bundle(
    "rules",
    _rules,
    *_GAME_OPTIONS,
    *_NUMBERING_OPTIONS,
    _rule(
        "--windows",
        is_flag=True,
        help="The conventions of published solutions: --auto-play microsoft --empty-column-move windows.",
    ),
    _enum_rule(
        "--supermove",
        enum=freecell.Supermove,
        help='The most cards in one move; free-cells-only is "free cells plus one". Default: standard.',
    ),
    _enum_rule(
        "--auto-play", enum=freecell.AutoPlay, help="Which cards go home by themselves. Default: none."
    ),
    _enum_rule(
        "--empty-column-move",
        enum=freecell.EmptyColumnMove,
        help="What a move to an empty column takes if it gives no count. Default: one-card.",
    ),
    _rule("--take-back/--no-take-back", default=None, help="A card may come back from a foundation."),
    _rule("--unlimited-runs/--no-unlimited-runs", default=None, help="A run moves whatever the room."),
    _rule(
        "--auto-play-at-start/--no-auto-play-at-start",
        default=None,
        help="Auto-play also runs before the first move.",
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
