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
from freecell_service.game.finishing import blockers, finishing_order
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model.moves import TO_CELL, TO_EMPTY_COLUMN, TO_HOME

_HOME = Pile.FOUNDATION
_CACHED_MOVES = 1 << 14


def perform(
    steps: Array, position: Position, rules: Rules, *, finish_early: bool = True
) -> tuple[tuple[Move, ...], tuple[str, ...]]:
    """The player's moves for some steps, and their texts. Raises unless they are legal and win.

    With `finish_early`, the cards go straight home as soon as they all can. Only under auto-play can that
    take more moves than the steps that it replaces.
    """
    player = _Player(position, rules)
    play = player.play if rules.auto_play is AutoPlay.NONE else player.play_beside_auto_play
    for card, target in steps.tolist():
        if target != TO_HOME and finish_early and not player.blockers and player.finish():
            break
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
        self.blockers = set(blockers(position.columns))
        """Those that have not moved yet. They spare most steps the question whether the game can finish."""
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
        self.blockers.discard(card)
        if count > 1:
            run = self._piles[destination][-count:]
            self._places.update(dict.fromkeys(run, destination))
            self.blockers.difference_update(run)

    def finish(self) -> bool:
        """Sends all the cards home if they can go, and says whether they could."""
        order = finishing_order(self.table.layout())
        for card in order:
            self._send_home(card)
        return bool(order)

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
        self._send_home(self.postponed.popleft())

    def _send_home(self, card: Card) -> None:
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
