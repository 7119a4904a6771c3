"""Numbered deals, shuffled here so that a range of them needs no return to Python."""

import numpy as np

from freecell_service.game.deals import DEAL_RANGES, DRAW_SHIFT, INCREMENT, MULTIPLIER, STATE_MASK
from freecell_service.solver.jit.decorators import routine
from freecell_service.solver.model.cardsets import CARDS, NO_CARD
from freecell_service.solver.model.context import IN_CELLS, Context, Start

_DRAWS = tuple((deals.numbers.start, deals.mask, deals.offset) for deals in DEAL_RANGES)


@routine
def deal(start: Start, context: Context, number: int) -> None:
    """Lays out a deal from 1 up."""
    _, mask, offset = _DRAWS[0]
    for draw in _DRAWS:
        if number >= draw[0]:
            _, mask, offset = draw
    deck = start.piles[IN_CELLS]  # the cards left to deal, of which the last stay here
    for card in range(CARDS):
        deck[card] = card
    state, place, column = number, 0, 0
    for left in range(CARDS, context.dealt_to_cells, -1):
        state = (state * MULTIPLIER + INCREMENT) & STATE_MASK
        pick = np.uint32((state >> DRAW_SHIFT & mask) + offset) % np.uint32(left)
        start.piles[column, place], start.piles[column, place + 1] = deck[pick], NO_CARD
        deck[pick] = deck[left - 1]
        place, column = (place, column + 1) if column + 1 < context.columns else (place + 1, 0)
    deck[context.dealt_to_cells] = NO_CARD
