"""Whole games: a start, the rules, and the player's moves since."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from freecell_service.game.errors import IllegalMoveError, Violation
from freecell_service.game.moves import Move
from freecell_service.game.position import Position
from freecell_service.game.rules import STANDARD_RULES, Rules


@dataclass(frozen=True, slots=True)
class Game:
    """A game in which every move was legal. Build it with `replay` or `replay_legal_part`."""

    start: Position
    moves: tuple[Move, ...]
    """The player's moves, resolved. Automatic moves are not listed."""
    rules: Rules
    position: Position
    """Where the moves lead."""

    @classmethod
    def replay(cls, start: Position, moves: Iterable[Move] = (), rules: Rules = STANDARD_RULES) -> Self:
        """Raises `IllegalMoveError`, with its `index`, at the first move that breaks a rule."""
        game, violation = cls.replay_legal_part(start, moves, rules)
        if violation:
            raise IllegalMoveError(violation, index=len(game.moves))
        return game

    @classmethod
    def replay_legal_part(
        cls, start: Position, moves: Iterable[Move], rules: Rules = STANDARD_RULES
    ) -> tuple[Self, Violation | None]:
        """The game up to its first illegal move, and what is wrong with that move if there is one."""
        table, played, violation = start.table(rules), [], None
        try:
            for move in moves:
                played.append(table.move(move))
                table.auto_play()
        except IllegalMoveError as error:
            violation = error.violation
        position = Position(*table.layout(), start.variant) if played else start
        return cls(start, tuple(played), rules, position), violation

    def positions_after(self, move_counts: Iterable[int]) -> Iterator[Position]:
        """The position after each of these numbers of moves, which must ascend. 0 gives the start."""
        table, played = self.start.table(self.rules), 0
        for count in move_counts:
            for move in self.moves[played:count]:
                table.move(move)
                table.auto_play()
            played = count
            yield Position(*table.layout(), self.start.variant)
