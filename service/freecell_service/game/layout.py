"""What makes an arrangement of cards a position, however it was written."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypeAlias

from freecell_service.game.cards import (
    CARD_NAMES,
    DECK,
    KING,
    RANKS,
    SUIT_WORDS,
    SUITS,
    Card,
    make_card,
    rank_of,
    suit_of,
)
from freecell_service.game.errors import PositionError
from freecell_service.game.moves import CELLS, COLUMNS
from freecell_service.game.variants import MAX_FREE_CELLS, Setup, Stated, Variant

Columns: TypeAlias = tuple[tuple[Card, ...], ...]
Cells: TypeAlias = tuple[Card | None, ...]
Foundations: TypeAlias = tuple[int, ...]
Layout: TypeAlias = tuple[Columns, Cells, Foundations]
Place: TypeAlias = tuple[str, Sequence[Card | None]]
"""Cards with the words that tell a person where to find them, such as "line 3"."""

NO_FOUNDATIONS = (0,) * len(SUITS)

_WHOLE_DECK = frozenset(DECK)
_IN_SUIT = [list(DECK[suit :: len(SUITS)]) for suit in range(len(SUITS))]
_MOST_CARDS_NAMED = 8
_MOST_PLACES_NAMED = 3


def check_layout(columns: Columns, cells: Cells, foundations: Foundations, variant: Variant) -> None:
    if len(columns) not in variant.column_counts:
        raise PositionError(f"{variant.title} is not played with {len(columns)} columns")
    if len(cells) > MAX_FREE_CELLS:
        raise PositionError(f"a position has at most {MAX_FREE_CELLS} cells, not {len(cells)}")
    if len(foundations) != len(SUITS) or min(foundations) < 0 or max(foundations) > KING:
        raise PositionError(f"the foundations must be {len(SUITS)} ranks from 0 to {KING}")
    home = cards_at_home(foundations)
    if not _is_whole_deck([*chain(*columns), *[card for card in cells if card is not None], *home]):
        contents = zip(COLUMNS[: len(columns)] + CELLS, [*columns, *([card] for card in cells)], strict=False)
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
    if not missing and 2 * len(repeated) > len(DECK):
        raise PositionError("this has two decks or more: give one board at a time, of a game with one deck")
    advice = "" if repeated else _smaller_deck_advice([card for card in DECK if found[card]])
    raise PositionError(", and ".join(faults) + advice)


def _smaller_deck_advice(cards: list[Card]) -> str:
    """For cards that are some ranks of some suits, each rank in each suit."""
    ranks, suits = set(map(rank_of, cards)), set(map(suit_of, cards))
    if not cards or len(cards) != len(ranks) * len(suits):
        return ""
    tops = [("0" + RANKS)[KING - len(ranks) * (suit in suits)] for suit in range(len(SUITS))]
    return (
        ". To play a smaller deck, rename its ranks so that they run up to the king, and start with the "
        f"other cards at home: 'Foundations: {' '.join(map('{}-{}'.format, SUITS, tops))}'"
    )


def _is_whole_deck(cards: list[Card]) -> bool:
    return len(cards) == len(DECK) and _WHOLE_DECK.issubset(cards)


def cards_at_home(foundations: Foundations) -> list[Card]:
    return [card for suit, rank in enumerate(foundations) if rank for card in _IN_SUIT[suit][:rank]]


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


def check_column_count(count: int, setup: Setup) -> None:
    """The number of columns is never taken from a board: a column that was left out would change the game."""
    if count != setup.columns:
        raise PositionError(column_count_fault(count, setup))


def column_count_fault(count: int, setup: Setup) -> str:
    ways = " or ".join(_ways_to_have(count, setup.variant))
    advice = f": if that is meant, set {ways}" if ways else ""
    return f"this game has {setup.columns} columns, not {count}{advice}"


def _ways_to_have(columns: int, variant: Variant) -> list[str]:
    usual = [f"the variant to {other.name.lower()}" for other in Variant if other.columns == columns][:1]
    if columns in variant.column_counts:
        return [f"columns to {columns}", *([] if columns == variant.columns else usual)]
    if columns in Variant.FREECELL.column_counts:
        return usual or [f"the variant to freecell and columns to {columns}"]
    return []


def fit_cells(cells: Sequence[Card | None], setup: Setup) -> Cells:
    """Adds or drops empty cells to make the game's number, which must not be in doubt."""
    listed, count = len(cells), setup.free_cells
    if listed == count:
        return tuple(cells)
    if {Stated.NOTHING: listed > 0, Stated.VARIANT: listed > count}.get(setup.stated):
        raise PositionError(
            f"{listed} {'cell is' if listed == 1 else 'cells are'} listed: list all {count}, "
            f"or say how many free cells the game has (free_cells, or --cells){_variant_with(listed, setup)}"
        )
    for index, card in enumerate(cells[count:], count + 1):
        if card is not None:
            raise PositionError(
                f"{CARD_NAMES[card]} is in cell number {index}, but the game has {count}: "
                f"give it more free cells{_variant_with(listed, setup)}"
            )
    return (*cells[:count], *[None] * (count - listed))


def _variant_with(cells: int, setup: Setup) -> str:
    """A board may leave out its last empty cells, as pysol-cards does."""
    larger = (other for other in Variant if setup.free_cells < cells <= other.free_cells)
    fits = (other for other in larger if other.columns == setup.columns and other is not setup.variant)
    return next((f", or set the variant to {other.name.lower()}" for other in fits), "")


def _some(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")
