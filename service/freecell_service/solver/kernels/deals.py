"""Numbered deals, shuffled here so that a range of them needs no return to Python."""

import numpy as np

from freecell_service.game.deals import DEAL_RANGES, DRAW_SHIFT, INCREMENT, MULTIPLIER, STATE_MASK
from freecell_service.solver.kernels.cardsets import CARDS, NO_CARD
from freecell_service.solver.kernels.state import COLUMNS, Start
from freecell_service.solver.native.jit import routine

_DRAWS = tuple((deals.numbers.start, deals.mask, deals.offset) for deals in DEAL_RANGES)


@routine
def deal(start: Start, number: int) -> None:
    """Lays out a deal from 1 up."""
    _, mask, offset = _DRAWS[0]
    for draw in _DRAWS:
        if number >= draw[0]:
            _, mask, offset = draw
    deck = start.piles[COLUMNS]  # no card is in a cell, so that row is free for now
    for card in range(CARDS):
        deck[card] = card
    state = number
    for dealt in range(CARDS):
        state = (state * MULTIPLIER + INCREMENT) & STATE_MASK
        left = CARDS - dealt
        pick = np.uint32((state >> DRAW_SHIFT & mask) + offset) % np.uint32(left)
        place, column = divmod(dealt, COLUMNS)
        start.piles[column, place], start.piles[column, place + 1] = deck[pick], NO_CARD
        deck[pick] = deck[left - 1]
    deck[0] = NO_CARD
