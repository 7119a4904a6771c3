"""What the game refuses, and why. Unreadable and illegal are different errors."""

import enum
from typing import NamedTuple

_LONGEST_QUOTE = 12


class ViolationReason(enum.Enum):
    """The rules that a move can break. A move that breaks several is given the first."""

    GAME_ALREADY_WON = enum.auto()
    OUT_OF_MOVES = enum.auto()
    NO_SUCH_CELL = enum.auto()
    FROM_FOUNDATION = enum.auto()
    SAME_PILE = enum.auto()
    SOURCE_EMPTY = enum.auto()
    WRONG_CARD = enum.auto()
    CELL_OCCUPIED = enum.auto()
    NOT_A_RUN = enum.auto()
    WRONG_RANK = enum.auto()
    WRONG_COLOR = enum.auto()
    WRONG_SUIT = enum.auto()
    KINGS_ONLY = enum.auto()
    COLUMN_STAYS_EMPTY = enum.auto()
    NOT_NEXT_ON_FOUNDATION = enum.auto()
    TOO_MANY_CARDS = enum.auto()


class Violation(NamedTuple):
    reason: ViolationReason
    message: str
    """A sentence fit to show a player."""
    max_cards: int = 0
    """With `TOO_MANY_CARDS`, how many could have moved."""
    card: int | None = None
    """The deepest card that would move, if known."""
    target: int | None = None
    """The card that it would lie on, or that holds the cell."""


class GameError(ValueError):
    """Input that is not FreeCell. The message names the cause and quotes only a few characters."""


class DealNumberError(GameError):
    """No deal has this number."""


class PositionError(GameError):
    """A board with an unreadable, missing or repeated card, or of the wrong shape."""


class NotationError(GameError):
    """A move or a card that cannot be read, or a move that names a column that the game lacks."""


class IllegalMoveError(GameError):
    """A readable move that breaks a rule. `index` counts from 0 among the moves that were replayed."""

    def __init__(self, violation: Violation, index: int | None = None) -> None:
        super().__init__(violation, index)
        self.violation = violation
        self.index = index

    def __str__(self) -> str:
        subject = "the move" if self.index is None else f"move {self.index + 1}"
        return f"{subject} is illegal: {self.violation.message}"


def quote(text: str) -> str:
    """The start of a caller's text, safe to put in a message."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")
