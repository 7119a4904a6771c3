"""What the solver may assume of a game. docs/solver.md has the argument for each shortcut.

A *trait* is a fact about a game's rules. A *shortcut* is anything that the solver does other than trying
every legal move, and each is allowed only in games that have the traits that its argument needs. A rule
that these tables do not know is refused, since nothing could be assumed of it.
"""

import enum
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache

from freecell_service.game import AutoPlay, Build, Fill, Rules, Setup, Supermove


class UnknownRuleError(NotImplementedError):
    """The plain rules have gained something that the solver has not been taught."""


class Trait(enum.Flag):
    ONE_PARENT = enum.auto()
    """A card may be put on only one card, and is the only card that may be put on that one."""
    TWO_PARENTS = enum.auto()
    """A card may be put on the two of the other colour."""
    FOUR_PARENTS = enum.auto()
    SEVERAL_PARENTS = enum.auto()
    HOME_IS_FINAL = enum.auto()
    """No win needs a card to leave its foundation."""
    LIMITED_RUNS = enum.auto()
    """A run moves only if it could be moved a card at a time."""
    NO_AUTO_PLAY = enum.auto()
    AUTO_PLAY_WITHIN_RAYMOND = enum.auto()
    """Auto-play sends no card that Raymond's rule would not."""
    AUTO_PLAY_WITHIN_SAFE = enum.auto()
    HARMLESS_AUTO_PLAY = enum.auto()
    """Every automatic move is one that the solver may force, so none can change a verdict."""
    PARTIAL_GOAL = enum.auto()
    """The goal does not need every card."""
    ANY_LENGTH = enum.auto()
    """Moves are unlimited, and not counted."""
    FREE_MOVES_HOME = enum.auto()
    """No move is wasted by sending a card home: it must go there anyway, or moves are not counted."""


class Shortcut(enum.Enum):
    FORCE_ALL = enum.auto()
    FORCE_SAFE = enum.auto()
    FORCE_RAYMOND = enum.auto()
    """These three send home at once every card that the auto-play rule of that name would."""
    FORCE_BY_RANK = enum.auto()
    """It sends a card home at once when every foundation has come within two ranks of it."""
    FORCE_NEEDED_ACES_AND_TWOS = enum.auto()
    """What is left of those for a search that counts the moves to a smaller goal."""
    NEVER_TAKE_BACK = enum.auto()
    IGNORE_AUTO_PLAY = enum.auto()
    IGNORE_RUNS = enum.auto()
    """Exhaustive search moves single cards, and a win's runs are split afterwards to fit the rules."""
    TIDY_POSITIONS = enum.auto()
    ABSTRACTION = enum.auto()
    MACRO_MOVES = enum.auto()
    POSTPONE_MOVES_HOME = enum.auto()
    """A solution sends a card home by hand only once it is in the way."""


_HARMLESS_AT_ANY_LENGTH = Trait.HARMLESS_AUTO_PLAY | Trait.ANY_LENGTH
_FORCING_BY_COLOUR = Trait.TWO_PARENTS | Trait.FREE_MOVES_HOME

NEEDS = {
    Shortcut.FORCE_ALL: Trait.ONE_PARENT | Trait.FREE_MOVES_HOME,
    Shortcut.FORCE_SAFE: _FORCING_BY_COLOUR | Trait.AUTO_PLAY_WITHIN_SAFE | Trait.HOME_IS_FINAL,
    Shortcut.FORCE_RAYMOND: _FORCING_BY_COLOUR | Trait.AUTO_PLAY_WITHIN_RAYMOND,
    Shortcut.FORCE_BY_RANK: Trait.FOUR_PARENTS | Trait.FREE_MOVES_HOME | Trait.NO_AUTO_PLAY,
    Shortcut.FORCE_NEEDED_ACES_AND_TWOS: Trait.NO_AUTO_PLAY | Trait.PARTIAL_GOAL,
    Shortcut.NEVER_TAKE_BACK: Trait.HOME_IS_FINAL,
    Shortcut.IGNORE_AUTO_PLAY: _HARMLESS_AT_ANY_LENGTH,
    Shortcut.IGNORE_RUNS: _HARMLESS_AT_ANY_LENGTH | Trait.LIMITED_RUNS,
    Shortcut.TIDY_POSITIONS: Trait.ONE_PARENT | Trait.ANY_LENGTH,
    Shortcut.ABSTRACTION: Trait.SEVERAL_PARENTS | Trait.LIMITED_RUNS | Trait.HOME_IS_FINAL | Trait.ANY_LENGTH,
    Shortcut.MACRO_MOVES: Trait.NO_AUTO_PLAY | Trait.HOME_IS_FINAL,
    Shortcut.POSTPONE_MOVES_HOME: Trait.HARMLESS_AUTO_PLAY | Trait.HOME_IS_FINAL,
}
"""Best-first search and beam search need nothing, since the plain rules replay their wins. A*'s bound is
worked out from the auto-play rule and the goal at hand, and holds under every rule below."""

