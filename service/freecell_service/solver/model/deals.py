"""Numbered deals, shuffled here so that a range of them needs no return to Python."""

from typing import Annotated

import numpy as np

from freecell_service.game.deals import (
    DEAL_RANGES,
    DRAW_SHIFT,
    FIRST_OWN_PYSOLFC_DEAL,
    INCREMENT,
    MULTIPLIER,
    PYSOLFC_DECK,
    STATE_MASK,
)
from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones, signed, unsigned
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model import twister
from freecell_service.solver.model.cardsets import CARDS, only
from freecell_service.solver.model.twister import Twister

_DRAWS = tuple((deals.numbers.start, deals.mask, deals.offset) for deals in DEAL_RANGES)
_PYSOLFC_DECK = np.array(PYSOLFC_DECK, np.uint8)


class Dealer(Record):
    # How the game is dealt, which the caller fills in.
    is_pysolfc: Annotated[bool, np.bool_]
    dealt_first: int
    """The cards that are taken out of the shuffle. The caller has put them in their places."""
    places: Annotated[Array, np.uint16, CARDS]
    """Where the first card, the second and so on go, as an index into the flattened `Start.piles`."""

    deck: Annotated[Array, np.uint8, CARDS]
    """It is dealt from its end."""
    twister: Twister


@routine
def deal(piles: Array, dealer: Dealer, number: int) -> None:
    """Puts the cards of a deal from 1 up into flattened piles that already have their ends."""
    if dealer.is_pysolfc and number >= FIRST_OWN_PYSOLFC_DEAL:
        _shuffle_as_pysolfc(dealer, number)
    else:
        _shuffle_as_microsoft(dealer.deck, number)
    dealt = count_ones(dealer.dealt_first)
    for index in range(CARDS - 1, -1, -1):
        if not dealer.dealt_first & only(signed(dealer.deck[index])):
            piles[dealer.places[unsigned(dealt)]] = dealer.deck[index]
            dealt += 1


@inline
def _shuffle_as_microsoft(deck: Array, number: int) -> None:
    _, mask, offset = _DRAWS[0]
    for draw in _DRAWS:
        if number >= draw[0]:
            _, mask, offset = draw
    for card in range(CARDS):
        deck[card] = card
    state = number
    for left in range(CARDS, 1, -1):
        state = (state * MULTIPLIER + INCREMENT) & STATE_MASK
        _swap(deck, signed(np.uint32((state >> DRAW_SHIFT & mask) + offset) % np.uint32(left)), left - 1)


@inline
def _shuffle_as_pysolfc(dealer: Dealer, number: int) -> None:
    for index in range(CARDS):
        dealer.deck[index] = _PYSOLFC_DECK[index]
    twister.seed(dealer.twister, number)
    for left in range(CARDS, 1, -1):
        _swap(dealer.deck, int(twister.random(dealer.twister, CARDS - left) * left), left - 1)


@inline
def _swap(deck: Array, one: int, other: int) -> None:
    deck[unsigned(one)], deck[unsigned(other)] = deck[unsigned(other)], deck[unsigned(one)]
