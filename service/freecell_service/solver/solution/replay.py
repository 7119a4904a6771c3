"""Playing the search's steps in the real game, which checks each of them."""

import functools
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from freecell_service.game import (
    CELLS,
    COLUMNS,
    DECK,
    AutoPlay,
    Card,
    IllegalMoveError,
    Move,
    Pile,
    Position,
    format_move,
)
from freecell_service.game.finishing import blockers, finishing_order
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model.moves import TO_CELL, TO_EMPTY_COLUMN, TO_HOME
from freecell_service.solver.traits import Ruleset, Shortcut

_HOME = Pile.FOUNDATION
_CACHED_MOVES = 1 << 14


@functools.lru_cache(_CACHED_MOVES)
def _move_and_text(
    source: Pile, destination: Pile, count: int, card: Card, to_empty_column: bool
) -> tuple[Move, str]:
    move = Move(source, destination, count, card)
    return move, format_move(move, to_empty_column=to_empty_column)


class _NoPlaceError(Exception):
    """A step's target is not there, or not exposed."""


class Replay:
    """Turns steps into the player's moves, as far as they are asked for.

    With `finish_early`, the cards go straight home as soon as they all can. Only under auto-play can that
    take more moves than the steps that it replaces.
    """

    def __init__(
        self, steps: Array, position: Position, ruleset: Ruleset, *, finish_early: bool = True
    ) -> None:
        self._position, self._steps = position, iter(steps.tolist())
        self._table = position.table(ruleset.rules)
        self._moves: list[Move] = []
        self._notations: list[str] = []
        self._auto_plays = ruleset.rules.auto_play is not AutoPlay.NONE
        self._may_postpone = Shortcut.POSTPONE_MOVES_HOME in ruleset.shortcuts
        self._postponed: deque[Card] = deque()
        self._finishes_early = finish_early
        self._blockers = set(blockers(position.columns))
        """Those that have not moved yet. They spare most steps the question whether the game can finish."""
        self._piles = self._table.piles
        self._places = [_HOME] * len(DECK)
        for pile, cards in self._piles.items():
            for card in cards:
                self._places[card] = pile

    def may_start_with(self, moves: Sequence[Move]) -> bool:
        """Plays only until that is ruled out, which is usually at the first move."""
        for index, move in enumerate(moves):
            while len(self._moves) <= index and self._follow(1):
                pass
            if len(self._moves) > index and self._moves[index] != move:
                return False
        return True

    def whole(self) -> tuple[tuple[Move, ...], tuple[str, ...]]:
        """All the moves, and their texts. Raises unless they are legal and win."""
        self._follow(None)
        while self._postponed:
            self._send_home(self._postponed.popleft())
        if not self._table.is_won():
            raise AssertionError(f"the solver's moves do not win {self._position!r}")
        return tuple(self._moves), tuple(self._notations)

    def _follow(self, count: int | None) -> bool:
        """Takes so many more steps, and says whether there were any."""
        play, target = self._play_beside_auto_play if self._auto_plays else self._play, None
        for card, target in islice(self._steps, count):
            if target != TO_HOME and not self._blockers and self._finishes_early and self._finish():
                self._steps = iter(())
                break
            play(card, target)
        return target is not None

    def _play(self, card: Card, target: int) -> None:
        places = self._places
        source = places[card]
        destination = _HOME if target == TO_HOME else self._destination(target)
        origin = self._piles[source]
        count = len(origin) - origin.index(card) if origin and origin[-1] != card else 1
        move, notation = _move_and_text(source, destination, count, card, target == TO_EMPTY_COLUMN)
        self._moves.append(self._table.move(move))
        self._notations.append(notation)
        places[card] = destination
        self._blockers.discard(card)
        if count > 1:
            for carried in self._piles[destination][1 - count :]:
                places[carried] = destination
                self._blockers.discard(carried)

    def _finish(self) -> bool:
        """Sends all the cards home if they can go, and says whether they could."""
        order = finishing_order(self._table.layout())
        for card in order:
            self._send_home(card)
        return bool(order)

    def _play_beside_auto_play(self, card: Card, target: int) -> None:
        """Sends a card home only once it is in the way, since auto-play may do that for nothing."""
        if target == TO_HOME:
            (self._postponed.append if self._may_postpone else self._send_home)(card)
            return
        while self._postponed:
            with suppress(IllegalMoveError, _NoPlaceError):
                self._play_with_auto_play(card, target)
                return
            self._send_home(self._postponed.popleft())
        self._play_with_auto_play(card, target)

    def _send_home(self, card: Card) -> None:
        if self._places[card] is not _HOME:
            self._play_with_auto_play(card, TO_HOME)

    def _play_with_auto_play(self, card: Card, target: int) -> None:
        self._play(card, target)
        for move in self._table.auto_play(self._moves[-1]):
            assert move.card is not None
            self._places[move.card] = _HOME

    def _destination(self, target: int) -> Pile:
        piles = self._piles
        if target < TO_CELL:
            if piles[pile := self._places[target]][-1:] == [target]:
                return pile
        else:
            for pile in CELLS if target == TO_CELL else COLUMNS:
                if piles.get(pile) == []:
                    return pile
        raise _NoPlaceError
