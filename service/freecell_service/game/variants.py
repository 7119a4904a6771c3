"""The games of the family, as data, and the one value that says which game is played."""

import enum
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from freecell_service.game.cards import DECK, KING, Card, is_red, parse_cards, rank_of, suit_of
from freecell_service.game.errors import GameError, quote
from freecell_service.game.moves import CELLS, COLUMNS, FOUNDATION, Pile

STANDARD_COLUMNS, STANDARD_FREE_CELLS = 8, 4
MIN_COLUMNS, MAX_COLUMNS = 4, len(COLUMNS)
MAX_FREE_CELLS = len(CELLS)

_TWOS_AND_ACES = parse_cards(["2C", "2S", "2H", "2D", "AC", "AS", "AH", "AD"])


class Definition(NamedTuple):
    """A new field also needs its row in `solver/traits.py`. Until then the solver refuses the game."""

    title: str
    peer_name: str
    builds_by_suit: bool = False
    kings_only: bool = False
    columns: int = STANDARD_COLUMNS
    free_cells: int = STANDARD_FREE_CELLS
    dealt_cells: tuple[int, ...] = ()
    dealt_first: tuple[Card, ...] = ()


class Variant(enum.Enum):
    """A game of the family. The rules and the solver know nothing of one but its attributes."""

    FREECELL = Definition("FreeCell", "freecell")
    BAKERS_GAME = Definition("Baker's Game", "bakers_game", builds_by_suit=True)
    BAKERS_GAME_KINGS_ONLY = Definition(
        "Kings-only Baker's Game", "ko_bakers_game", builds_by_suit=True, kings_only=True
    )
    EIGHT_OFF = Definition(
        "Eight Off", "eight_off", builds_by_suit=True, kings_only=True, free_cells=8, dealt_cells=(0, 2, 4, 6)
    )
    SEAHAVEN_TOWERS = Definition(
        "Seahaven Towers", "seahaven", builds_by_suit=True, kings_only=True, columns=10, dealt_cells=(1, 2)
    )
    FORECELL = Definition("ForeCell", "forecell", kings_only=True, dealt_cells=(0, 1, 2, 3))
    CHALLENGE = Definition("Challenge FreeCell", "challenge_freecell", dealt_first=_TWOS_AND_ACES)
    SUPER_CHALLENGE = Definition(
        "Super Challenge FreeCell", "super_challenge_freecell", kings_only=True, dealt_first=_TWOS_AND_ACES
    )

    def __init__(self, *values: object) -> None:
        self.definition = row = Definition._make(values)
        self.title = row.title
        self.peer_name = row.peer_name
        """The game's name in fc-solve and pysol-cards."""
        self.builds_by_suit = row.builds_by_suit
        """If not, runs alternate in colour."""
        self.kings_only = row.kings_only
        """Whether only a king, or a run that starts with one, may fill an empty column."""
        self.columns, self.free_cells = row.columns, row.free_cells
        self.dealt_cells = row.dealt_cells
        """The cells, counted from 0, that get the last cards of a deal."""
        self.dealt_first = row.dealt_first
        """The cards that a numbered deal takes out of the shuffle, and deals before the others."""
        any_count = range(MIN_COLUMNS, MAX_COLUMNS + 1)
        self.column_counts = range(self.columns, self.columns + 1) if self.dealt_cells else any_count
        self.parents = tuple(frozenset(c for c in DECK if self._builds_on(card, c)) for card in DECK)
        """For each card, those that it may be put on in a column."""
        self.column_fillers = frozenset(c for c in DECK if rank_of(c) == KING or not self.kings_only)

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
        choices = ", ".join(variant.name.lower() for variant in cls)
        raise GameError(f"there is no variant {quote(name)}: choose from {choices}")

    def _builds_on(self, card: Card, other: Card) -> bool:
        suits_fit = suit_of(card) == suit_of(other) if self.builds_by_suit else is_red(card) != is_red(other)
        return suits_fit and rank_of(card) + 1 == rank_of(other)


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

    @classmethod
    def of(cls, numbering: "Numbering | str") -> "Numbering":
        if isinstance(numbering, Numbering):
            return numbering
        if (name := str(numbering).upper()) not in cls.__members__:
            choices = ", ".join(cls.__members__).lower()
            raise GameError(f"there is no numbering {quote(str(numbering))}: choose from {choices}")
        return cls[name]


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

    def __post_init__(self) -> None:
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
    ) -> Self:
        """FreeCell unless a variant is given, with the variant's columns and cells unless those are."""
        stated = Stated.NOTHING if variant is None else Stated.VARIANT
        variant = Variant.FREECELL if variant is None else Variant.of(variant)
        return cls(
            variant,
            variant.columns if columns is None else columns,
            variant.free_cells if free_cells is None else free_cells,
            stated if free_cells is None else Stated.CELLS,
            Numbering.of(numbering),
        )

    @property
    def is_standard(self) -> bool:
        """Whether it is FreeCell with eight columns and four cells, in any numbering."""
        return (self.variant, self.columns, self.free_cells) == (
            Variant.FREECELL,
            STANDARD_COLUMNS,
            STANDARD_FREE_CELLS,
        )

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
