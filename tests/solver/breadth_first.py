"""The fewest moves that win a small position, by trying all. It has rules of its own, for speed."""

import itertools
import math

from freecell_service.game import AutoPlay, rank_of, suit_of


def fewest_moves(position, rules, most):
    """Infinity if the game is lost, and None after `most` positions. Cells are piles after the columns."""
    start = tuple(sorted(position.columns)), tuple(sorted(() if c is None else (c,) for c in position.cells))
    layer, seen, depth = {start}, {start}, 0
    while layer:
        if any(rules.goal.is_met(_reached(columns + cells)) for columns, cells in layer):
            return depth
        if len(seen) > most:
            return None
        layer = {after for each in layer for after in _successors(*each, position.setup, rules)} - seen
        seen |= layer
        depth += 1
    return math.inf


def _successors(columns, cells, setup, rules):
    piles, width = columns + cells, len(columns)
    # Empty piles sort first, and one of each kind stands for all.
    places = [at for at, pile in enumerate(piles) if at in (0, width) or pile]
    for card, target in itertools.product(_tops(piles) if rules.take_back else (), places):
        onto = piles[target]
        fits = onto[-1] in setup.build.parents[card] if onto else card in setup.fill.cards
        if not onto if target >= width else fits:
            yield _sorted([pile + (card,) * (at == target) for at, pile in enumerate(piles)], width)
    for source in places:
        if piles[source] and _is_next(piles[source][-1], piles):
            yield _after(piles, source, None, 1, width, setup, rules)
        for count, target in itertools.product(range(1, _run(piles[source], setup) + 1), places):
            card, onto = piles[source][-count], piles[target]
            if target >= width:
                is_legal = count == 1 and not onto
            else:
                spare = columns.count(()) - (not onto)
                room = rules.capacity(setup.fill, cells.count(()), spare, to_empty_column=not onto)
                fits = onto[-1] in setup.build.parents[card] if onto else card in setup.fill.cards
                is_legal = fits and count <= room and source != target
            if is_legal:
                yield _after(piles, source, target, count, width, setup, rules)


def _run(pile, setup):
    count = min(len(pile), 1)
    while count < len(pile) and pile[-count - 1] in setup.build.parents[pile[-count]]:
        count += 1
    return count


def _is_next(card, piles):
    return not any(other < card and suit_of(other) == suit_of(card) for pile in piles for other in pile)


def _reached(piles):
    ranks = [(suit_of(card), rank_of(card) - 1) for pile in piles for card in pile]
    return [min((rank for other, rank in ranks if other == suit), default=13) for suit in range(4)]


def _tops(piles):
    return [4 * (rank - 1) + suit for suit, rank in enumerate(_reached(piles)) if rank]


def _is_automatic(card, piles, setup, rule):
    reached, rank, suit = _reached(piles), rank_of(card), suit_of(card)
    opposite = min(reached[suit ^ 1], reached[suit ^ 2])
    microsoft, raymond = (
        rank <= 2 or opposite >= rank - 1,
        opposite >= rank - 2 and reached[suit ^ 3] >= rank - 3,
    )
    sends = {"MICROSOFT": microsoft, "RAYMOND": raymond, "SAFE": microsoft or raymond, "ALL": True}
    return setup.build.name == "SAME_SUIT" or sends[rule.name]


def _after(piles, source, target, count, width, setup, rules):
    piles = list(piles)
    if target is not None:
        piles[target] += piles[source][-count:]
    piles[source] = piles[source][:-count]
    changed = rules.auto_play is not AutoPlay.NONE
    while changed:
        changed = False
        for at, pile in enumerate(piles):
            if pile and _is_next(pile[-1], piles) and _is_automatic(pile[-1], piles, setup, rules.auto_play):
                piles[at], changed = pile[:-1], True
    return _sorted(piles, width)


def _sorted(piles, width):
    return tuple(sorted(piles[:width])), tuple(sorted(piles[width:]))
