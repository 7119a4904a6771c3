"""Where every card lies."""

import enum
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from freecell_service.game.cards import CARD_NAMES, KING, Card, parse_card
from freecell_service.game.deals import deal_columns
from freecell_service.game.errors import NotationError, PositionError
from freecell_service.game.layout import (
    NO_FOUNDATIONS,
    Cells,
    Columns,
    Foundations,
    check_layout,
    fit_cells,
    foundations_under,
    top_cards,
)
from freecell_service.game.moves import COLUMNS, Move, Pile
from freecell_service.game.rules import STANDARD_FREE_CELLS, STANDARD_RULES, Rules
from freecell_service.game.table import Table
from freecell_service.game.text.board_text import format_board, parse_board
from freecell_service.game.text.move_text import format_move


class GameState(enum.Enum):
    PLAYING = enum.auto()
    WON = enum.auto()
    STUCK = enum.auto()
    """There is no legal move at all."""


class Names(NamedTuple):
    """A position as card names, with "" for an empty cell or foundation."""

    columns: list[list[str]]
    cells: list[str]
    foundations: list[str]


class Turn(NamedTuple):
    """What came of a legal move."""

    move: Move
    """The player's move, resolved."""
    automatic_moves: tuple[Move, ...]
    position: "Position"


@dataclass(frozen=True, slots=True, repr=False)
class Position:
    """All 52 cards, checked when it is built. Playing a move gives a new position.

    The position, not `Rules.free_cells`, says how many cells there are.
    """

    columns: Columns
    """Eight columns, buried card first."""
    cells: Cells = (None,) * STANDARD_FREE_CELLS
    """A card or None for each cell of the game."""
    foundations: Foundations = NO_FOUNDATIONS
    """The rank that each suit has reached, in CDHS order."""

    def __post_init__(self) -> None:
        check_layout(self.columns, self.cells, self.foundations)

    @classmethod
    def deal(cls, number: int, free_cells: int = STANDARD_FREE_CELLS) -> Self:
        return cls(deal_columns(number), (None,) * free_cells)

    @classmethod
    def from_text(cls, text: str, free_cells: int | None = None) -> Self:
        """Reads a board. Without `free_cells` the game has four, and text that lists otherwise is refused."""
        return cls(*parse_board(text, free_cells))

    @classmethod
    def from_names(
        cls,
        columns: Iterable[Iterable[str]],
        cells: Iterable[str] = (),
        foundations: Iterable[str] = (),
        free_cells: int | None = None,
    ) -> Self:
        """The inverse of `names`, with foundations in any order. Without `free_cells`, list 0 or 4 cells."""
        return cls(
            tuple([_read_column(number, names) for number, names in enumerate(columns, 1)]),
            fit_cells(_read_places("cells", cells), free_cells),
            foundations_under(_read_places("foundations", foundations)),
        )

    def names(self) -> Names:
        columns = [[CARD_NAMES[card] for card in column] for column in self.columns]
        return Names(columns, _name_places(self.cells), _name_places(top_cards(self.foundations)))

    def is_empty_column(self, pile: Pile) -> bool:
        return pile in COLUMNS and not self.columns[pile - COLUMNS[0]]

    def is_won(self) -> bool:
        return min(self.foundations) == KING

    def state(self, rules: Rules = STANDARD_RULES) -> GameState:
        if self.is_won():
            return GameState.WON
        if None in self.cells or () in self.columns or any(self.table(rules).legal_moves()):
            return GameState.PLAYING
        return GameState.STUCK

    def legal_moves(self, rules: Rules = STANDARD_RULES) -> list[Move]:
        """Every legal source, destination and count, resolved."""
        return list(self.table(rules).legal_moves())

    def play(self, move: Move, rules: Rules = STANDARD_RULES) -> "Position":
        """The position after a move and the automatic ones that follow it. Raises `IllegalMoveError`."""
        return self.turn(move, rules).position

    def turn(self, move: Move, rules: Rules = STANDARD_RULES) -> Turn:
        """Like `play`, and also tells what moved."""
        table = self.table(rules)
        return Turn(table.move(move), tuple(table.auto_play()), Position(*table.layout()))

    def notation(self, move: Move) -> str:
        """A resolved move from this position as text, which reads the same under all rules."""
        return format_move(move, to_empty_column=self.is_empty_column(move.destination))

    def table(self, rules: Rules) -> Table:
        """A copy of the cards that can be moved in place."""
        return Table((self.columns, self.cells, self.foundations), rules)

    def __str__(self) -> str:
        """The board as fc-solve reads it."""
        return format_board((self.columns, self.cells, self.foundations))

    def __repr__(self) -> str:
        return f"Position.from_text({str(self)!r}, free_cells={len(self.cells)})"


def _read_column(number: int, names: Iterable[str]) -> tuple[Card, ...]:
    try:
        return tuple(map(parse_card, names))
    except NotationError as error:
        raise PositionError(f"column {number}: {error}") from None


def _read_places(what: str, names: Iterable[str]) -> list[Card | None]:
    try:
        return [parse_card(name) if name else None for name in names]
    except NotationError as error:
        raise PositionError(f"{what}: {error}") from None


def _name_places(cards: Sequence[Card | None]) -> list[str]:
    return ["" if card is None else CARD_NAMES[card] for card in cards]
