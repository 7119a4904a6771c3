"""Positions for tests: small ones written by hand, and ones reached by seeded random play."""

import random

from hypothesis import settings
from hypothesis import strategies as st

from freecell_service.game import (
    DECK,
    LAST_DEAL,
    MAX_FREE_CELLS,
    AutoPlay,
    EmptyColumnMove,
    Game,
    Position,
    Rules,
    Supermove,
    parse_card,
    rank_of,
    suit_of,
)

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

any_rules = st.builds(
    Rules,
    st.sampled_from(Supermove),
    st.sampled_from(AutoPlay),
    st.sampled_from(EmptyColumnMove),
)


def cards(text):
    return tuple(map(parse_card, text.split()))


def table(*columns, cells="- - - -", home=(0, 0, 0, 0)):
    """The columns as written. The cards not mentioned are buried, in order, under the last one."""
    held = tuple(None if name == "-" else parse_card(name) for name in cells.split())
    *shown, last = map(cards, columns)
    placed = {*held, *last, *(card for column in shown for card in column)}
    rest = [card for card in DECK if card not in placed and rank_of(card) > home[suit_of(card)]]
    return Position((*shown, (*rest, *last)), held, home)


def wander(start, rules, rng, length):
    """A game of random legal moves, shorter than `length` only if it ends."""
    position, moves = start, []
    while len(moves) < length and (legal := position.legal_moves(rules)):
        moves.append(rng.choice(legal))
        position = position.play(moves[-1], rules)
    return Game.replay(start, moves, rules)


def endgame(rng, free_cells, highest_home=10):
    """Random foundations, and the other cards piled at random, often in runs and leaving columns empty."""
    home = tuple(rng.randint(highest_home - 3, highest_home) for _ in range(4))
    columns = [[] for _ in range(8)]
    in_use = rng.sample(columns, rng.randint(3, 8))
    for card in reversed(DECK):
        if rank_of(card) > home[suit_of(card)]:
            column = rng.choice(in_use)
            column.insert(rng.choice([len(column)] * 2 + [0]), card)
    return Position(tuple(map(tuple, columns)), (None,) * free_cells, home)


@st.composite
def games(draw):
    """A random game under any rules, from a deal or from an endgame."""
    rules, rng = draw(any_rules), random.Random(draw(st.integers(0, 2**32)))
    free_cells = draw(st.integers(0, MAX_FREE_CELLS - 1))
    if draw(st.booleans()):
        start = Position.deal(rng.randint(1, LAST_DEAL), free_cells=free_cells)
    else:
        start = endgame(rng, free_cells, rng.randint(3, 10))
    return wander(start, rules, rng, rng.randint(0, 25))


def notate(game):
    """The text of each of a game's moves."""
    return list(map(Position.notation, game.positions_after(range(len(game.moves))), game.moves))
