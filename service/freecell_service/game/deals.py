"""Numbered deals: Microsoft's with FreeCell Pro's extension and the two jokes of Windows, and PySolFC's."""

import random
import struct
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from freecell_service.game.cards import DECK, RANKS, SUITS, parse_cards
from freecell_service.game.errors import DealNumberError, GameError
from freecell_service.game.layout import NO_FOUNDATIONS, Foundations, Layout, foundations_under
from freecell_service.game.moves import CELLS
from freecell_service.game.variants import STANDARD_COLUMNS, Numbering, Setup

_Face = TypeVar("_Face")
_Blank = TypeVar("_Blank")

LAST_DEAL = Numbering.MICROSOFT.last_deal

FIRST_OWN_PYSOLFC_DEAL = 32_000
"""Below it, PySolFC deals as Microsoft does."""
PYSOLFC_DECK = parse_cards(rank + suit for suit in "CSHD" for rank in RANKS)

# The linear congruential generator of Microsoft's C library. A deal's number seeds it.
MULTIPLIER = 214013
INCREMENT = 2531011
STATE_MASK = 2**32 - 1
DRAW_SHIFT = 16


class DealRange(NamedTuple):
    """Deals that make a random draw in the same way: `(state >> DRAW_SHIFT & mask) + offset`."""

    numbers: range
    mask: int
    offset: int


DEAL_RANGES = (
    DealRange(range(1, 2**31), mask=0x7FFF, offset=0),
    DealRange(range(2**31, 2**32), mask=0x7FFF, offset=0x8000),
    DealRange(range(2**32, LAST_DEAL + 1), mask=0xFFFF, offset=1),
)

_SPECIAL_ROWS = {
    -1: """AC AD AH AS QC QD QH QS  3C 3D 3H 3S TC TD TH TS  5C 5D 5H 5S 8C 8D 8H 8S  7C 7D 7H 7S 6C 6D 6H 6S
           9C 9D 9H 9S 4C 4D 4H 4S  JC JD JH JS 2C 2D 2H 2S  KC KD KH KS""",
    -2: """AS AH AD AC 7S 7H 7D 7C  KS KH KD KC 6S 6H 6D 6C  QS QH QD QC 5S 5H 5D 5C  JS JH JD JC 4S 4H 4D 4C
           TS TH TD TC 3S 3H 3D 3C  9S 9H 9D 9C 2S 2H 2D 2C  8S 8H 8D 8C""",
}
SPECIAL_DEALS = {number: parse_cards(rows.split()) for number, rows in _SPECIAL_ROWS.items()}
"""The cards of the deals that no shuffle makes, in the order dealt."""

_LONGEST_NUMBER = 10**30
_CARDS_LEFT = tuple(range(len(DECK), 0, -1))
_SIDE_BY_SIDE = struct.Struct(f"<{len(DECK)}Q")


def check_deal_number(number: int, numbering: Numbering = Numbering.MICROSOFT) -> None:
    is_microsoft = numbering is Numbering.MICROSOFT
    if 1 <= number <= numbering.last_deal or (is_microsoft and number in SPECIAL_DEALS):
        return
    message = f"deals are 1 to {numbering.last_deal:,}" + (
        ", -1 and -2" if is_microsoft else " in this numbering"
    )
    if numbering.last_deal < number <= Numbering.PYSOLFC.last_deal:
        message += "; if the number is PySolFC's, set that numbering (numbering, or --numbering)"
    name = number if abs(number) < _LONGEST_NUMBER else "so large"
    raise DealNumberError(f"there is no deal {name}: {message}")


def check_deal(number: int, setup: Setup) -> None:
    """Raises unless this game has a deal of this number."""
    check_deal_number(number, setup.numbering)
    if number < 0 and not is_dealt_as_freecell(setup):
        raise DealNumberError(
            f"deal {number} is not shuffled, so only games that deal it whole to eight columns have it"
        )
    check_dealt_cells(setup)


def check_dealt_cells(setup: Setup) -> None:
    dealt_cells, variant = setup.dealt_cells, setup.variant
    if dealt_cells and setup.numbering is Numbering.KPATIENCE and setup.free_cells != variant.free_cells:
        raise GameError(
            f"KPatience deals {variant.title} only with {variant.free_cells} free cells, "
            f"not {setup.free_cells}: give the board instead of its number"
        )
    if dealt_cells and dealt_cells[-1] >= setup.free_cells:
        raise GameError(
            f"{variant.title} deals a card to {CELLS[dealt_cells[-1]].in_words}, "
            f"so free_cells must be at least {dealt_cells[-1] + 1}, not {setup.free_cells}"
        )


