"""The one table of the options that define a game: their names, values and defaults.

The command line's flags, a board's `Rules:` line, the house rules of a stored result and the reading of the
contract's `Rules` are all derived from it.
"""

import enum
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from types import MappingProxyType
from typing import Any, TypeAlias

from freecell_service.game.apps import App
from freecell_service.game.building import Build, Fill
from freecell_service.game.errors import GameError, quote
from freecell_service.game.goals import MOST_MOVES, WHOLE_WIN, Goal
from freecell_service.game.rules import AutoPlay, EmptyColumnMove, Rules, Supermove, usual_rules
from freecell_service.game.text.goal_text import read_goal, write_goal
from freecell_service.game.variants import (
    MAX_COLUMNS,
    MAX_FREE_CELLS,
    MIN_COLUMNS,
    Numbering,
    Setup,
    Variant,
    letters,
)

Chosen: TypeAlias = Mapping[str, Any]
"""The values that somebody gave to some of the options, by the options' names."""

NOTHING_CHOSEN: Chosen = MappingProxyType({})


@dataclass(frozen=True, kw_only=True)
class Option:
    name: str
    """Its field in the contract's `Rules`, and in either `Setup` or our `Rules`; or else in their goal."""
    help: str
    default: Any = None
    """A variant, or its usual rules, may have an attribute of the option's name. That is then the default."""
    changes_verdict: Callable[[Setup, Rules], bool] = lambda *_: True
    """Whether its value in this game could give a position another verdict than the default would."""
    short_word: str = ""

    @property
    def word(self) -> str:
        """Its flag, without the dashes."""
        return self.short_word or self.name.replace("_", "-")

    def default_in(self, variant: Variant) -> Any:
        return getattr(variant, self.name, getattr(usual_rules(variant), self.name, self.default))

    def read(self, text: str) -> Any:
        """The value that a text names. Raises `GameError`."""
        raise NotImplementedError

    def written(self, value: Any) -> str:
        """Such as "cells=2"."""
        return f"{self.word}={value}"


@dataclass(frozen=True, kw_only=True)
class Switch(Option):
    default: bool = False

    def read(self, text: str) -> bool:
        if text.lower() not in ("", "true", "false"):
            raise GameError(f"write {self.word} or no-{self.word}, without {quote(text)}")
        return text.lower() != "false"

    def written(self, value: bool) -> str:
        return self.word if value else f"no-{self.word}"


@dataclass(frozen=True, kw_only=True)
class Count(Option):
    values: range

    def read(self, text: str) -> int:
        if not (re.fullmatch("[0-9]{1,10}", text) and int(text) in self.values):
            raise GameError(
                f"{self.word} must be from {self.values[0]} to {self.values[-1]:,}, not {quote(text)}"
            )
        return int(text)


@dataclass(frozen=True, kw_only=True)
class Choice(Option):
    values: type[enum.Enum]

    def read(self, text: str) -> enum.Enum:
        """It also takes the contract's spelling, such as AUTO_PLAY_ALL."""
        bare = text.removeprefix(f"{self.name.upper()}_")
        if self.values is Variant:
            return Variant.named(bare)
        for value in self.values:
            if letters(value.name) == letters(bare):
                return value
        choices = ", ".join(map(word_for, self.values))
        raise GameError(f"there is no {self.word} {quote(text)}: choose from {choices}")

    def written(self, value: enum.Enum) -> str:
        return f"{self.word}={word_for(value)}"


@dataclass(frozen=True, kw_only=True)
class Cards(Option):
    """A goal without its limit, which is an option of its own."""

    def read(self, text: str) -> Goal:
        return read_goal(text)

    def written(self, value: Goal) -> str:
        return f"{self.word}={write_goal(value)}"


def word_for(value: enum.Enum) -> str:
    return value.name.lower().replace("_", "-")


def _never(*_: object) -> bool:
    return False


def _if_runs_count(setup: Setup, rules: Rules) -> bool:
    """Otherwise a run's move is as good as moving its cards one by one."""
    return rules.goal.max_moves is not None or rules.auto_play_can_lose(setup)


def _if_auto_play_counts(setup: Setup, rules: Rules) -> bool:
    return rules.auto_play is not AutoPlay.NONE and _if_runs_count(setup, rules)


