"""Where every card lies."""

import enum
import operator
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple, Self

from freecell_service.game.building import Build, Fill
from freecell_service.game.cards import CARD_NAMES, KING, Card, name_places, parse_card, parse_cards
from freecell_service.game.deals import check_dealt_cells, deal_cards, dealt_foundations, lay_out
from freecell_service.game.errors import NotationError, PositionError
from freecell_service.game.finishing import can_finish
from freecell_service.game.layout import (
    NO_FOUNDATIONS,
    Cells,
    Columns,
    Foundations,
    Layout,
    check_column_count,
    check_deck,
    check_layout,
    fit_cells,
    foundations_under,
    top_cards,
)
from freecell_service.game.legal_moves import LegalMoves, each_move, list_moves
from freecell_service.game.moves import Move, Pile
from freecell_service.game.options import Chosen, carried, house_rules_in, write_words
from freecell_service.game.picture import draw
from freecell_service.game.rules import STANDARD_RULES, Rules, checked_rules, rules_or_usual
from freecell_service.game.table import GoalTable, Table
from freecell_service.game.text.board_rules import rules_line
from freecell_service.game.text.board_text import format_board, parse_board
from freecell_service.game.text.move_text import format_move, parse_move
from freecell_service.game.variants import (
    STANDARD_FREE_CELLS,
    STANDARD_SETUP,
    THE_VARIANTS,
    Numbering,
    Setup,
    Variant,
)

_set_field = object.__setattr__


@cache  # every call asks for its position's, and there are few
def _setup(variant: Variant, columns: int, free_cells: int, build: Build, fill: Fill) -> Setup:
    return Setup(variant, columns, free_cells, build=build, fill=fill)