FORCING = (Shortcut.FORCE_ALL, Shortcut.FORCE_SAFE, Shortcut.FORCE_RAYMOND, Shortcut.FORCE_BY_RANK)
"""A game that allows two of them takes the first, which sends more."""

_REMEMBERED = 1024
_NOTHING = Trait(0)
_WITHIN_BOTH = Trait.AUTO_PLAY_WITHIN_RAYMOND | Trait.AUTO_PLAY_WITHIN_SAFE

GIVES: dict[str, dict[object, Trait]] = {
    "build": {
        Build.SAME_SUIT: Trait.ONE_PARENT | Trait.HOME_IS_FINAL,
        Build.ALTERNATE_COLOR: Trait.TWO_PARENTS | Trait.SEVERAL_PARENTS,
        Build.ANY_SUIT: Trait.FOUR_PARENTS | Trait.SEVERAL_PARENTS,
    },
    "fill": {Fill.ANY_CARD: _NOTHING, Fill.KING: _NOTHING, Fill.NONE: _NOTHING},
    "take_back": {False: Trait.HOME_IS_FINAL, True: _NOTHING},
    "unlimited_runs": {False: Trait.LIMITED_RUNS, True: _NOTHING},
    "supermove": {
        Supermove.STANDARD: _NOTHING,
        Supermove.FREE_CELLS_ONLY: _NOTHING,
        Supermove.WINDOWS_XP: _NOTHING,
        Supermove.SINGLE_CARD: _NOTHING,
    },
    "auto_play": {
        AutoPlay.NONE: Trait.NO_AUTO_PLAY | _WITHIN_BOTH,
        AutoPlay.RAYMOND: _WITHIN_BOTH,
        AutoPlay.MICROSOFT: Trait.AUTO_PLAY_WITHIN_SAFE,
        AutoPlay.SAFE: Trait.AUTO_PLAY_WITHIN_SAFE,
        AutoPlay.ALL: _NOTHING,
    },
    "auto_play_at_start": {False: _NOTHING, True: _NOTHING},
    "whole_win": {True: Trait.FREE_MOVES_HOME, False: Trait.PARTIAL_GOAL},
    "counts_moves": {False: Trait.ANY_LENGTH | Trait.FREE_MOVES_HOME, True: _NOTHING},
}
"""The traits that each value of each field of `Setup` and `Rules` gives. The last two are the goal's."""

_NO_PART_IN_PLAY = {"variant", "columns", "free_cells", "numbering", "empty_column_move"}
"""They name a game, lay it out, or say how a move is written."""
_OF_THE_GOAL = {"goal", "cards", "count", "max_moves"}


@dataclass(frozen=True, eq=False)
class Ruleset:
    """All that a verdict depends on, but for where the cards lie. Get one from `ruleset_of`."""

    setup: Setup
    rules: Rules
    shortcuts: frozenset[Shortcut]

    @property
    def forcing(self) -> Shortcut | None:
        """The widest rule by which cards can be sent home at once, if there is one."""
        return next((shortcut for shortcut in FORCING if shortcut in self.shortcuts), None)

    @cached_property
    def at_any_length(self) -> "Ruleset":
        """The game without its limit on moves. What is lost there is lost here."""
        return _ruleset(self.setup, self.rules.without_limit(), False)

    @cached_property
    def counting(self) -> "Ruleset":
        """That game again, for a search that counts moves: it has only the shortcuts that keep lengths."""
        return _ruleset(self.setup, self.rules.without_limit(), True)


def ruleset_of(setup: Setup, rules: Rules) -> Ruleset:
    """Raises `UnknownRuleError`."""
    return _ruleset(setup, rules, rules.goal.max_moves is not None)


@lru_cache(_REMEMBERED)
def _ruleset(setup: Setup, rules: Rules, counts_moves: bool) -> Ruleset:
    values = {"whole_win": rules.goal.is_whole_win, "counts_moves": counts_moves}
    for owner in (setup, rules, rules.goal):
        values |= {each.name: getattr(owner, each.name) for each in fields(owner) if each.compare}
    traits = _NOTHING
    for name in values.keys() - _NO_PART_IN_PLAY - _OF_THE_GOAL:
        if values[name] not in GIVES.get(name, {}):
            raise UnknownRuleError(f"the solver does not know the rule {name} = {values[name]}")
        traits |= GIVES[name][values[name]]
    if any(NEEDS[shortcut] in traits for shortcut in FORCING):
        traits |= Trait.HARMLESS_AUTO_PLAY
    return Ruleset(setup, rules, frozenset(each for each in Shortcut if NEEDS[each] in traits))
