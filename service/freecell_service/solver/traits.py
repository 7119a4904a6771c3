"""What the solver may assume of a game. docs/solver.md has the argument for each shortcut.

A *trait* is a fact about a game's rules. A *shortcut* is anything that the solver does other than trying
every legal move, and each is allowed only in games that have the traits that its argument needs. A rule
that these tables do not know is refused, since nothing could be assumed of it.
"""

import enum
from dataclasses import dataclass, fields
from functools import lru_cache

from freecell_service.game import AutoPlay, Build, Fill, Goal, Rules, Setup, Supermove


class UnknownRuleError(NotImplementedError):
    """The plain rules have gained something that the solver has not been taught."""


class Trait(enum.Flag):
    ONE_PARENT = enum.auto()
    """A card may be put on only one card, and is the only card that may be put on that one."""
    TWO_PARENTS = enum.auto()
    HOME_IS_FINAL = enum.auto()
    """No win needs a card to leave its foundation."""
    LIMITED_RUNS = enum.auto()
    """A run moves only if it could be moved a card at a time."""
    SINGLE_CARDS = enum.auto()
    NO_AUTO_PLAY = enum.auto()
    AUTO_PLAY_WITHIN_RAYMOND = enum.auto()
    """Auto-play sends no card that Raymond's rule would not."""
    AUTO_PLAY_WITHIN_SAFE = enum.auto()
    HARMLESS_AUTO_PLAY = enum.auto()
    """Every automatic move is one that the solver may force, so none can change a verdict."""


class Shortcut(enum.Enum):
    FORCE_ALL = enum.auto()
    FORCE_SAFE = enum.auto()
    FORCE_RAYMOND = enum.auto()
    """These three send home at once every card that the auto-play rule of that name would."""
    NEVER_TAKE_BACK = enum.auto()
    IGNORE_AUTO_PLAY = enum.auto()
    IGNORE_RUNS = enum.auto()
    """Exhaustive search moves single cards, and a win's runs are split afterwards to fit the rules."""
    TIDY_POSITIONS = enum.auto()
    ABSTRACTION = enum.auto()
    MACRO_MOVES = enum.auto()
    POSTPONE_MOVES_HOME = enum.auto()
    """A solution sends a card home by hand only once it is in the way."""


NEEDS = {
    Shortcut.FORCE_ALL: Trait.ONE_PARENT,
    Shortcut.FORCE_SAFE: Trait.AUTO_PLAY_WITHIN_SAFE | Trait.HOME_IS_FINAL,
    Shortcut.FORCE_RAYMOND: Trait.AUTO_PLAY_WITHIN_RAYMOND,
    Shortcut.NEVER_TAKE_BACK: Trait.HOME_IS_FINAL,
    Shortcut.IGNORE_AUTO_PLAY: Trait.HARMLESS_AUTO_PLAY,
    Shortcut.IGNORE_RUNS: Trait.LIMITED_RUNS | Trait.HARMLESS_AUTO_PLAY,
    Shortcut.TIDY_POSITIONS: Trait.ONE_PARENT,
    Shortcut.ABSTRACTION: Trait.TWO_PARENTS | Trait.LIMITED_RUNS | Trait.HOME_IS_FINAL,
    Shortcut.MACRO_MOVES: Trait.SINGLE_CARDS | Trait.NO_AUTO_PLAY | Trait.HOME_IS_FINAL,
    Shortcut.POSTPONE_MOVES_HOME: Trait.HARMLESS_AUTO_PLAY | Trait.HOME_IS_FINAL,
}
"""Best-first search and beam search need nothing, since the plain rules replay their wins. A*'s bound is
worked out from the auto-play rule at hand, and holds under every rule below."""

FORCING = {
    Shortcut.FORCE_ALL: AutoPlay.ALL,
    Shortcut.FORCE_SAFE: AutoPlay.SAFE,
    Shortcut.FORCE_RAYMOND: AutoPlay.RAYMOND,
}

_REMEMBERED = 1024
_NOTHING = Trait(0)
_WITHIN_BOTH = Trait.AUTO_PLAY_WITHIN_RAYMOND | Trait.AUTO_PLAY_WITHIN_SAFE

GIVES: dict[str, dict[object, Trait]] = {
    "build": {
        Build.ALTERNATE_COLOR: Trait.TWO_PARENTS,
        Build.SAME_SUIT: Trait.ONE_PARENT | Trait.HOME_IS_FINAL,
    },
    "fill": {Fill.ANY_CARD: _NOTHING, Fill.KING: _NOTHING},
    "goal": {Goal(): _NOTHING},
    "columns": dict.fromkeys(range(11), _NOTHING),
    "free_cells": dict.fromkeys(range(9), _NOTHING),
    "take_back": {False: Trait.HOME_IS_FINAL, True: _NOTHING},
    "unlimited_runs": {False: Trait.LIMITED_RUNS, True: _NOTHING},
    "supermove": {
        Supermove.STANDARD: _NOTHING,
        Supermove.FREE_CELLS_ONLY: _NOTHING,
        Supermove.WINDOWS_XP: _NOTHING,
        Supermove.SINGLE_CARD: Trait.SINGLE_CARDS,
    },
    "auto_play": {
        AutoPlay.NONE: Trait.NO_AUTO_PLAY | _WITHIN_BOTH,
        AutoPlay.RAYMOND: _WITHIN_BOTH,
        AutoPlay.MICROSOFT: Trait.AUTO_PLAY_WITHIN_SAFE,
        AutoPlay.SAFE: Trait.AUTO_PLAY_WITHIN_SAFE,
        AutoPlay.ALL: _NOTHING,
    },
    "auto_play_at_start": {False: _NOTHING, True: _NOTHING},
}
"""The traits that each value of each field of `Rules`, and of a variant's definition, gives a game."""

_NO_PART_IN_PLAY = {"variant", "stated", "numbering", "empty_column_move"}
"""They name a game, lay it out, or say how a move is written."""


@dataclass(frozen=True, eq=False)
class Ruleset:
    """All that a verdict depends on, but for where the cards lie. Get one from `ruleset_of`."""

    setup: Setup
    rules: Rules
    shortcuts: frozenset[Shortcut]

    @property
    def forcing(self) -> AutoPlay | None:
        """The widest rule by which cards can be sent home at once, if there is one."""
        return next((rule for shortcut, rule in FORCING.items() if shortcut in self.shortcuts), None)


@lru_cache(_REMEMBERED)
def ruleset_of(setup: Setup, rules: Rules) -> Ruleset:
    """Raises `UnknownRuleError`."""
    values = {each.name: getattr(part, each.name) for part in (setup, rules) for each in fields(part)}
    traits = _NOTHING
    for name in values.keys() - _NO_PART_IN_PLAY:
        if values[name] not in GIVES.get(name, {}):
            raise UnknownRuleError(f"the solver does not know the rule {name} = {values[name]}")
        traits |= GIVES[name][values[name]]
    if any(NEEDS[shortcut] in traits for shortcut in FORCING):
        traits |= Trait.HARMLESS_AUTO_PLAY
    return Ruleset(setup, rules, frozenset(each for each in Shortcut if NEEDS[each] in traits))
