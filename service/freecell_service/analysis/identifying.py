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

from freecell_service.game import DECK, STANDARD_SETUP, Card, Position
from freecell_service.game.deals import (
    DEAL_RANGES,
    DRAW_SHIFT,
    INCREMENT,
    MULTIPLIER,
    SPECIAL_DEALS,
    STATE_MASK,
    DealRange,
    deal_cards,
)

_Seeds = NDArray[np.uint32]

_TELLING_CARDS_LEFT = 32
_TELLING_STEP = len(DECK) - _TELLING_CARDS_LEFT
_LOW_STATES = _TELLING_CARDS_LEFT << DRAW_SHIFT
_STATES = STATE_MASK + 1
_FEW_SEEDS = 2
"""So few that dealing them is quicker than sifting on."""

# A sieve is a modulus and the step of the shuffle whose pick it checks. The finest come first.
_WHOLE_SIEVES = [(len(DECK) - step, step) for step in range(len(DECK)) if step != _TELLING_STEP]
_LOW_SIEVES = sorted(
    ((math.gcd(left, _TELLING_CARDS_LEFT), step) for left, step in _WHOLE_SIEVES if left % 2 == 0),
    reverse=True,
)


def identify_deal(position: Position) -> list[int]:
    """All the numbers whose deal has these columns, in ascending order."""
    dealt = [card for row in zip_longest(*position.columns) for card in row if card is not None]
    if len(dealt) != len(DECK):
        return []
    picks = _picks(dealt)
    numbers = [*SPECIAL_DEALS, *(number for deals in DEAL_RANGES for number in _numbers(picks, deals))]
    return sorted(number for number in numbers if deal_cards(number, STANDARD_SETUP)[0] == position.columns)


def _picks(dealt: list[Card]) -> list[int]:
    """Where in the shrinking deck each card was when it was dealt."""
    deck, picks = list(DECK), []
    for card in dealt:
        picks.append(deck.index(card))
        deck[picks[-1]] = deck[-1]
        deck.pop()
    return picks


def _numbers(picks: list[int], deals: DealRange) -> list[int]:
    """The few numbers in this range that might make these picks."""
    known_bits = (picks[_TELLING_STEP] - deals.offset) % _TELLING_CARDS_LEFT << DRAW_SHIFT
    states = np.arange(known_bits, known_bits + (1 << DRAW_SHIFT), dtype=np.uint32)
    lows = _sift(_jump(states, -_TELLING_STEP - 1) & np.uint32(_LOW_STATES - 1), picks, deals, _LOW_SIEVES)
    highs = np.arange(0, _STATES, _LOW_STATES, dtype=np.uint32)
    seeds = _sift(np.add.outer(lows, highs).ravel(), picks, deals, _WHOLE_SIEVES)
    base = deals.numbers.start // _STATES * _STATES
    return [base + seed for seed in seeds.tolist() if base + seed in deals.numbers]


def _sift(seeds: _Seeds, picks: list[int], deals: DealRange, sieves: list[tuple[int, int]]) -> _Seeds:
    for modulus, step in sieves:
        if len(seeds) <= _FEW_SEEDS:
            break
        draws = (_jump(seeds, step + 1) >> DRAW_SHIFT & deals.mask) + deals.offset
        seeds = seeds[draws % modulus == picks[step] % modulus]
    return seeds


def _jump(states: _Seeds, steps: int) -> _Seeds:
    """The states so many steps later, or earlier. Arithmetic on the array wraps, as the generator's does."""
    added = np.uint32(sum(INCREMENT * MULTIPLIER**step for step in range(abs(steps))) % _STATES)
    factor = np.uint32(pow(MULTIPLIER, steps, _STATES))
    return states * factor + added if steps > 0 else (states - added) * factor
