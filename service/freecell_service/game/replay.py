"""Whole games: a start, the rules, and the player's moves since."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from freecell_service.game.errors import IllegalMoveError, Violation
from freecell_service.game.moves import Move
from freecell_service.game.position import Position
from freecell_service.game.rules import STANDARD_RULES, Rules


@dataclass(frozen=True)
class Game:
    """A game in which every move was legal. Build it with `replay` or `replay_legal_part`."""

    start: Position
    """After the automatic moves, if the rules make any before the first move."""
    given_moves: tuple[Move, ...]
    """The player's moves, perhaps without their counts and cards. Automatic moves are not listed."""
    rules: Rules
    """For play from `start`, so without `auto_play_at_start`. For a later position, use `rules_at`."""
    position: Position
    """Where the moves lead."""

    @classmethod
    def replay(cls, start: Position, moves: Iterable[Move] = (), rules: Rules = STANDARD_RULES) -> Self:
        """Raises `IllegalMoveError`, with its `index`, at the first move that breaks a rule."""
        game, violation = cls.replay_legal_part(start, moves, rules)
        if violation:
            raise IllegalMoveError(violation, index=len(game.given_moves))
        return game

    @classmethod
    def replay_legal_part(
        cls, start: Position, moves: Iterable[Move], rules: Rules = STANDARD_RULES
    ) -> tuple[Self, Violation | None]:
        """The game up to its first illegal move, and what is wrong with that move if there is one."""
        if rules.auto_play_at_start:
            start, rules = start.begin(rules), rules.after(0)
        if not (moves := tuple(moves)):
            return cls(start, (), rules, start), None
        table, violation = start.table(rules), None
        try:
            table.play_all(moves)
        except IllegalMoveError as error:
            moves, violation = moves[: error.index], error.violation
        return cls(start, moves, rules, start.after(table)), violation

    @property
    def is_won(self) -> bool:
        return self.rules.goal.is_met(self.position.foundations)

    def rules_at(self, move_count: int) -> Rules:
        """The rules for the position after so many moves, whose limit is the moves that are left there."""
        return self.rules.after(move_count)

    @property
    def rules_now(self) -> Rules:
        """The rules for `position`."""
        return self.rules.after(len(self.given_moves))

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """The player's moves, resolved. That takes another replay, which most calls can do without."""
        return tuple(map(self.start.table(self.rules).play, self.given_moves))

    def positions_after(self, move_counts: Iterable[int]) -> Iterator[Position]:
        """The position after each of these numbers of moves, which must ascend. 0 gives the start."""
        table, played = self.start.table(self.rules), 0
        for count in move_counts:
            table.play_all(self.given_moves[played:count])
            played = count
            yield self.start.after(table)
