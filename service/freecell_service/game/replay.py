"""Whole games: a start, the rules, and the player's moves since."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from freecell_service.game.errors import IllegalMoveError, Violation
from freecell_service.game.moves import Move
from freecell_service.game.position import Position
from freecell_service.game.rules import STANDARD_RULES, Rules


@dataclass(frozen=True, slots=True)
class Game:
    """A game in which every move was legal. Build it with `replay` or `replay_legal_part`."""

    start: Position
    """After the automatic moves, if the rules make any before the first move."""
    moves: tuple[Move, ...]
    """The player's moves, resolved. Automatic moves are not listed."""
    rules: Rules
    """For play from any position of this game, so without `auto_play_at_start`."""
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
        if rules.auto_play_at_start:
            start, rules = start.begin(rules), replace(rules, auto_play_at_start=False)
        if not moves:
            return cls(start, (), rules, start), None
        table, violation = start.table(rules), None
        played: list[Move] = []
        try:
            played.extend(table.play_all(moves))
        except IllegalMoveError as error:
            violation = error.violation
        return cls(start, tuple(played), rules, start.after(table)), violation

    def positions_after(self, move_counts: Iterable[int]) -> Iterator[Position]:
        """The position after each of these numbers of moves, which must ascend. 0 gives the start."""
        table, played = self.start.table(self.rules), 0
        for count in move_counts:
            for move in self.moves[played:count]:
                table.play(move)
            played = count
            yield self.start.after(table)
