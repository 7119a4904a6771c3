"""Lists the moves that `Table.move` would accept. Random play spends most of its time here."""

from collections.abc import Callable, Iterable, Iterator

from freecell_service.game.cards import DECK, Card, rank_of, suit_of
from freecell_service.game.errors import GameError
from freecell_service.game.layout import Cells, Columns, Foundations, Layout, top_cards
from freecell_service.game.moves import CELLS, COLUMNS, FOUNDATION, Move, Pile
from freecell_service.game.rules import Rules
from freecell_service.game.variants import Setup

_HOME = tuple((suit_of(card), rank_of(card) - 1) for card in DECK)
"""Each card's foundation, and the rank that it must have reached."""
_move = Move.resolved


class LegalMoves(list[Move]):
    """A list of moves, in which `in` also finds a move that is text, or leaves its count to the rules."""

    __slots__ = ("_attempt",)

    def __init__(self, moves: Iterable[Move], attempt: Callable[[Move | str], Move]) -> None:
        """`attempt` resolves a move, or raises."""
        self += moves
        self._attempt = attempt

    def __contains__(self, move: object) -> bool:
        try:
            return isinstance(move, Move | str) and super().__contains__(self._attempt(move))
        except GameError:
            return False


def list_moves(layout: Layout, setup: Setup, rules: Rules) -> list[Move]:
    """Every legal source, destination and count, resolved, and in that order."""
    if not (goal := rules.goal).is_plain and (goal.max_moves == 0 or goal.is_met(layout[2])):
        return []
    return sorted(each_move(layout, setup, rules))


def each_move(layout: Layout, setup: Setup, rules: Rules) -> Iterator[Move]:
    """The same in no order, in a game that goes on, for a caller that may stop at the first."""
    columns, cells, foundations = layout
    sources, exposed, spaces, empty_cells = _sort_piles(columns, cells)
    most = rules.capacity(setup.fill, len(empty_cells), len(spaces), to_empty_column=False)
    parents, fillers = setup.build.parents, setup.fill.cards
    for source, cards in sources:
        card = cards[-1]
        for cell in empty_cells:
            yield _move(source, cell, 1, card)
        suit, rank = _HOME[card]
        if foundations[suit] == rank:
            yield _move(source, FOUNDATION, 1, card)
        count = 1
        while True:  # up the run
            for parent in parents[card]:
                if parent in exposed:
                    yield _move(source, exposed[parent], count, card)
            if spaces and card in fillers:
                room = rules.capacity(setup.fill, len(empty_cells), len(spaces) - 1, to_empty_column=True)
                yield from [_move(source, space, count, card) for space in spaces if count <= room]
            if count == len(cards) or cards[-count - 1] not in parents[card] or count == most:
                break
            count += 1
            card = cards[-count]
    if rules.take_back and sources:
        yield from _take_backs(foundations, setup, exposed, spaces, empty_cells)


def _take_backs(
    foundations: Foundations,
    setup: Setup,
    exposed: dict[Card, Pile],
    spaces: list[Pile],
    empty_cells: list[Pile],
) -> Iterator[Move]:
    for card in top_cards(foundations):
        if card is not None:
            onto = [exposed[parent] for parent in setup.parents[card] if parent in exposed]
            for pile in (*onto, *empty_cells, *(spaces if card in setup.column_fillers else ())):
                yield _move(FOUNDATION, pile, 1, card)


def _sort_piles(
    columns: Columns, cells: Cells
) -> tuple[list[tuple[Pile, tuple[Card, ...]]], dict[Card, Pile], list[Pile], list[Pile]]:
    """The piles that have cards, the column of each exposed card, the empty columns and the empty cells."""
    sources, exposed, spaces, empty_cells = [], {}, [], []
    for pile, cards in zip(COLUMNS, columns, strict=False):
        if cards:
            sources.append((pile, cards))
            exposed[cards[-1]] = pile
        else:
            spaces.append(pile)
    for pile, card in zip(CELLS, cells, strict=False):
        if card is None:
            empty_cells.append(pile)
        else:
            sources.append((pile, (card,)))
    return sources, exposed, spaces, empty_cells
