"""A goal as *alternatives*: sets of cards, one of which must be home. Any three nines are four such sets."""

import functools
import itertools

import numpy as np

from freecell_service.game import AutoPlay, Goal, Position, Rules
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model.cardsets import CLUBS, DECK, SUITS


def alternatives_of(position: Position, rules: Rules) -> Array:
    """Every win from this position has one of them home. There are at most 1,834."""
    return _alternatives(rules.goal, 0 if rules.take_back else _home_of(position))


def free_moves(needed: int, position: Position, rules: Rules) -> int:
    """The moves that searches leave uncounted: without auto-play, one home for each needed card in play."""
    return (needed & ~_home_of(position)).bit_count() if rules.auto_play is AutoPlay.NONE else 0


def _home_of(position: Position) -> int:
    return sum(CLUBS << suit & (1 << SUITS * rank) - 1 for suit, rank in enumerate(position.foundations))


@functools.lru_cache
def _alternatives(goal: Goal, home: int) -> Array:
    if goal.is_whole_win:
        return np.array([DECK])
    wanted = sorted(card for card in goal.cards if not home >> card & 1)
    missing = goal.count - (len(goal.cards) - len(wanted))
    # For each suit, the cards that must be home for none, one, two and so on of its wanted ones to be.
    *firsts, last = (
        [0, *(CLUBS << suit & (2 << card) - 1 for card in wanted if card % SUITS == suit)]
        for suit in range(SUITS)
    )
    found = []
    for choice in itertools.product(*map(enumerate, firsts)):
        counts, cards = zip(*choice, strict=True)
        if (rest := missing - sum(counts)) in range(len(last)):
            found.append(sum(cards) | last[rest])
    return np.array(found)
