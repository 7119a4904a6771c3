"""What a card may be put on: another card, or an empty column."""

import enum

from freecell_service.game.cards import DECK, KING, SUITS, Card, is_red, rank_of, suit_of


def _one_higher(card: Card) -> range:
    return DECK[rank_of(card) * len(SUITS) :][: len(SUITS)]


class Build(enum.Enum):
    """Which of the cards one rank higher a card may be put on."""

    ALTERNATE_COLOR = "alternating colours"
    SAME_SUIT = "one suit"
    ANY_SUIT = "rank"

    def __init__(self, _: str) -> None:
        self.parents = tuple(frozenset(c for c in _one_higher(card) if self._fits(card, c)) for card in DECK)
        """For each card, those that it may be put on in a column."""

    __hash__ = object.__hash__  # Enum's own is slow Python, and every call looks its game up

    def __repr__(self) -> str:
        return f"Build.{self.name}"

    def _fits(self, card: Card, other: Card) -> bool:
        suits_fit = {
            "ALTERNATE_COLOR": is_red(card) != is_red(other),
            "SAME_SUIT": suit_of(card) == suit_of(other),
            "ANY_SUIT": True,
        }
        return suits_fit[self.name]


class Fill(enum.Enum):
    """What may go to an empty column. Each value is the lowest rank that may."""

    ANY_CARD = 1
    KING = KING
    NONE = KING + 1

    def __init__(self, lowest_rank: int) -> None:
        self.cards = frozenset(card for card in DECK if rank_of(card) >= lowest_rank)

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"Fill.{self.name}"
