"""Slow, obvious twins of the kernels, and positions to compare them on."""

import heapq

from freecell_service.game import (
    DECK,
    AutoPlay,
    Build,
    Fill,
    Position,
    Rules,
    Setup,
    Supermove,
    Variant,
    rank_of,
    suit_of,
)

SINGLE_CARDS = Rules(supermove=Supermove.SINGLE_CARD)
WIDEST = Setup.of(columns=13, free_cells=10, build=Build.ANY_SUIT)
GAMES = [
    *map(Setup.of, Variant),
    *(Setup.of(columns=columns) for columns in (4, 7, 10)),
    Setup.of(Variant.BAKERS_GAME, columns=9),
    Setup.of(Variant.BAKERS_GAME_KINGS_ONLY, columns=6),
    Setup.of(fill=Fill.NONE),
    Setup.of(Variant.BAKERS_GAME, fill=Fill.NONE),
    Setup.of(columns=5, build=Build.ANY_SUIT, fill=Fill.KING),
    Setup.of(columns=7, build=Build.ANY_SUIT, fill=Fill.NONE),
    WIDEST,
]
HOUSE_RULES = [
    Rules(supermove or Supermove.STANDARD, auto_play, take_back=take_back, unlimited_runs=supermove is None)
    for supermove in (*Supermove, None)
    for auto_play in AutoPlay
    for take_back in (False, True)
]


def rules_id(rules):
    runs = "UNLIMITED" if rules.unlimited_runs else rules.supermove.name
    return f"{runs}-{rules.auto_play.name}" + "-take_back" * rules.take_back


def name_of(setup):
    return f"{setup.variant.peer_name}-{setup.columns}-{setup.build.name}-{setup.fill.name}".lower()


def identity(position):
    """A position without the order of its columns and cells."""
    return frozenset(position.columns), frozenset(position.cells) - {None}


def successors(position, rules=SINGLE_CARDS):
    return [position.play(move, rules) for move in position.legal_moves(rules)]


def distinct_successors(position, rules):
    return {identity(after): after for after in successors(position, rules)}.values()


def disorder(position):
    """The cards in play, and twice those that lie above a lower one. It only orders the search."""
    above_lower = sum(
        card > min(cards[: at + 1]) for cards in position.columns for at, card in enumerate(cards)
    )
    return 2 * above_lower - sum(position.foundations)


def can_be_won(position, most, rules=SINGLE_CARDS):
    """Tries every move, and forces none. Gives None after `most` positions."""
    seen, waiting = {identity(position)}, [(0, 0, position)]
    while waiting:
        if len(seen) > most:
            return None
        *_, position = heapq.heappop(waiting)
        if rules.goal.is_met(position.foundations):
            return True
        for successor in successors(position, rules):
            if identity(successor) not in seen:
                seen.add(identity(successor))
                heapq.heappush(waiting, (disorder(successor), -len(seen), successor))
    return False


def endgame(rng, setup, lowest, highest, evenly=False):
    """Uneven foundations, with the other cards strewn over cells and columns."""
    middle = rng.randint(lowest, highest)
    foundations = tuple(min(13, max(0, middle + rng.randint(-2, 2))) for _ in range(4))
    cards = [card for card in DECK if rank_of(card) > foundations[card % 4]]
    rng.shuffle(cards)
    cells = tuple(cards.pop() if cards and rng.random() < 0.7 else None for _ in range(setup.free_cells))
    columns = [[] for _ in range(setup.columns)]
    for index, card in enumerate(cards):
        (columns[index % setup.columns] if evenly else rng.choice(columns)).append(card)
    return Position(tuple(map(tuple, columns)), cells, foundations, setup.variant, setup.build, setup.fill)


def wander(rng, position, steps):
    """The positions of a game played at random."""
    for _ in range(steps):
        yield position
        if not (options := successors(position, Rules(Supermove.STANDARD))):
            return
        position = rng.choice(options)


def heap(rng, setup, size):
    """A few cards in two or three columns, with at most two cells."""
    foundations = [13] * 4
    for _ in range(size):
        foundations[rng.randrange(4)] -= 1
    cards = [card for card in DECK if rank_of(card) > foundations[suit_of(card)]]
    rng.shuffle(cards)
    used = rng.randint(2, 3)
    columns = [tuple(cards[first::used]) for first in range(used)] + [()] * (setup.columns - used)
    return Position(
        tuple(columns),
        (None,) * rng.randint(0, 2),
        tuple(foundations),
        setup.variant,
        setup.build,
        setup.fill,
    )
