"""The games of the family, as data, and the one value that says which game is played."""

import enum
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self, TypeVar

from freecell_service.game.building import Build, Fill
from freecell_service.game.cards import Card, parse_cards
from freecell_service.game.errors import GameError, quote
from freecell_service.game.moves import CELLS, COLUMNS, FOUNDATION, Pile

STANDARD_COLUMNS, STANDARD_FREE_CELLS = 8, 4
MIN_COLUMNS, MAX_COLUMNS = 4, len(COLUMNS)
MAX_FREE_CELLS = len(CELLS)

_TWOS_AND_ACES = parse_cards(["2C", "2S", "2H", "2D", "AC", "AS", "AH", "AD"])
_ACES = parse_cards(["AC", "AD", "AH", "AS"])
_NOT_PLAYED = {
    ("Citadel",): "its deal sends cards home; give its board, with the variant beleaguered_castle",
    ("Good Measure",): "its deal is its own; give its board, with the variant bakers_dozen and 10 columns",
    ("Cruel",): "it deals again during play",
    ("Fan",): "it has 18 columns",
    ("Simple Simon",): "only whole suits go home in it",
    ("Penguin",): "its ranks wrap from king to ace",
    ("Der Katzenschwanz", "der_katz"): "it has two decks",
    ("Die Schlange",): "it has two decks",
    ("Double FreeCell",): "it has two decks",
    ("Triple FreeCell",): "it has three decks",
}
"""The other presets of fc-solve, and the other relatives that people ask for."""
_Member = TypeVar("_Member", bound=enum.Enum)

THE_VARIANTS: Any = None
"""The default of a field that takes the variant's value."""


class Definition(NamedTuple):
    title: str
    peer_name: str
    build: Build = Build.ALTERNATE_COLOR
    fill: Fill = Fill.ANY_CARD
    columns: int = STANDARD_COLUMNS
    free_cells: int = STANDARD_FREE_CELLS
    dealt_cells: tuple[int, ...] = ()
    dealt_first: tuple[Card, ...] = ()
    dealt_home: tuple[Card, ...] = ()
    sinks_kings: bool = False
    moves_runs: bool = True


class Variant(enum.Enum):
    """A game of the family: a way to deal, and defaults. Nothing is known of one but its attributes."""

    FREECELL = Definition("FreeCell", "freecell")
    BAKERS_GAME = Definition("Baker's Game", "bakers_game", Build.SAME_SUIT)
    BAKERS_GAME_KINGS_ONLY = Definition(
        "Kings-only Baker's Game", "ko_bakers_game", Build.SAME_SUIT, Fill.KING
    )
    EIGHT_OFF = Definition(
        "Eight Off", "eight_off", Build.SAME_SUIT, Fill.KING, free_cells=8, dealt_cells=(0, 2, 4, 6)
    )
    SEAHAVEN_TOWERS = Definition(
        "Seahaven Towers", "seahaven", Build.SAME_SUIT, Fill.KING, columns=10, dealt_cells=(1, 2)
    )
    FORECELL = Definition("ForeCell", "forecell", fill=Fill.KING, dealt_cells=(0, 1, 2, 3))
    CHALLENGE = Definition("Challenge FreeCell", "challenge_freecell", dealt_first=_TWOS_AND_ACES)
    SUPER_CHALLENGE = Definition(
        "Super Challenge FreeCell", "super_challenge_freecell", fill=Fill.KING, dealt_first=_TWOS_AND_ACES
    )
    BELEAGUERED_CASTLE = Definition(
        "Beleaguered Castle",
        "beleaguered_castle",
        Build.ANY_SUIT,
        free_cells=0,
        dealt_home=_ACES,
        moves_runs=False,
    )
    STREETS_AND_ALLEYS = Definition(
        "Streets and Alleys", "streets_and_alleys", Build.ANY_SUIT, free_cells=0, moves_runs=False
    )
    BAKERS_DOZEN = Definition(
        "Baker's Dozen",
        "bakers_dozen",
        Build.ANY_SUIT,
        Fill.NONE,
        columns=13,
        free_cells=0,
        sinks_kings=True,
        moves_runs=False,
    )

    def __init__(self, *values: object) -> None:
        row = Definition._make(values)
        self.title = row.title
        self.peer_name = row.peer_name
        """The game's name in fc-solve and pysol-cards."""
        self.build, self.fill = row.build, row.fill
        self.columns, self.free_cells = row.columns, row.free_cells
        self.dealt_cells = row.dealt_cells
        """The cells, counted from 0, that get the last cards of a deal."""
        self.dealt_first = row.dealt_home + row.dealt_first
        """The cards that a numbered deal takes out of the shuffle, and deals before the others."""
        self.dealt_home = row.dealt_home
        """Those of them that go to the foundations."""
        self.sinks_kings = row.sinks_kings
        """Whether the shuffle is dealt backwards, and the kings then go to the bottom of their columns."""
        self.moves_runs = row.moves_runs
        """If not, by default one card moves at a time."""
        any_count = range(MIN_COLUMNS, MAX_COLUMNS + 1)
        self.column_counts = range(self.columns, self.columns + 1) if self.dealt_cells else any_count

    __hash__ = object.__hash__  # Enum's own is slow Python, and every call looks its game up

    def __repr__(self) -> str:
        return f"Variant.{self.name}"

    @property
    def word(self) -> str:
        """Its name on the command line and in stored files, such as `bakers-game`."""
        return self.name.lower().replace("_", "-")

    @classmethod
    def of(cls, variant: "Variant | str") -> "Variant":
        return variant if isinstance(variant, Variant) else cls.named(str(variant))

    @classmethod
    def named(cls, name: str) -> "Variant":
        """Takes our names and fc-solve's, whatever their case, spaces and punctuation."""
        for variant in cls:
            if letters(name) in map(letters, (variant.name, variant.title, variant.peer_name)):
                return variant
        for names, reason in _NOT_PLAYED.items():
            if letters(name) in map(letters, names):
                raise GameError(f"{names[0]} is not played, because {reason}")
        if letters(name).startswith("relaxed"):
            raise GameError(
                "a relaxed game is a variant with a house rule: name that, and set unlimited_runs"
            )
        choices = ", ".join(variant.name.lower() for variant in cls)
        raise GameError(f"there is no variant {quote(name)}: choose from {choices}")


