"""The wins that are known from a game's positions, as one graph in which a length is a distance.

A long game's wins pass through millions of positions. So when the graph is full it forgets all but the game's
own, and keeps only the length and the first move of the shortest win from each of those.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from freecell_service.game import CELLS, COLUMNS, Card, Game, Move, Pile, Position

MOST_POSITIONS = 20_000
"""Beside the game's own. A game of ordinary length needs fewer."""
_BYTES_A_POSITION = 450

_Key: TypeAlias = bytes
_WON = b""


class _Edge(NamedTuple):
    before: _Key
    move: Move
    onto: Card | None
    """The card that the move covers. Positions with one key may have it in different columns."""


def most_bytes(positions: int, others_each: int) -> int:
    """Of the graph of so many positions, if the wins from each add at most so many others."""
    return (positions + min(positions * others_each, MOST_POSITIONS)) * _BYTES_A_POSITION


class WinGraph:
    """The game's positions are known by the number of moves that led to them."""

    def __init__(self, game: Game, winnable: int, solution: Sequence[Move]) -> None:
        """It covers the first `winnable` positions. The solution wins from the last of those."""
        self._rules = game.rules
        self._played = list(self._edges(game.start, game.given_moves[: max(winnable - 1, 0)]))
        self._keys = [_key(game.start), *(after for _, after in self._played)][:winnable]
        firsts = {key: index for index, key in reversed(list(enumerate(self._keys)))}
        self.distinct = sorted(firsts.values())
        """Where each position first occurs."""
        self._best: dict[_Key, tuple[int, _Edge | None]] = {_WON: (0, None)}
        self._forget()
        if winnable:
            self.add(next(game.positions_after([winnable - 1])), solution)

    def add(self, position: Position, win: Sequence[Move]) -> None:
        self._link(self._edges(position, win))
        if len(self._into) > len(self.distinct) + MOST_POSITIONS:
            self._measure()
            self._forget()

    def lengths(self) -> list[int]:
        """Of the shortest known win from each position."""
        self._measure()
        return [self._best[key][0] for key in self._keys]

    def best_move(self, index: int, position: Position) -> Move | None:
        """The first move of the win that `lengths` last measured."""
        _, edge = self._best[self._keys[index]]
        return edge and _same_move(edge, position)

    def _edges(self, position: Position, moves: Iterable[Move]) -> Iterator[tuple[_Edge, _Key]]:
        table, key = position.table(self._rules), _key(position)
        for move in map(table.play, moves):
            target = position.columns[move.destination - COLUMNS[0]] if move.destination in COLUMNS else ()
            edge, position = _Edge(key, move, target[-1] if target else None), position.after(table)
            yield edge, (key := _key(position))

    def _link(self, edges: Iterable[tuple[_Edge, _Key]]) -> None:
        for edge, after in edges:
            if edge not in (known := self._into[after]):
                known.append(edge)

    def _forget(self) -> None:
        self._into: defaultdict[_Key, list[_Edge]] = defaultdict(list)
        self._link(self._played)

    def _measure(self) -> None:
        """A breadth-first search backwards, from the won position and from the lengths that are known."""
        by_length: defaultdict[int, list[tuple[_Key, _Edge | None]]] = defaultdict(list)
        for key, (length, edge) in self._best.items():
            by_length[length].append((key, edge))
        best: dict[_Key, tuple[int, _Edge | None]] = {}
        length = 0
        while by_length:
            for key, edge in by_length.pop(length, ()):
                if key not in best:
                    best[key] = length, edge
                    by_length[length + 1] += [(edge.before, edge) for edge in self._into.get(key, ())]
            length += 1
        self._best = {key: best[key] for key in (_WON, *self._keys)}


def _key(position: Position) -> _Key:
    """As `Position.key` within one game, in a tenth of the memory."""
    cells = bytes(sorted(card for card in position.cells if card is not None))
    return b"\xff".join([cells, *sorted(map(bytes, filter(None, position.columns)))])


def _same_move(edge: _Edge, position: Position) -> Move:
    """The edge's move, between the piles that hold its cards in this position."""
    source, destination, count, card = edge.move
    assert card is not None
    if source in CELLS:
        source = CELLS[position.cells.index(card)]
    elif source is not Pile.FOUNDATION:
        source = COLUMNS[[card in column for column in position.columns].index(True)]
    if destination in CELLS:
        destination = CELLS[position.cells.index(None)]
    elif destination is not Pile.FOUNDATION:
        tops = [column[-1] if column else None for column in position.columns]
        destination = COLUMNS[tops.index(edge.onto)]
    return Move.resolved(source, destination, count, card)
