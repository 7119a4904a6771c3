"""The options that several commands share: rules, search limits and the form of the output."""

import functools
from typing import Any, TypedDict

import click

import freecell
from freecell_service.cli.framework import CommandError, Decorator, Option, bundle
from freecell_service.cli.output import Output
from freecell_service.cli.values import COUNT, SECONDS
from freecell_service.cli.words import word_for
from freecell_service.game import MAX_COLUMNS, MAX_FREE_CELLS, MIN_COLUMNS, GameError, Setup, Variant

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


def setup_of(rules: freecell.Rules) -> Setup:
    return Setup.of(
        word_for(freecell.Variant, rules.variant) if rules.variant else None,
        rules.columns if rules.HasField("columns") else None,
        rules.free_cells if rules.HasField("free_cells") else None,
    )


def _game(variant: Variant | None, columns: int | None, cells: int | None) -> freecell.Rules:
    """Only what was given is sent, so that an older server still plays standard FreeCell."""
    rules = freecell.Rules(columns=columns, free_cells=cells)
    if variant:
        rules.variant = freecell.Variant.Value(f"VARIANT_{variant.name}")
    try:
        setup_of(rules)
    except GameError as error:
        raise CommandError(str(error)) from None
    return rules


def _rules(
    variant: Variant | None,
    columns: int | None,
    cells: int | None,
    supermove: freecell.Supermove.ValueType | None,
    auto_play: freecell.AutoPlay.ValueType | None,
    empty_column_move: freecell.EmptyColumnMove.ValueType | None,
    windows: bool,
) -> freecell.Rules:
    base = WINDOWS if windows else freecell.Rules()
    rules = _game(variant, columns, cells)
    rules.supermove = supermove or base.supermove
    rules.auto_play = auto_play or base.auto_play
    rules.empty_column_move = empty_column_move or base.empty_column_move
    return rules


def _limits(max_states: int | None, time_limit: float | None) -> BudgetOptions:
    return BudgetOptions(max_states=max_states, time_limit=time_limit)


_rule = functools.partial(click.option, cls=Option, heading="Rules")
_enum_rule = functools.partial(enum_option, cls=Option, heading="Rules")
_limit = functools.partial(click.option, cls=Option, heading="Search limits")

_VARIANTS = ", ".join(word_for(freecell.Variant, value) for value in freecell.Variant.values() if value)
_GAME_OPTIONS = (
    _rule("--variant", type=Variant.named, metavar="NAME", help=f"One of {_VARIANTS}. Default: freecell."),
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
with_setup = bundle("rules", _game, *_GAME_OPTIONS)
"""The rules that decide a deal's layout and its verdict."""
with_rules = bundle(
    "rules",
    _rules,
    *_GAME_OPTIONS,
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
