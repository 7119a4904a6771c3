"""The end of a game, when nothing is left to do but send the cards home."""

import itertools
import operator
from functools import cache, lru_cache, reduce

from freecell_service.game.building import Build
from freecell_service.game.cards import BLACK_SUITS, KING, RED_SUITS, SUITS, Card, make_card, rank_of, suit_of
from freecell_service.game.goals import Goal
from freecell_service.game.layout import Foundations, Layout
from freecell_service.game.rules import AutoPlay, Rules

_REMEMBERED = 256  # One goal needs about a hundred.
_SUITS, _HEIGHTS = range(len(SUITS)), range(KING + 1)
_STEPS = tuple(len(_HEIGHTS) ** suit for suit in _SUITS)


def can_finish(layout: Layout, build: Build, rules: Rules) -> bool:
    """Whether the game is not won yet, and moves to the foundations alone win it within any limit."""
    columns, _, foundations = layout
    goal = rules.goal
    if (goal.is_whole_win and any(map(_buries_a_lower_card, columns))) or goal.is_met(foundations):
        return False
    if not goal.is_met(furthest := _furthest(layout)):
        return False
    if goal.max_moves is None or goal.max_moves >= sum(furthest) - sum(foundations):
        return True
    sends_all = build is Build.SAME_SUIT and rules.auto_play is not AutoPlay.NONE
    return _is_near(layout, AutoPlay.ALL if sends_all else rules.auto_play, goal, goal.max_moves)


def _buries_a_lower_card(column: tuple[Card, ...]) -> bool:
    """Of the same suit. Nearly every position is ruled out by its first column."""
    above = [-1] * len(SUITS)
    for card in reversed(column):
        if card < above[card % len(SUITS)]:
            return True
        above[card % len(SUITS)] = card
    return False


def _piles(layout: Layout) -> list[list[Card]]:
    columns, cells, _ = layout
    return [*map(list, columns), *([card] for card in cells if card is not None)]


def _furthest(layout: Layout) -> Foundations:
    """A card that goes home never stands in another's way, so the first dead end is final."""
    ranks, piles, known = list(layout[2]), _piles(layout), -1
    while known < sum(ranks):
        known = sum(ranks)
        for pile in piles:
            while pile and pile[-1] == make_card(ranks[suit_of(pile[-1])] + 1, suit_of(pile[-1])):
                ranks[suit_of(pile.pop())] += 1
    return tuple(ranks)


def _is_near(layout: Layout, auto_play: AutoPlay, goal: Goal, moves: int) -> bool:
    """A breadth-first search of the moves home, after which the foundations alone tell the position.

    There can be 14**4 such states. So a set of them is an integer with a bit for each, and a suit's next card
    goes home in all of them at once, by a shift of `_STEPS[suit]`.
    """
    may_go = [0] * len(SUITS)
    for pile in _piles(layout):
        exposed = _at_least(0, 0)
        for card in reversed(pile):
            may_go[suit_of(card)] |= exposed & _exactly(suit_of(card), rank_of(card) - 1)
            exposed &= _at_least(suit_of(card), rank_of(card))
    must_go = [may_go[suit] & _sent_by(auto_play, suit) for suit in _SUITS]
    states = 1 << sum(map(operator.mul, _STEPS, layout[2]))
    for _ in range(moves):
        states = reduce(operator.or_, ((states & may_go[suit]) << _STEPS[suit] for suit in _SUITS))
        while any(states & each for each in must_go):
            for each, step in zip(must_go, _STEPS, strict=True):
                states = states & ~each | (states & each) << step
        if states & _meeting(goal.tallies, goal.count):
            return True
    return False


@cache
def _at_least(suit: int, rank: int) -> int:
    """The states in which a suit has reached a rank."""
    period = "1" * _STEPS[suit] * (len(_HEIGHTS) - rank) + "0" * _STEPS[suit] * rank
    return int(period * _STEPS[-1 - suit], 2)


def _exactly(suit: int, rank: int) -> int:
    return _at_least(suit, rank) ^ _at_least(suit, rank + 1)


@cache
def _sent_by(auto_play: AutoPlay, suit: int) -> int:
    """The states in which auto-play would send the suit's next card."""
    own, (one, other) = (RED_SUITS, BLACK_SUITS) if suit in RED_SUITS else (BLACK_SUITS, RED_SUITS)
    states = 0
    for rank, opposite, twin in itertools.product(_HEIGHTS, repeat=3):
        if auto_play.sends(rank + 1, opposite, twin):
            others = _at_least(one, opposite) & _at_least(other, opposite) & _at_least(sum(own) - suit, twin)
            states |= _exactly(suit, rank) & others
    return states


@lru_cache(_REMEMBERED)
def _meeting(tallies: tuple[tuple[int, ...], ...], count: int) -> int:
    """The states in which the first suits, whose tallies these are, have so many of a goal's cards home."""
    if count <= 0 or not tallies:
        return _at_least(0, 0) if count <= 0 else 0
    suit = len(tallies) - 1
    ways = (
        _at_least(suit, rank) & _meeting(tallies[:-1], count - home) for rank, home in enumerate(tallies[-1])
    )
    return reduce(operator.or_, ways)
