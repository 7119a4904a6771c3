"""The end of a game, when nothing is left to do but send the cards home."""

from freecell_service.game.cards import KING, SUITS, Card, make_card
from freecell_service.game.layout import Layout

_NEXT_IN_SUIT = len(SUITS)


def can_finish(layout: Layout) -> bool:
    """Whether the game is not won yet, and moves to the foundations alone win it.

    A card that goes home never stands in another's way, so the first dead end is final.
    """
    columns, cells, foundations = layout
    if min(foundations) == KING or any(map(_buries_a_lower_card, columns)):
        return False
    wanted = {make_card(rank + 1, suit) for suit, rank in enumerate(foundations)}
    piles = [*map(list, columns), *([card] for card in cells if card is not None)]
    known = 0  # `wanted` grows with every card that goes home.
    while known < len(wanted):
        known = len(wanted)
        for pile in piles:
            while pile and pile[-1] in wanted:
                wanted.add(pile.pop() + _NEXT_IN_SUIT)
    return not any(piles)


def _buries_a_lower_card(column: tuple[Card, ...]) -> bool:
    """Of the same suit. Nearly every position is ruled out by its first column."""
    above = [-1] * len(SUITS)
    for card in reversed(column):
        if card < above[card % len(SUITS)]:
            return True
        above[card % len(SUITS)] = card
    return False