def is_dealt_as_freecell(setup: Setup) -> bool:
    variant = setup.variant
    is_plain = not (variant.dealt_cells or variant.dealt_first or variant.sinks_kings)
    return is_plain and setup.columns == STANDARD_COLUMNS


def fixed_places(setup: Setup) -> bool:
    """Whether each place of a deal gets the same card of `dealing_order`, whatever the cards are."""
    return not setup.variant.sinks_kings


def deal_cards(number: int, setup: Setup) -> Layout:
    return *lay_out(dealing_order(number, setup, DECK), setup, None), dealt_foundations(setup)


def dealt_foundations(setup: Setup) -> Foundations:
    return foundations_under(home) if (home := setup.variant.dealt_home) else NO_FOUNDATIONS


def dealing_order(number: int, setup: Setup, deck: Sequence[_Face]) -> list[_Face]:
    """`deck` has something to stand for each card, such as its name."""
    check_deal(number, setup)
    if number < 0:
        return [deck[card] for card in SPECIAL_DEALS[number]]
    is_pysolfcs = setup.numbering is Numbering.PYSOLFC and number >= FIRST_OWN_PYSOLFC_DEAL
    cards = _shuffle_as_pysolfc(number, deck) if is_pysolfcs else _shuffle(number, deck)
    if first := [deck[card] for card in setup.variant.dealt_first]:
        return first + [card for card in cards if card not in first]
    return cards[::-1] if setup.variant.sinks_kings else cards


def lay_out(
    cards: list[_Face], setup: Setup, blank: _Blank, deck: Sequence[object] = DECK
) -> tuple[tuple[tuple[_Face, ...], ...], tuple[_Face | _Blank, ...]]:
    """Deals the cards in this order, using up the list, and leaving out those that start at home.

    The game must pass `check_dealt_cells`. `deck` is as for `dealing_order`.
    """
    if home := setup.variant.dealt_home:
        cards = [card for card in cards if deck.index(card) not in home]
    if setup.variant.sinks_kings:
        _sink(cards, deck[-len(SUITS) :], setup.columns)
    cells: list[_Face | _Blank] = [blank] * setup.free_cells
    for cell in reversed(setup.dealt_cells):
        cells[cell] = cards.pop(cell if setup.numbering is Numbering.KPATIENCE else -1)
    dealt, width = tuple(cards), setup.columns
    return tuple([dealt[column::width] for column in range(width)]), tuple(cells)


def _sink(cards: list[_Face], kings: Sequence[object], width: int) -> None:
    """Each king changes places with the deepest card under it that is no king."""
    for place in [place for place, card in enumerate(cards) if card in kings]:
        deepest = next(
            (each for each in range(place % width, place, width) if cards[each] not in kings), place
        )
        cards[place], cards[deepest] = cards[deepest], cards[place]


def _shuffle_as_pysolfc(number: int, deck: Sequence[_Face]) -> list[_Face]:
    """Python promises that `random()` gives the same numbers for a seed in every version."""
    cards, draw = [deck[card] for card in PYSOLFC_DECK], random.Random(number).random
    for left in _CARDS_LEFT[:-1]:
        pick, last = int(draw() * left), left - 1
        cards[pick], cards[last] = cards[last], cards[pick]
    cards.reverse()
    return cards


def _shuffle(number: int, deck: Sequence[_Face]) -> list[_Face]:
    cards = list(deck)
    for left, draw in zip(_CARDS_LEFT, _draws(number), strict=True):
        pick, last = draw % left, left - 1
        cards[pick], cards[last] = cards[last], cards[pick]
    cards.reverse()
    return cards


def _draws(number: int) -> tuple[int, ...]:
    """A deal's 52 random numbers, worked out side by side in one long integer: far quicker than a loop."""
    _, mask, offset = DEAL_RANGES[min(number >> 31, len(DEAL_RANGES) - 1)]
    states = _FACTORS * (number & STATE_MASK) + _TERMS
    draws = (states >> DRAW_SHIFT & mask * _ONES) + offset * _ONES
    return _SIDE_BY_SIDE.unpack(draws.to_bytes(_SIDE_BY_SIDE.size, "little"))


def _states_side_by_side(state: int, multiplier: int, increment: int) -> int:
    states = [state := (state * multiplier + increment) & STATE_MASK for _ in DECK]
    return int.from_bytes(_SIDE_BY_SIDE.pack(*states), "little")


# The generator's nth state is the seed times the nth factor, plus the nth term. That fits in 64 bits.
_FACTORS = _states_side_by_side(1, MULTIPLIER, 0)
_TERMS = _states_side_by_side(0, MULTIPLIER, INCREMENT)
_ONES = _states_side_by_side(1, 1, 0)
