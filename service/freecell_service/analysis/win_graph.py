"""The wins that are known from some positions, as one graph in which a length is a distance.

A long game's wins pass through millions of positions. So when the graph is full it forgets all but its own,
and keeps only the length and the first move of the shortest win from each of those.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from freecell_service.game import CELLS, COLUMNS, Card, Game, Move, Pile, Position, Rules

MOST_POSITIONS = 20_000
"""Beside the graph's own. A game of ordinary length needs fewer."""
_BYTES_A_POSITION = 450

_Key: TypeAlias = bytes
_WON = b""
"""The key of every position that meets the goal."""


class _Edge(NamedTuple):
    before: _Key
    move: Move
    onto: Card | None
    """The card that the move covers. Positions with one key may have it in different columns."""


def most_bytes(positions: int, others_each: int) -> int:
    """Of the graph of so many positions, if the wins from each add at most so many others."""
    return (positions + min(positions * others_each, MOST_POSITIONS)) * _BYTES_A_POSITION


class WinGraph:
    """Its own positions are those of some games, numbered from each game's start to its end, in turn."""

    def __init__(
        self, rules: Rules, games: Sequence[Game], wins: Iterable[tuple[Position, Sequence[Move]]]
    ) -> None:
        """Every position of the games must lead to one of the wins, by the moves of those or of the games."""
        self.rules = rules.without_limit()
        """A distance does not depend on the moves left, and a shorter win fits wherever a longer one does."""
        self._games = games
        self._played: list[tuple[_Edge, _Key]] = []
        self._keys: list[_Key] = []
        for game in games:
            self._played += (edges := list(self._edges(game.start, game.given_moves)))
            self._keys += self._key(game.start), *(after for _, after in edges)
        firsts = {key: index for index, key in reversed(list(enumerate(self._keys))) if key != _WON}
        self._firsts = set(firsts.values())
        self.size = len(self._firsts)
        """How many of its own positions are distinct, and not won."""
        self._best: dict[_Key, tuple[int, _Edge | None]] = {_WON: (0, None)}
        self._forget()
        for position, win in wins:
            self._link(self._edges(position, win))

    def unfinished(self) -> Iterator[tuple[int, Position]]:
        """Each of those positions, with its number, where it first occurs."""
        start = 0
        for game in self._games:
            counts = [count for count in range(len(game.given_moves) + 1) if start + count in self._firsts]
            yield from zip([start + count for count in counts], game.positions_after(counts), strict=True)
            start += len(game.given_moves) + 1

    def add(self, position: Position, win: Sequence[Move]) -> None:
        self._link(self._edges(position, win))
        if len(self._into) > self.size + MOST_POSITIONS:
            self.settle()
            self._forget()

    def lengths(self) -> list[int]:
        """Of the shortest win from each position, as of the last `settle`."""
        return [self._best[key][0] for key in self._keys]

    def best_move(self, index: int, position: Position) -> Move | None:
        """The first move of that win."""
        _, edge = self._best[self._keys[index]]
        return edge and _same_move(edge, position)

    def _edges(self, position: Position, moves: Iterable[Move]) -> Iterator[tuple[_Edge, _Key]]:
        table, key = position.table(self.rules), self._key(position)
        for move in map(table.play, moves):
            target = position.columns[move.destination - COLUMNS[0]] if move.destination in COLUMNS else ()
            edge, position = _Edge(key, move, target[-1] if target else None), position.after(table)
            yield edge, (key := self._key(position))

    def _key(self, position: Position) -> _Key:
        """As `Position.key` within one game, in a tenth of the memory."""
        if self.rules.goal.is_met(position.foundations):
            return _WON
        cells = bytes(sorted(card for card in position.cells if card is not None))
        return b"\xff".join([cells, *sorted(map(bytes, filter(None, position.columns)))])

    def _link(self, edges: Iterable[tuple[_Edge, _Key]]) -> None:
        for edge, after in edges:
            if edge not in (known := self._into[after]):
                known.append(edge)

    def _forget(self) -> None:
        self._into: defaultdict[_Key, list[_Edge]] = defaultdict(list)
        self._link(self._played)

    def settle(self) -> None:
        """A breadth-first search backwards, from the won positions and from the lengths that are known."""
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
