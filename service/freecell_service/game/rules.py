"""The rules in which one app differs from another, other than how the cards are laid out and built."""

import enum
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, cast

from freecell_service.game.building import Build, Fill
from freecell_service.game.cards import KING
from freecell_service.game.errors import GameError
from freecell_service.game.goals import WHOLE_WIN, Goal
from freecell_service.game.variants import Setup, Variant


class Supermove(enum.Enum):
    """How many cards may move at once."""

    STANDARD = enum.auto()
    FREE_CELLS_ONLY = enum.auto()
    WINDOWS_XP = enum.auto()
    SINGLE_CARD = enum.auto()

    __hash__ = object.__hash__  # Enum's own is slow Python, and every search looks its rules up

    def capacity(self, fill: Fill, empty_cells: int, empty_columns: int, *, to_empty_column: bool) -> int:
        """The most cards in one move. `empty_columns` does not count the destination."""
        if fill is not _ANY_CARD:
            empty_columns = 0  # no part of a run could wait in one
        if self is _STANDARD:
            return (empty_cells + 1) << empty_columns
        if self is Supermove.SINGLE_CARD:
            return 1
        if self is Supermove.WINDOWS_XP and not to_empty_column:
            return (empty_cells + 1) * (empty_columns + 1)
        return empty_cells + 1


_STANDARD, _ANY_CARD = Supermove.STANDARD, Fill.ANY_CARD  # Looking a member up is slow Python too.


class AutoPlay(enum.Enum):
    """Which cards go to the foundations by themselves after each move.

    In a game built by suit, every rule but `NONE` sends every card that can go.
    """

    NONE = enum.auto()
    MICROSOFT = enum.auto()
    """Aces, twos, and any card once both foundations of the other colour have reached the rank below it."""
    RAYMOND = enum.auto()
    """A card of rank r, once the other colour has reached r - 2, and the other suit of its own r - 3."""
    SAFE = enum.auto()
    """Whatever `MICROSOFT` or `RAYMOND` would send."""
    ALL = enum.auto()

    __hash__ = object.__hash__

    def sends(self, rank: int, other_colour: int, twin_suit: int) -> bool:
        """Of a card that is next on its foundation, given the ranks that the other foundations all have."""
        by_microsoft = rank <= max(other_colour + 1, 2)
        by_raymond = rank <= min(other_colour + 2, twin_suit + 3)
        match self:
            case AutoPlay.MICROSOFT:
                return by_microsoft
            case AutoPlay.RAYMOND:
                return by_raymond
            case AutoPlay.SAFE:
                return by_microsoft or by_raymond
        return self is AutoPlay.ALL


class EmptyColumnMove(enum.Enum):
    """How many cards go to an empty column when the move does not say."""

    ONE_CARD = enum.auto()
    WINDOWS = enum.auto()
    """As much of the run as the free cells alone can carry."""
    LONGEST_RUN = enum.auto()

    __hash__ = object.__hash__


_LEFT_OUT: Any = object()


@dataclass(frozen=True, slots=True)
class Rules:
    """A new field needs a row in `options.py`, and one in `solver/traits.py` or the solver refuses it."""

    supermove: Supermove = _LEFT_OUT
    """If it is left out it reads as `STANDARD`, until `in_variant` gives it the variant's."""
    auto_play: AutoPlay = AutoPlay.NONE
    empty_column_move: EmptyColumnMove = EmptyColumnMove.ONE_CARD
    take_back: bool = False
    """Whether a foundation's top card may move to a cell or a column. No automatic move follows that."""
    unlimited_runs: bool = False
    """Whether a run moves whatever the room."""
    auto_play_at_start: bool = False
    """Whether auto-play also runs before the first move."""
    goal: Goal = WHOLE_WIN
    """What wins the game. Its limit counts from the position that these rules are used with."""
    _lacks_supermove: bool = field(default=False, compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if self.supermove is _LEFT_OUT:
            object.__setattr__(self, "supermove", Supermove.STANDARD)
            object.__setattr__(self, "_lacks_supermove", True)
        for each in fields(self):
            if not isinstance(value := getattr(self, each.name), wanted := cast(type, each.type)):
                if wanted is Goal:
                    raise TypeError(f"goal must be a freecell_service.Goal, not {value!r}")
                choices = [True, False] if wanted is bool else list(wanted)  # type: ignore[call-overload]
                raise TypeError(f"{each.name} must be one of {', '.join(map(str, choices))}, not {value!r}")
        if self.unlimited_runs and self.supermove is not Supermove.STANDARD:
            raise GameError("runs cannot be unlimited and have a supermove rule too: set only one of the two")

    def capacity(self, fill: Fill, empty_cells: int, empty_columns: int, *, to_empty_column: bool) -> int:
        """The most cards in one move. `empty_columns` does not count the destination."""
        if self.unlimited_runs:
            return KING
        return self.supermove.capacity(fill, empty_cells, empty_columns, to_empty_column=to_empty_column)

    def in_variant(self, variant: Variant) -> "Rules":
        """With the variant's own supermove rule, unless these say how runs move."""
        is_open = self._lacks_supermove and self.supermove is _STANDARD and not self.unlimited_runs
        return replace(self, supermove=Supermove.SINGLE_CARD) if is_open and not variant.moves_runs else self

    def after(self, moves: int) -> "Rules":
        """The rules of a game from the point where so many moves have been made."""
        limit = self.goal.max_moves
        if limit is None and not self.auto_play_at_start:
            return self
        left = None if limit is None else max(limit - moves, 0)
        return replace(self, auto_play_at_start=False, goal=self.goal.within(left))

    def without_limit(self) -> "Rules":
        return self if self.goal.max_moves is None else replace(self, goal=self.goal.within(None))

    def auto_play_can_lose(self, setup: Setup) -> bool:
        """Whether the automatic moves can lose a game that could be won without them, given moves enough."""
        if setup.build is Build.SAME_SUIT or self.auto_play is AutoPlay.NONE:
            return False
        if setup.build is Build.ANY_SUIT:
            return True
        if self.auto_play is AutoPlay.RAYMOND:
            return False
        return self.take_back or self.auto_play is AutoPlay.ALL


STANDARD_RULES = Rules()


@cache
def usual_rules(variant: Variant) -> Rules:
    return STANDARD_RULES.in_variant(variant)


def rules_or_usual(rules: Rules, variant: Variant) -> Rules:
    """A caller's rules, with the variant's for what they leave out."""
    return usual_rules(variant) if rules is STANDARD_RULES else checked_rules(rules).in_variant(variant)


def checked_rules(rules: Rules) -> Rules:
    """The client has a `Rules` too, which is easily given by mistake."""
    if not isinstance(rules, Rules):
        raise TypeError(
            f"rules must be a freecell_service.Rules, not {type(rules).__name__}. To convert the client's, "
            "name the same fields, as in Rules(take_back=True), and give its variant to the position"
        )
    return rules
