"""Playing the search's steps in the real game, which checks each of them."""

import functools
from collections import deque
from contextlib import suppress

from freecell_service.game import (
    CELLS,
    COLUMNS,
    AutoPlay,
    Card,
    IllegalMoveError,
    Move,
    Pile,
    Position,
    Rules,
    format_move,
)
from freecell_service.solver.kernels.moves import TO_CELL, TO_EMPTY_COLUMN, TO_HOME
from freecell_service.solver.native.records import Array

_HOME = Pile.FOUNDATION
_CACHED_MOVES = 1 << 14


def perform(steps: Array, position: Position, rules: Rules) -> tuple[tuple[Move, ...], tuple[str, ...]]:
    """The player's moves for some steps, and their texts. Raises unless they are legal and win."""
    player = _Player(position, rules)
    play = player.play if rules.auto_play is AutoPlay.NONE else player.play_beside_auto_play
    for card, target in steps.tolist():
        play(card, target)
    while player.postponed:
        player.catch_up()
    if not player.table.is_won():
        raise AssertionError(f"the solver's moves do not win {position!r}")
    return tuple(player.moves), tuple(player.notations)


@functools.lru_cache(_CACHED_MOVES)
def _move_and_text(
    source: Pile, destination: Pile, count: int, card: Card, to_empty_column: bool
) -> tuple[Move, str]:
    move = Move(source, destination, count, card)
    return move, format_move(move, to_empty_column=to_empty_column)


class _NoPlaceError(Exception):
    """A step's target is not there, or not exposed."""


class _Player:
    def __init__(self, position: Position, rules: Rules) -> None:
        self.table = position.table(rules)
        self.moves: list[Move] = []
        self.notations: list[str] = []
        self.postponed: deque[Card] = deque()
        self._piles = self.table.piles
        self._places = {card: pile for pile, cards in self._piles.items() for card in cards}

    def play(self, card: Card, target: int) -> None:
        source = self._places[card]
        destination = _HOME if target == TO_HOME else self._destination(target)
        origin = self._piles[source]
        count = len(origin) - origin.index(card)
        move, notation = _move_and_text(source, destination, count, card, target == TO_EMPTY_COLUMN)
        self.moves.append(self.table.move(move))
        self.notations.append(notation)
        self._places[card] = destination
        if count > 1:
            self._places.update(dict.fromkeys(self._piles[destination][-count:], destination))

    def play_beside_auto_play(self, card: Card, target: int) -> None:
        """Sends a card home only once it is in the way, since auto-play may do that for nothing."""
        if target == TO_HOME:
            self.postponed.append(card)
            return
        while self.postponed:
            with suppress(IllegalMoveError, _NoPlaceError):
                self._play_with_auto_play(card, target)
                return
            self.catch_up()
        self._play_with_auto_play(card, target)

    def catch_up(self) -> None:
        card = self.postponed.popleft()
        if self._places[card] is not _HOME:
            self._play_with_auto_play(card, TO_HOME)

    def _play_with_auto_play(self, card: Card, target: int) -> None:
        self.play(card, target)
        self._places.update((move.card, _HOME) for move in self.table.auto_play() if move.card is not None)

    def _destination(self, target: int) -> Pile:
        if target in self._places:
            if self._piles[self._places[target]][-1] == target:
                return self._places[target]
        else:
            for pile in CELLS if target == TO_CELL else COLUMNS:
                if self._piles.get(pile) == []:
                    return pile
        raise _NoPlaceError
