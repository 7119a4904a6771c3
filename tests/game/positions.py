"""Positions for tests: small ones written by hand, and ones reached by seeded random play."""

import random

from hypothesis import settings
from hypothesis import strategies as st

from freecell_service.game import (
    DECK,
    LAST_DEAL,
    MAX_FREE_CELLS,
    AutoPlay,
    Build,
    EmptyColumnMove,
    Fill,
    Game,
    Position,
    Rules,
    Setup,
    Supermove,
    Variant,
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


def table(*columns, cells="- - - -", home=(0, 0, 0, 0), variant=Variant.FREECELL):
    """The columns as written. The cards not mentioned are buried, in order, under the last one."""
    held = tuple(None if name == "-" else parse_card(name) for name in cells.split())
    *shown, last = map(cards, columns)
    placed = {*held, *last, *(card for column in shown for card in column)}
    rest = [card for card in DECK if card not in placed and rank_of(card) > home[suit_of(card)]]
    return Position((*shown, (*rest, *last)), held, home, variant)


def wander(start, rules, rng, length):
    """A game of random legal moves, shorter than `length` only if it ends."""
    position, moves = start, []
    while len(moves) < length and (legal := position.legal_moves(rules)):
        moves.append(rng.choice(legal))
        position = position.play(moves[-1], rules)
    return Game.replay(start, moves, rules)


def endgame(rng, setup, highest_home=10):
    """Random foundations, and the other cards piled at random, often in runs and leaving columns empty."""
    home = tuple(rng.randint(highest_home - 3, highest_home) for _ in range(4))
    columns = [[] for _ in range(setup.columns)]
    in_use = rng.sample(columns, rng.randint(3, setup.columns))
    for card in reversed(DECK):
        if rank_of(card) > home[suit_of(card)]:
            column = rng.choice(in_use)
            column.insert(rng.choice([len(column)] * 2 + [0]), card)
    return Position(
        tuple(map(tuple, columns)), (None,) * setup.free_cells, home, setup.variant, setup.build, setup.fill
    )


@st.composite
def setups(draw):
    """Any game of the family, with the cells that its deals need. About half are eight-column FreeCell."""
    variant, columns = Variant.FREECELL, None
    if draw(st.booleans()):
        variant = draw(st.sampled_from(Variant))
        columns = draw(st.sampled_from(variant.column_counts))
    fewest_cells = max(variant.dealt_cells, default=-1) + 1
    build, fill = (draw(st.none() | st.sampled_from(each)) for each in (Build, Fill))
    return Setup.of(variant, columns, draw(st.integers(fewest_cells, MAX_FREE_CELLS)), build=build, fill=fill)


@st.composite
def games(draw):
    """A random game under any rules, from a deal or from an endgame."""
    rules, rng = draw(any_rules), random.Random(draw(st.integers(0, 2**32)))
    setup = draw(setups())
    if draw(st.booleans()):
        start = Position.from_deal(rng.randint(1, LAST_DEAL), setup)
    else:
        start = endgame(rng, setup, rng.randint(3, 10))
    return wander(start, rules, rng, rng.randint(0, 25))


def notate(game):
    """The text of each of a game's moves."""
    return list(map(Position.notation, game.positions_after(range(len(game.moves))), game.moves))


def read_as(text, setup):
    return Position.parse(
        text,
        variant=setup.variant,
        columns=setup.columns,
        free_cells=setup.free_cells,
        build=setup.build,
        fill=setup.fill,
    )
