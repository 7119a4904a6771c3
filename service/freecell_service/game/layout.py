"""What makes an arrangement of cards a FreeCell position, however it was written."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypeAlias

from freecell_service.game.cards import (
    CARD_NAMES,
    DECK,
    KING,
    SUIT_WORDS,
    SUITS,
    Card,
    make_card,
    rank_of,
    suit_of,
)
from freecell_service.game.errors import PositionError
from freecell_service.game.moves import CELLS, COLUMNS
from freecell_service.game.rules import MAX_FREE_CELLS, STANDARD_FREE_CELLS

Columns: TypeAlias = tuple[tuple[Card, ...], ...]
Cells: TypeAlias = tuple[Card | None, ...]
Foundations: TypeAlias = tuple[int, ...]
Layout: TypeAlias = tuple[Columns, Cells, Foundations]
Place: TypeAlias = tuple[str, Sequence[Card | None]]
"""Cards with the words that tell a person where to find them, such as "line 3"."""

NO_FOUNDATIONS = (0,) * len(SUITS)

_WHOLE_DECK = frozenset(DECK)
_MOST_CARDS_NAMED = 8
_MOST_PLACES_NAMED = 3


def check_layout(columns: Columns, cells: Cells, foundations: Foundations) -> None:
    if len(columns) != len(COLUMNS):
        raise PositionError(f"a position has {len(COLUMNS)} columns, not {len(columns)}")
    if len(cells) > MAX_FREE_CELLS:
        raise PositionError(f"a position has at most {MAX_FREE_CELLS} cells, not {len(cells)}")
    if len(foundations) != len(SUITS) or min(foundations) < 0 or max(foundations) > KING:
        raise PositionError(f"the foundations must be {len(SUITS)} ranks from 0 to {KING}")
    home = cards_at_home(foundations)
    if not _is_whole_deck([*chain(*columns), *[card for card in cells if card is not None], *home]):
        contents = zip(COLUMNS + CELLS, [*columns, *([card] for card in cells)], strict=False)
        check_deck([*((pile.in_words, held) for pile, held in contents), ("the foundations", home)])


def check_deck(places: Sequence[Place]) -> None:
    """Raises unless the places hold each card once, naming both the repeated and the missing cards."""
    if _is_whole_deck([card for _, cards in places for card in cards if card is not None]):
        return
    found: dict[Card, list[str]] = {card: [] for card in DECK}
    for place, cards in places:
        for card in cards:
            if card in found:
                found[card].append(place)
            elif card is not None:
                raise PositionError(f"{place}: {card!r} is not a card")
    repeated = [
        f"{CARD_NAMES[card]} ({_some(where, _MOST_PLACES_NAMED)})"
        for card, where in found.items()
        if where[1:]
    ]
    missing = [CARD_NAMES[card] for card, where in found.items() if not where]
    faults = [
        f"{_some(names, _MOST_CARDS_NAMED)} {'are' if names[1:] else 'is'} {fault}"
        for names, fault in ((repeated, "repeated"), (missing, "missing"))
        if names
    ]
    raise PositionError(", and ".join(faults))


def _is_whole_deck(cards: list[Card]) -> bool:
    return len(cards) == len(DECK) and _WHOLE_DECK.issubset(cards)


def cards_at_home(foundations: Foundations) -> list[Card]:
    return [
        card for suit, rank in enumerate(foundations) for card in DECK[suit : rank * len(SUITS) : len(SUITS)]
    ]


def top_cards(foundations: Foundations) -> list[Card | None]:
    return [make_card(rank, suit) if rank else None for suit, rank in enumerate(foundations)]


def foundations_under(tops: Iterable[Card | None]) -> Foundations:
    """The foundations that have these top cards, given in any order."""
    ranks = list(NO_FOUNDATIONS)
    for card in tops:
        if card is not None:
            if ranks[suit_of(card)]:
                raise PositionError(
                    f"{SUIT_WORDS[suit_of(card)]} have two foundations: give only the top card"
                )
            ranks[suit_of(card)] = rank_of(card)
    return tuple(ranks)


def fit_cells(cells: Sequence[Card | None], free_cells: int | None) -> Cells:
    """Adds or drops empty cells to make `free_cells`, which if not given must not be in doubt."""
    if free_cells is None:
        if len(cells) not in (0, STANDARD_FREE_CELLS):
            raise PositionError(
                f"{len(cells)} {'cell is' if len(cells) == 1 else 'cells are'} listed: "
                f"list all {STANDARD_FREE_CELLS}, or say how many free cells the game has "
                "(free_cells, or --cells)"
            )
        free_cells = STANDARD_FREE_CELLS
    for index, card in enumerate(cells[free_cells:], free_cells + 1):
        if card is not None:
            raise PositionError(
                f"{CARD_NAMES[card]} is in cell number {index}, but the game has {free_cells}"
            )
    return (*cells[:free_cells], *[None] * (free_cells - len(cells)))


def _some(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")