class GameState(enum.Enum):
    PLAYING = enum.auto()
    WON = enum.auto()
    STUCK = enum.auto()
    """There is no legal move at all."""
    OUT_OF_MOVES = enum.auto()
    """The goal is not met, and its moves are used up."""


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
    """A game of the family, and where each of its 52 cards lies. Playing a move gives a new position.

    Only the names on the manual's library page are promised.
    """

    columns: Columns
    """Buried card first."""
    cells: Cells = (None,) * STANDARD_FREE_CELLS
    """A card or None for each cell of the game."""
    foundations: Foundations = NO_FOUNDATIONS
    """The rank that each suit has reached, in CDHS order."""
    variant: Variant = Variant.FREECELL
    build: Build = THE_VARIANTS
    fill: Fill = THE_VARIANTS
    is_start: bool = field(default=True, compare=False)
    """Whether play has yet to begin, so that `auto_play_at_start` is still to come."""

    def __post_init__(self) -> None:
        _set_field(self, "build", self.build or self.variant.build)
        _set_field(self, "fill", self.fill or self.variant.fill)
        check_layout(self.columns, self.cells, self.foundations, self.variant)

    @classmethod
    def deal(
        cls,
        number: int,
        *,
        variant: Variant | str | None = None,
        columns: int | None = None,
        free_cells: int | None = None,
        build: Build | str | None = None,
        fill: Fill | str | None = None,
        numbering: Numbering | str = Numbering.MICROSOFT,
    ) -> Self:
        """A numbered deal: of FreeCell, and with the variant's piles and rules, unless told otherwise."""
        return cls.from_deal(
            operator.index(number), Setup.of(variant, columns, free_cells, numbering, build=build, fill=fill)
        )

    @classmethod
    def from_deck(
        cls,
        cards: Iterable[str] | str,
        *,
        variant: Variant | str | None = None,
        columns: int | None = None,
        free_cells: int | None = None,
        build: Build | str | None = None,
        fill: Fill | str | None = None,
        numbering: Numbering | str = Numbering.MICROSOFT,
    ) -> Self:
        """Deals the 52 cards, given by name, in this order. The game is given as for `deal`."""
        setup = Setup.of(variant, columns, free_cells, numbering, build=build, fill=fill)
        check_dealt_cells(setup)
        deck = _read_places("the deck", cards.replace(",", " ").split() if isinstance(cards, str) else cards)
        check_deck([("the deck", deck)])
        piles, cells = lay_out([card for card in deck if card is not None], setup, None)
        return cls(piles, cells, dealt_foundations(setup), setup.variant, setup.build, setup.fill)

    @classmethod
    def parse(
        cls,
        text: str,
        *,
        variant: Variant | str | None = None,
        columns: int | None = None,
        free_cells: int | None = None,
        build: Build | str | None = None,
        fill: Fill | str | None = None,
    ) -> Self:
        """Reads a board. What is given here, as for `deal`, wins over the board's `Rules:` line.

        A position holds no house rules, so a board that has some needs `parse_with_rules`.
        """
        position, rules = cls.parse_with_rules(
            text, variant=variant, columns=columns, free_cells=free_cells, build=build, fill=fill
        )
        if lost := write_words(house_rules_in(carried(position.setup, rules))):
            raise PositionError(
                f"this board has house rules ({lost}), which a position does not hold: "
                "read it with Position.parse_with_rules, and pass its rules on as rules="
            )
        return position

    @classmethod
    def parse_with_rules(
        cls,
        text: str,
        *,
        variant: Variant | str | None = None,
        columns: int | None = None,
        free_cells: int | None = None,
        build: Build | str | None = None,
        fill: Fill | str | None = None,
    ) -> tuple[Self, Rules]:
        """Like `parse`, and also gives the board's house rules. It is the inverse of `text`."""
        Setup.of(variant, columns, free_cells, build=build, fill=fill)  # A fault in these is not the board's.
        given = {
            "variant": variant,
            "columns": columns,
            "free_cells": free_cells,
            "build": build,
            "fill": fill,
        }
        return cls.read(text, {name: value for name, value in given.items() if value is not None})[::2]

    @classmethod
    def read(cls, text: str, request: Chosen) -> tuple[Self, Setup, Rules]:
        """A board and its game, in which the request's options win over the board's."""
        layout, setup, rules = parse_board(text, request)
        return cls(*layout, setup.variant, setup.build, setup.fill), setup, rules

    @classmethod
    def from_deal(cls, number: int, setup: Setup) -> Self:
        return cls._trusted(deal_cards(number, setup), setup, is_start=True)

    @classmethod
    def from_names(
        cls,
        columns: Iterable[Iterable[str]],
        cells: Iterable[str] = (),
        foundations: Iterable[str] = (),
        setup: Setup = STANDARD_SETUP,
    ) -> Self:
        """The inverse of `names`, with foundations in any order."""
        piles = _read_columns(columns)
        check_column_count(len(piles), setup)
        return cls(
            piles,
            fit_cells(_read_places("cells", cells), setup),
            foundations_under(_read_places("foundations", foundations)),
            setup.variant,
            setup.build,
            setup.fill,
        )

    @property
    def setup(self) -> Setup:
        return _setup(self.variant, len(self.columns), len(self.cells), self.build, self.fill)

    @property
    def key(self) -> Hashable:
        """Equal for positions that differ only in the order of their cells or columns."""
        game = self.variant, self.build, self.fill, len(self.cells)
        return game, tuple(sorted(self.columns)), frozenset(self.cells)

    @property
    def is_won(self) -> bool:
        """Whether all the cards are home. Under a goal, ask `state`."""
        return min(self.foundations) == KING

    @property
    def can_finish(self) -> bool:
        """Whether the game is not won yet, and moves to the foundations alone win it."""
        return self.can_finish_under(STANDARD_RULES)

    def can_finish_under(self, rules: Rules) -> bool:
        """The same for the rules' goal, within its limit."""
        return can_finish(self._layout(), self.build, rules)

    def rules_or_usual(self, rules: Rules) -> Rules:
        """Rules that are left out are the variant's."""
        return rules_or_usual(rules, self.variant)

    def names(self) -> Names:
        columns = [[CARD_NAMES[card] for card in column] for column in self.columns]
        return Names(columns, name_places(self.cells), name_places(top_cards(self.foundations)))

    def is_empty_column(self, pile: Pile) -> bool:
        return pile <= len(self.columns) and not self.columns[pile - 1]

    def state(self, rules: Rules = STANDARD_RULES) -> GameState:
        if rules.goal.is_met(self.foundations):
            return GameState.WON
        if rules.goal.max_moves == 0:
            return GameState.OUT_OF_MOVES
        if None in self.cells or any(each_move(self._layout(), self.setup, rules)):
            return GameState.PLAYING
        return GameState.STUCK

    def legal_moves(self, rules: Rules = STANDARD_RULES, *, distinct: bool = False) -> LegalMoves:
        """Every legal source, destination and count, resolved. `in` finds a move given as text, too.

        With `distinct`, only the first of the moves that lead to one `key`, and none that keeps the key.
        """
        here = self.begin(rules := self.rules_or_usual(rules))
        moves = list_moves(here._layout(), self.setup, rules)
        if distinct:
            firsts = {here.play(move, rules).key: move for move in reversed(moves)}
            firsts.pop(here.key, None)
            moves = sorted(firsts.values())
        return LegalMoves(moves, partial(here._resolve, rules))

    def begin(self, rules: Rules) -> "Position":
        """Where the next move is made: here, but for a start, which gets `rules.auto_play_at_start` first."""
        if not (checked_rules(rules).auto_play_at_start and self.is_start):
            return self
        table = self.table(rules)
        table.auto_play()
        return self.after(table)

    def play(self, move: Move | str, rules: Rules = STANDARD_RULES) -> "Position":
        """The position after a move and the automatic ones that follow it. Raises `IllegalMoveError`.

        A position counts no moves: under a limit, go on with `rules.after(1)`.
        """
        rules = self.rules_or_usual(rules)
        table = self.begin(rules).table(rules)
        table.play(self._read(move))
        return self.after(table)

    def turn(self, move: Move, rules: Rules = STANDARD_RULES) -> Turn:
        """Like `play`, and also tells what moved."""
        table = self.begin(rules).table(rules)
        move = table.move(move)
        return Turn(move, tuple(table.auto_play(move)), self.after(table))

    def notation(self, move: Move) -> str:
        """A resolved move from this position as text, which reads the same under all rules."""
        return format_move(move, len(self.columns), to_empty_column=self.is_empty_column(move.destination))

    def table(self, rules: Rules) -> Table:
        """A copy of the cards that can be moved in place."""
        return (Table if rules.goal.is_plain else GoalTable)(self._layout(), self.setup, rules)

    def _layout(self) -> Layout:
        return self.columns, self.cells, self.foundations

    def _read(self, move: Move | str) -> Move:
        if isinstance(move, Move):
            return move
        if isinstance(move, str):
            return parse_move(move, self.setup)
        raise TypeError(f'a move is text, such as "83", or one of legal_moves(), not {type(move).__name__}')

    def _resolve(self, rules: Rules, move: Move | str) -> Move:
        return self.table(rules).move(self._read(move))

    def after(self, table: Table) -> "Position":
        """The position that a copy from `table` has come to."""
        return self._trusted(table.layout(), self, is_start=False)

    @classmethod
    def _trusted(cls, layout: Layout, game: "Setup | Position", *, is_start: bool) -> Self:
        """Deals and moves lose no card, so this skips the check of the deck, which costs more than they."""
        position = object.__new__(cls)
        _set_field(position, "columns", layout[0])
        _set_field(position, "cells", layout[1])
        _set_field(position, "foundations", layout[2])
        _set_field(position, "variant", game.variant)
        _set_field(position, "build", game.build)
        _set_field(position, "fill", game.fill)
        _set_field(position, "is_start", is_start)
        return position

    def _repr_svg_(self) -> str:
        return draw(self._layout())

    def text(self, rules: Rules = STANDARD_RULES) -> str:
        """The board as fc-solve reads it, and the `Rules:` line of the game from here on."""
        rules = self.rules_or_usual(rules)
        if rules.auto_play_at_start and not self.is_start:
            rules = rules.after(0)
        return format_board(self._layout()) + rules_line(self.setup, rules)

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"Position.parse({str(self)!r})"


def _read_columns(columns: Iterable[Iterable[str]]) -> Columns:
    piles = []
    for number, names in enumerate(columns, 1):
        try:
            piles.append(parse_cards(names))
        except NotationError as error:
            raise PositionError(f"column {number}: {error}") from None
    return tuple(piles)


def _read_places(what: str, names: Iterable[str]) -> list[Card | None]:
    try:
        return [parse_card(name) if name else None for name in names]
    except NotationError as error:
        raise PositionError(f"{what}: {error}") from None
