"""The end of a game, when nothing is left to do but send the cards home."""

from freecell_service.game.cards import DECK, SUITS, Card, make_card
from freecell_service.game.layout import Layout

_NEXT_IN_SUIT = len(SUITS)


def finishing_order(layout: Layout) -> list[Card]:
    """All the cards in play, in an order in which they can go straight home. Empty if there is none.

    A card that goes home never stands in another's way, so the first dead end is final.
    """
    columns, cells, foundations = layout
    wanted = {make_card(rank + 1, suit) for suit, rank in enumerate(foundations)}
    exposed = {column[-1]: column[:-1] for column in columns if column}
    exposed.update((card, ()) for card in cells if card is not None)
    order = []
    while ready := wanted & exposed.keys():
        order.append(card := min(ready))
        wanted.add(card + _NEXT_IN_SUIT)
        if under := exposed.pop(card):
            exposed[under[-1]] = under[:-1]
    return [] if exposed else order


def can_finish(layout: Layout) -> bool:
    """Whether the game is not won yet, and moves to the foundations alone win it."""
    for column in layout[0]:  # Most positions fail this quicker test.
        lowest = [len(DECK)] * len(SUITS)
        for card in column:
            if lowest[suit := card % len(SUITS)] < card:
                return False
            lowest[suit] = card
    return bool(finishing_order(layout))
