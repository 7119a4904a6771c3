"""A card is a number from 0 to 51: (rank - 1) * 4 + suit, with the suits in CDHS order."""

from collections.abc import Iterable
from typing import TypeAlias

from freecell_service.game.errors import NotationError, quote

Card: TypeAlias = int

RANKS = "A23456789TJQK"
SUITS = "CDHS"
SUIT_SYMBOLS = "♣♦♥♠♧♢♡♤❤"
KING = len(RANKS)
DECK = range(KING * len(SUITS))
CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
"""Each card's name, from `AC` to `KS`."""

SUIT_WORDS = ("clubs", "diamonds", "hearts", "spades")
RANK_WORDS = ("ace", *map(str, range(2, 11)), "jack", "queen", "king")
RED_SUITS = (1, 2)
BLACK_SUITS = (0, 3)

_CARDS_BY_NAME = {name: card for card, name in enumerate(CARD_NAMES)}
_PLAIN_SUITS = str.maketrans(SUIT_SYMBOLS, SUITS * 2 + "H", "\ufe0e\ufe0f")


def make_card(rank: int, suit: int) -> Card:
    return (rank - 1) * len(SUITS) + suit


def rank_of(card: Card) -> int:
    """From 1 for an ace to 13 for a king."""
    return card // len(SUITS) + 1


def suit_of(card: Card) -> int:
    """An index into `SUITS`."""
    return card % len(SUITS)


def is_red(card: Card) -> bool:
    return suit_of(card) in RED_SUITS


def card_in_words(card: Card) -> str:
    """Such as "the queen of hearts"."""
    return f"the {RANK_WORDS[rank_of(card) - 1]} of {SUIT_WORDS[suit_of(card)]}"


def card_with_symbol(card: Card) -> str:
    """Such as "Q♥" or "10♠"."""
    return RANKS[rank_of(card) - 1].replace("T", "10") + SUIT_SYMBOLS[suit_of(card)]


def name_places(cards: Iterable[Card | None]) -> list[str]:
    """With "" for an empty cell or foundation."""
    return ["" if card is None else CARD_NAMES[card] for card in cards]


def find_card(text: str) -> Card | None:
    """The card that is written as `TH`, `10h` or `10♥`, if the text is one."""
    card = _CARDS_BY_NAME.get(text)
    if card is None:
        return _CARDS_BY_NAME.get(text.strip().translate(_PLAIN_SUITS).upper().replace("10", "T"))
    return card


def parse_card(text: str) -> Card:
    """Like `find_card`, but raises `NotationError`."""
    card = find_card(text)
    if card is None:
        advice = f"write a rank ({RANKS}), then a suit ({SUITS})"
        if text.endswith("?"):
            advice = "if it had a suit symbol, save the file as UTF-8 to keep it"
        raise NotationError(f"{quote(text)} is not a card: {advice}")
    return card


def parse_cards(texts: Iterable[str]) -> tuple[Card, ...]:
    return tuple(map(_read_card, texts))


class _Spellings(dict[str, Card]):
    """Every request's position is read through this, so plain names take no call of a Python function."""

    __missing__ = staticmethod(parse_card)


_read_card = _Spellings(_CARDS_BY_NAME).__getitem__
