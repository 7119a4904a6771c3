"""From a layout back to the numbers that deal it, without trying eight billion of them.

The layout tells which card each step of the shuffle picked, which is a random draw modulo the cards left.
The generator's low bits never depend on its high ones, so the seed can be found in two small searches.
With 32 cards left the pick is bits 16 to 20 of the state, which leaves 65,536 choices for the low 21 bits.
The other picks, modulo the power of two in their moduli, sift those to about one. The 2,048 choices for the
high 11 bits are then sifted by the whole picks.
"""

import math
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from freecell_service.game import DECK, Card, Position
from freecell_service.game.deals import (
    DEAL_RANGES,
    DRAW_SHIFT,
    INCREMENT,
    MULTIPLIER,
    SPECIAL_DEALS,
    STATE_MASK,
    DealRange,
    deal_columns,
)

_Seeds = NDArray[np.uint32]

_TELLING_CARDS_LEFT = 32
_TELLING_STEP = len(DECK) - _TELLING_CARDS_LEFT
_LOW_STATES = _TELLING_CARDS_LEFT << DRAW_SHIFT
_STATES = STATE_MASK + 1


def identify_deal(position: Position) -> list[int]:
    """All the numbers whose deal has these columns, in ascending order. Takes about a millisecond."""
    dealt = [card for row in zip_longest(*position.columns) for card in row if card is not None]
    if len(dealt) != len(DECK):
        return []
    picks = _picks(dealt)
    numbers = [*SPECIAL_DEALS, *(number for deals in DEAL_RANGES for number in _numbers(picks, deals))]
    return sorted(number for number in numbers if deal_columns(number) == position.columns)


def _picks(dealt: list[Card]) -> list[int]:
    """Where in the shrinking deck each card was when it was dealt."""
    deck, picks = list(DECK), []
    for card in dealt:
        picks.append(deck.index(card))
        deck[picks[-1]] = deck[-1]
        deck.pop()
    return picks


def _numbers(picks: list[int], deals: DealRange) -> list[int]:
    known_bits = (picks[_TELLING_STEP] - deals.offset) % _TELLING_CARDS_LEFT << DRAW_SHIFT
    states = np.arange(known_bits, known_bits + (1 << DRAW_SHIFT), dtype=np.uint32)
    lows = _sift(_rewind(states, _TELLING_STEP + 1) % _LOW_STATES, picks, deals, low_bits_only=True)
    highs = np.arange(0, _STATES, _LOW_STATES, dtype=np.uint32)
    seeds = _sift(np.add.outer(lows, highs).ravel(), picks, deals, low_bits_only=False)
    base = deals.numbers.start // _STATES * _STATES
    return [base + seed for seed in seeds.tolist() if base + seed in deals.numbers]


def _rewind(states: _Seeds, steps: int) -> _Seeds:
    """The states so many steps earlier. Arithmetic on the array wraps, as the generator's does."""
    added = sum(INCREMENT * MULTIPLIER**step for step in range(steps)) % _STATES
    return (states - np.uint32(added)) * np.uint32(pow(MULTIPLIER, -steps, _STATES))


def _sift(seeds: _Seeds, picks: list[int], deals: DealRange, *, low_bits_only: bool) -> _Seeds:
    """The seeds that make these picks, as far as their bits are known."""
    states = seeds
    for step, pick in enumerate(picks):
        if not len(seeds):
            break
        left = len(DECK) - step
        modulus = math.gcd(left, _TELLING_CARDS_LEFT) if low_bits_only else left
        states = states * np.uint32(MULTIPLIER) + np.uint32(INCREMENT)
        if modulus > 1:
            agrees = ((states >> DRAW_SHIFT & deals.mask) + deals.offset) % modulus == pick % modulus
            seeds, states = seeds[agrees], states[agrees]
    return seeds