OPTIONS = (
    Choice(name="variant", values=Variant, default=Variant.FREECELL, help="The game."),
    Count(name="columns", values=range(MIN_COLUMNS, MAX_COLUMNS + 1), help="Columns."),
    Count(name="free_cells", short_word="cells", values=range(MAX_FREE_CELLS + 1), help="Free cells."),
    Choice(
        name="app",
        values=App,
        changes_verdict=_never,
        help="Play by this app's numbering and rules, but for those given.",
    ),
    Choice(
        name="numbering",
        values=Numbering,
        default=Numbering.MICROSOFT,
        changes_verdict=_never,
        help="How a number becomes cards.",
    ),
    Switch(name="take_back", help="A card may come back from a foundation."),
    Switch(name="unlimited_runs", help="A run moves whatever the room."),
    Choice(
        name="auto_play",
        values=AutoPlay,
        default=AutoPlay.NONE,
        changes_verdict=_if_auto_play_counts,
        help="Which cards go home by themselves.",
    ),
    Choice(
        name="supermove",
        values=Supermove,
        default=Supermove.STANDARD,
        changes_verdict=_if_runs_count,
        help='The most cards in one move; free-cells-only is "free cells plus one".',
    ),
    Switch(
        name="auto_play_at_start",
        changes_verdict=_if_auto_play_counts,
        help="Auto-play also runs before the first move.",
    ),
    Choice(
        name="empty_column_move",
        values=EmptyColumnMove,
        default=EmptyColumnMove.ONE_CARD,
        changes_verdict=_never,
        help="What a move to an empty column takes if it gives no count.",
    ),
    Choice(name="build", values=Build, help="Which suits a card may go on."),
    Choice(name="fill", values=Fill, help="What may go to an empty column."),
    Cards(
        name="goal",
        default=WHOLE_WIN,
        help="Win with only these cards home, such as 4-aces, 3-nines, 30-cards, KS+QH or 1-of-KS+QH.",
    ),
    Count(name="max_moves", short_word="within", values=range(MOST_MOVES + 1), help="Win within N moves."),
)
"""Stored results list their words in this order, so the rows must keep it."""

_BY_LETTERS = {letters(name): option for option in OPTIONS for name in (option.name, option.word)}
_OF_RULES = frozenset(field.name for field in fields(Rules) if field.compare)
_OF_SETUP = frozenset(field.name for field in fields(Setup) if field.compare)


def resolve(request: Chosen, board: Chosen = NOTHING_CHOSEN) -> tuple[Setup, Rules]:
    """What the request sets, itself or through an app, wins over the board, and that over the defaults."""
    variant = Variant.of(request.get("variant", board.get("variant", Variant.FREECELL)))
    if (its := board.get("variant", variant)) is not variant:  # Its ways of play go with the variant.
        usual = {each.name: each.default_in(its) for each in OPTIONS if isinstance(each, Choice)}
        board = {name: value for name, value in board.items() if value is not usual.get(name)}
    if request.get("unlimited_runs"):  # It takes the place of the board's limit on runs.
        board = {name: value for name, value in board.items() if name != "supermove"}
    chosen: dict[str, Any] = {}
    for layer in (board, request):
        chosen |= {**(layer["app"].profile(variant) if "app" in layer else {}), **layer}
    values = {option.name: option.default_in(variant) for option in OPTIONS} | chosen
    if values["unlimited_runs"] and "supermove" not in chosen:
        values["supermove"] = Supermove.STANDARD
    values["goal"] = values["goal"].within(values["max_moves"])
    return (
        Setup.of(**{name: chosen[name] for name in _OF_SETUP & chosen.keys()}),
        Rules(**{name: values[name] for name in _OF_RULES}),
    )


def values_of(setup: Setup, rules: Rules) -> dict[str, Any]:
    """Every option as resolved. An app is not among them, since its values are."""
    return {
        **{name: getattr(setup, name) for name in _OF_SETUP},
        **{name: getattr(rules, name) for name in _OF_RULES},
        **of_goal(rules.goal),
    }


def of_goal(goal: Goal) -> dict[str, Any]:
    """The two options that make a goal."""
    return {"goal": goal.within(None), "max_moves": goal.max_moves}


def unusual(setup: Setup, rules: Rules) -> dict[str, Any]:
    """The options that differ from the variant's defaults."""
    values = values_of(setup, rules)
    return {
        each.name: values[each.name]
        for each in OPTIONS
        if each.name in values and values[each.name] != each.default_in(setup.variant)
    }


def carried(setup: Setup, rules: Rules) -> dict[str, Any]:
    """What a board of this game must state: the unusual options that can change a verdict."""
    values = unusual(setup, rules)
    return {
        each.name: values[each.name]
        for each in OPTIONS
        if each.name in values and each.changes_verdict(setup, rules)
    }


def house_rules_in(chosen: Chosen) -> dict[str, Any]:
    """Those that a position does not own."""
    return {name: value for name, value in chosen.items() if name in _OF_RULES or name == "max_moves"}


def write_words(chosen: Chosen) -> str:
    """Such as "variant=bakers-game cells=2 take-back"."""
    return " ".join(each.written(chosen[each.name]) for each in OPTIONS if each.name in chosen)


def as_flags(words: str) -> str:
    """Such as "--cells 2 --take-back" for "cells=2 take-back"."""
    return " ".join(f"--{word.replace('=', ' ')}" for word in words.split())


def read_words(words: Iterable[str]) -> dict[str, Any]:
    """The inverse of `write_words`, whatever the case and punctuation. Raises `GameError`."""
    chosen: dict[str, Any] = {}
    for word in words:
        name, _, text = word.partition("=")
        if not text and isinstance(option := find_option(letters(name).removeprefix("no")), Switch):
            value = option is find_option(name)
        elif option := find_option(name):
            value = option.read(text)
        else:
            known = ", ".join(each.word for each in OPTIONS)
            raise GameError(f"{quote(name)} is not a rule: the rules are {known}")
        if chosen.setdefault(option.name, value) != value:
            raise GameError(f"{option.word} is given twice")
    return chosen


def find_option(name: str) -> Option | None:
    return _BY_LETTERS.get(letters(name))
