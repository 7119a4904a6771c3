"""What a player must do to win."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from freecell_service.game.cards import CARD_NAMES, DECK, SUITS, Card, parse_card
from freecell_service.game.errors import GameError, NotationError

MOST_MOVES = 2**31 - 1
"""The highest limit that the contract can carry."""

_KINGS = frozenset(DECK[-len(SUITS) :])


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Goal:
    """To have `count` of the `cards` home, within `max_moves` moves. By default it is to win in any number.

    >>> Goal("9C 9D 9H 9S", count=3, max_moves=40).is_met((9, 2, 11, 9))
    True
    """

    cards: frozenset[Card]
    count: int
    max_moves: int | None
    """The moves that the player has left, or None for no limit. Automatic moves are free."""
    is_whole_win: bool = field(compare=False)
    """Whether it is met only when all 52 cards are home."""
    is_plain: bool = field(compare=False)
    """Whether it is a whole win with no limit, as in a game without a goal."""
    tallies: tuple[tuple[int, ...], ...] = field(compare=False)
    """For each suit, and each rank that its foundation may have reached, how many of the cards are there."""

    def __init__(
        self, cards: Iterable[Card | str] | str = DECK, count: int | None = None, max_moves: int | None = None
    ) -> None:
        chosen = _card_set(cards.replace(",", " ").split() if isinstance(cards, str) else cards)
        count = len(chosen) if count is None else operator.index(count)
        max_moves = None if max_moves is None else operator.index(max_moves)
        if not 1 <= count <= len(chosen):
            raise GameError(f"the goal's count must be from 1 to its {len(chosen)} cards, not {count}")
        if max_moves is not None and not 0 <= max_moves <= MOST_MOVES:
            raise GameError(f"the goal's max_moves must be from 0 to {MOST_MOVES:,}, not {max_moves}")
        is_whole_win = count == len(chosen) and chosen >= _KINGS
        suits = (DECK[suit :: len(SUITS)] for suit in range(len(SUITS)))
        tallies = tuple(tuple(accumulate((card in chosen for card in suit), initial=0)) for suit in suits)
        values = chosen, count, max_moves, is_whole_win, is_whole_win and max_moves is None, tallies
        for name, value in zip(self.__dataclass_fields__, values, strict=True):
            object.__setattr__(self, name, value)

    def is_met(self, foundations: Sequence[int]) -> bool:
        """Given the rank that each suit has reached."""
        return sum(map(operator.getitem, self.tallies, foundations)) >= self.count

    def within(self, max_moves: int | None) -> "Goal":
        """The same cards, with another limit."""
        return self if max_moves == self.max_moves else Goal(self.cards, self.count, max_moves)

    def names(self) -> list[str]:
        return [CARD_NAMES[card] for card in sorted(self.cards)]

    def __repr__(self) -> str:
        parts = [repr(" ".join(self.names()))] * (len(self.cards) < len(DECK))
        parts += [f"count={self.count}"] * (self.count < len(self.cards))
        parts += [f"max_moves={self.max_moves}"] * (self.max_moves is not None)
        return f"Goal({', '.join(parts)})"


def _card_set(cards: Iterable[Card | str]) -> frozenset[Card]:
    chosen: set[Card] = set()
    for each in cards:
        try:
            card = parse_card(each) if isinstance(each, str) else operator.index(each)
        except NotationError as error:
            raise GameError(f"in the goal, {error}") from None
        if card not in DECK:
            raise GameError(f"in the goal, {card} is not a card")
        if card in chosen:
            raise GameError(f"the goal has {CARD_NAMES[card]} twice")
        chosen.add(card)
    if not chosen:
        raise GameError("a goal needs at least one card")
    return frozenset(chosen)


WHOLE_WIN = Goal()
