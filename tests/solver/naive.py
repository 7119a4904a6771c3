"""Slow, obvious twins of the kernels, and positions to compare them on."""

from freecell_service.game import DECK, Position, Rules, Supermove, rank_of

SINGLE_CARDS = Rules(supermove=Supermove.SINGLE_CARD)


def identity(position):
    """A position without the order of its columns and cells."""
    return frozenset(position.columns), frozenset(position.cells) - {None}


def successors(position, rules=SINGLE_CARDS):
    return [position.play(move, rules) for move in position.legal_moves(rules)]


def can_be_won(position, most):
    """Tries every move, and forces none. Gives None after `most` positions."""
    seen, stack = {identity(position)}, [position]
    while stack:
        if len(seen) > most:
            return None
        position = stack.pop()
        if position.is_won:
            return True
        for successor in sorted(successors(position), key=lambda after: sum(after.foundations)):
            if identity(successor) not in seen:
                seen.add(identity(successor))
                stack.append(successor)
    return False


def endgame(rng, cell_count, lowest, highest, evenly=False):
    """Uneven foundations, with the other cards strewn over cells and columns."""
    middle = rng.randint(lowest, highest)
    foundations = tuple(min(13, max(0, middle + rng.randint(-2, 2))) for _ in range(4))
    cards = [card for card in DECK if rank_of(card) > foundations[card % 4]]
    rng.shuffle(cards)
    cells = tuple(cards.pop() if cards and rng.random() < 0.7 else None for _ in range(cell_count))
    columns = [[] for _ in range(8)]
    for index, card in enumerate(cards):
        (columns[index % 8] if evenly else rng.choice(columns)).append(card)
    return Position(tuple(map(tuple, columns)), cells, foundations)


def wander(rng, position, steps):
    """The positions of a game played at random."""
    for _ in range(steps):
        yield position
        if not (options := successors(position, Rules())):
            return
        position = rng.choice(options)
