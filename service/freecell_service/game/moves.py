"""Piles, and moves between them."""

import enum
from functools import cache
from typing import NamedTuple

from freecell_service.game.cards import CARD_NAMES, Card


class Pile(enum.IntEnum):
    """A place for cards, numbered as in the gRPC contract."""

    COLUMN_1 = 1
    COLUMN_2 = 2
    COLUMN_3 = 3
    COLUMN_4 = 4
    COLUMN_5 = 5
    COLUMN_6 = 6
    COLUMN_7 = 7
    COLUMN_8 = 8
    COLUMN_9 = 9
    COLUMN_10 = 10
    COLUMN_11 = 11
    COLUMN_12 = 12
    COLUMN_13 = 13
    CELL_A = 101
    CELL_B = 102
    CELL_C = 103
    CELL_D = 104
    CELL_E = 105
    CELL_F = 106
    CELL_G = 107
    CELL_K = 108
    CELL_L = 109
    CELL_M = 110
    FOUNDATION = 201

    def __repr__(self) -> str:
        return f"Pile.{self.name}"

    @property
    def symbol(self) -> str:
        """The pile in move text: `1` to `13`, `a` to `g` and `k` to `m`, or `h`."""
        return SYMBOLS[self]

    @property
    def in_words(self) -> str:
        """Such as "column 3", "cell a" or "the foundation"."""
        if self is FOUNDATION:
            return "the foundation"
        return f"{'column' if self in COLUMNS else 'cell'} {self.symbol}"


COLUMNS = tuple(pile for pile in Pile if pile < Pile.CELL_A)
CELLS = tuple(pile for pile in Pile if Pile.CELL_A <= pile < Pile.FOUNDATION)
FOUNDATION = Pile.FOUNDATION
SYMBOLS = {pile: str(pile.value) for pile in COLUMNS} | {pile: pile.name[-1].lower() for pile in CELLS}
SYMBOLS[FOUNDATION] = "h"
MOST_UNDASHED_COLUMNS = 10
"""With more columns, `112` could be 1-12 or 11-2."""


class Move(NamedTuple):
    """A move may leave `count` and `card` to the rules. One that has both is *resolved*."""

    source: Pile
    destination: Pile
    count: int = 0  # type: ignore[assignment]  # hides tuple.count, which a move has no use for
    """How many cards move, or 0 if not given."""
    card: Card | None = None
    """The deepest card that moves."""

    @staticmethod
    @cache
    def resolved(source: Pile, destination: Pile, count: int, card: Card) -> "Move":
        """For a legal move. Finding one of the few thousand is quicker than making it."""
        return Move(Pile(source), Pile(destination), int(count), card)

    def __str__(self) -> str:
        """Such as "3a", "26v3" for several cards, or "h3:5H" for a card that is taken back."""
        columns = max(pile if pile in COLUMNS else 0 for pile in self[:2])
        return self.text(columns, with_count=self.count > 1)

    def text(self, columns: int, *, with_count: bool) -> str:
        """As it is written in a game of so many columns."""
        source, destination = SYMBOLS[self.source], SYMBOLS[self.destination]
        dash = "-" if columns > MOST_UNDASHED_COLUMNS and (source[1:] or destination[1:]) else ""
        text = source + dash + destination + (f"v{self.count:x}" if with_count else "")
        return (
            f"{text}:{CARD_NAMES[self.card]}" if self.source is FOUNDATION and self.card is not None else text
        )

    def __repr__(self) -> str:
        return f"<Move {self}>" if self.card is None else f"<Move {self}: {CARD_NAMES[self.card]}>"