def letters(name: str) -> str:
    """What is left of a name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.lower()))


class Numbering(enum.Enum):
    """How a number becomes cards. Each value is the last deal."""

    MICROSOFT = 2**33 - 1
    PYSOLFC = 10**20
    KPATIENCE = 2**31 - 1

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"Numbering.{self.name}"

    @property
    def last_deal(self) -> int:
        return self.value


def member(members: type[_Member], name: _Member | str) -> _Member:
    """A member, or the one of this name, whatever its case and punctuation."""
    if isinstance(name, members):
        return name
    for each in members:
        if letters(each.name) == letters(str(name)):
            return each
    choices = ", ".join(members.__members__).lower()
    raise GameError(f"there is no {members.__name__.lower()} {quote(str(name))}: choose from {choices}")


class Stated(enum.Enum):
    """What a caller has said about the number of cells. It decides how many a board may list."""

    NOTHING = enum.auto()
    VARIANT = enum.auto()
    CELLS = enum.auto()


@dataclass(frozen=True, slots=True)
class Setup:
    """Which game is played, on how many piles, and how its numbered deals are laid out."""

    variant: Variant
    columns: int
    free_cells: int
    stated: Stated = field(default=Stated.CELLS, compare=False, repr=False)
    numbering: Numbering = Numbering.MICROSOFT
    build: Build = THE_VARIANTS
    fill: Fill = THE_VARIANTS

    def __post_init__(self) -> None:
        object.__setattr__(self, "build", self.build or self.variant.build)
        object.__setattr__(self, "fill", self.fill or self.variant.fill)
        variant, columns, cells = self.variant, self.columns, self.free_cells
        if not _is_count(cells, range(MAX_FREE_CELLS + 1)):
            raise GameError(f"free_cells must be from 0 to {MAX_FREE_CELLS}, not {cells!r}")
        if not _is_count(columns, counts := variant.column_counts):
            allowed = f"from {counts[0]} to {counts[-1]}" if counts[1:] else f"{counts[0]} in {variant.title}"
            raise GameError(f"columns must be {allowed}, not {columns!r}")

    @classmethod
    def of(
        cls,
        variant: Variant | str | None = None,
        columns: int | None = None,
        free_cells: int | None = None,
        numbering: Numbering | str = Numbering.MICROSOFT,
        *,
        build: Build | str | None = None,
        fill: Fill | str | None = None,
    ) -> Self:
        """FreeCell unless a variant is given, and the variant's own for whatever else is not."""
        stated = Stated.NOTHING if variant is None else Stated.VARIANT
        variant = Variant.FREECELL if variant is None else Variant.of(variant)
        return cls(
            variant,
            variant.columns if columns is None else columns,
            variant.free_cells if free_cells is None else free_cells,
            stated if free_cells is None else Stated.CELLS,
            member(Numbering, numbering),
            member(Build, build or variant.build),
            member(Fill, fill or variant.fill),
        )

    @property
    def is_standard(self) -> bool:
        """Whether it is FreeCell with its usual piles and rules, in any numbering."""
        return replace(self, numbering=Numbering.MICROSOFT) == STANDARD_SETUP

    @property
    def parents(self) -> tuple[frozenset[Card], ...]:
        """For each card, those that it may be put on in a column."""
        return self.build.parents

    @property
    def column_fillers(self) -> frozenset[Card]:
        """The cards that may go to an empty column."""
        return self.fill.cards

    @property
    def dealt_cells(self) -> tuple[int, ...]:
        """The cells, counted from 0, that a deal fills."""
        cells = self.variant.dealt_cells
        return tuple(range(len(cells))) if self.numbering is Numbering.KPATIENCE else cells

    @property
    def piles(self) -> tuple[Pile, ...]:
        return (*COLUMNS[: self.columns], *CELLS[: self.free_cells], FOUNDATION)


def _is_count(value: object, counts: range) -> bool:
    return hasattr(value, "__index__") and value in counts


STANDARD_SETUP = Setup.of()
