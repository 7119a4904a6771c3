"""A goal's cards as one word, such as `4-aces`, `3-nines`, `30-cards`, `KS+QH` or `1-of-KS+QH`."""

import re

from freecell_service.game.cards import DECK, RANKS, SUIT_WORDS, SUITS, Card, find_card
from freecell_service.game.errors import GameError, quote
from freecell_service.game.goals import Goal

_RANKS = "aces twos threes fours fives sixes sevens eights nines tens jacks queens kings"
_GROUPS: dict[str, frozenset[Card]] = {
    "cards": frozenset(DECK),
    **{word: frozenset(DECK[rank * len(SUITS) :][: len(SUITS)]) for rank, word in enumerate(_RANKS.split())},
    **{word: frozenset(DECK[suit :: len(SUITS)]) for suit, word in enumerate(SUIT_WORDS)},
}
_NAMES = {cards: word for word, cards in _GROUPS.items()}
_SPELLINGS = {
    **{word.removesuffix("s"): cards for word, cards in _GROUPS.items()},
    **dict(zip(RANKS.lower(), map(_GROUPS.__getitem__, _RANKS.split()), strict=True)),
    "six": _GROUPS["sixes"],
    "10": _GROUPS["tens"],
    "all": _GROUPS["cards"],
    **_GROUPS,
}
_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4}
_COUNT = re.compile(rf"([0-9]{{1,3}}|{'|'.join(_COUNTS)})(?:[ -]of[ -]|[ -]?[x\u00d7][ -]?|[ -])(?=.)")


def write_goal(goal: Goal) -> str:
    """Its limit is a word of its own."""
    if goal.cards in _NAMES:
        return f"{goal.count}-{_NAMES[goal.cards]}"
    return f"{goal.count}-of-" * (goal.count < len(goal.cards)) + "+".join(goal.names())


def read_goal(text: str) -> Goal:
    """It also takes `aces`, `three nines` and `3x9`. Raises `GameError`."""
    rest, count = " ".join(text.lower().split()), None
    if counted := _COUNT.match(rest):
        rest, count = rest[counted.end() :], _COUNTS.get(counted[1]) or int(counted[1])
    # A bare 9 could be nine cards or the nines, and "2 of hearts" two hearts or one card.
    is_unclear = rest in SUIT_WORDS and "of" in counted[0] if counted else rest.isdigit()
    if rest in _SPELLINGS and not is_unclear:
        return Goal(_SPELLINGS[rest], count)
    names = re.split("[+, ]+", rest)
    if None in map(find_card, names):
        raise GameError(
            f"{quote(text)} is not a goal: write one such as 4-aces, 3-nines, 30-cards, KS+QH or 1-of-KS+QH"
        )
    return Goal(names, count)
