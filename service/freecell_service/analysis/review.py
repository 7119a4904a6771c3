"""A game judged move by move: what each move cost, and which one lost.

A move's cost is how much longer the shortest known win became by it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from freecell_service.analysis.budget import Budget
from freecell_service.analysis.distances import measure
from freecell_service.analysis.losing_move import Bounds
from freecell_service.analysis.move_verdicts import MoveVerdict
from freecell_service.analysis.win_graph import WinGraph
from freecell_service.game import Game, Move, Violation
from freecell_service.solver import Limits, StopReason, Verdict

if TYPE_CHECKING:
    from freecell_service.solver import Solver

BEAM_WIDTH = 550


@dataclass(frozen=True, kw_only=True)
class MoveReview(MoveVerdict):
    moves_to_win: int
    """The length of the shortest win found after the move; 0 if the game is won, lost or undecided."""
    cost: int
    """How many moves it added to the shortest known win."""
    better: Move | None
    """Set if the move has a cost, or loses a game that could be won."""


@dataclass(frozen=True, kw_only=True)
class Review:
    moves: tuple[MoveReview, ...]
    par: int
    """The length of the shortest win found from the start, or 0 if none was."""
    won: bool
    violation: str | None
    """Why the move after the last of `moves` is illegal, if it is."""
    stop_reason: StopReason | None


def review_game(solver: Solver, game: Game, limits: Limits, violation: Violation | None = None) -> Review:
    """The violation is of the move that would come next. The limits cover the whole call."""
    budget = Budget.for_verdicts(solver, limits)
    bounds = Bounds(game, budget)
    undecided = bounds.narrow()
    winnable = []
    if bounds.last_winnable >= 0:
        winnable = [Game.replay(game.start, game.given_moves[: bounds.last_winnable], game.rules)]
    wins = WinGraph(game.rules, winnable, [(part.position, bounds.solution) for part in winnable])
    rough = measure(solver, wins, BEAM_WIDTH, budget.rest_of(limits))
    lengths = wins.lengths()
    return Review(
        moves=tuple(_judge(game, bounds, wins, lengths)),
        par=lengths[0] if lengths else 0,
        won=violation is None and game.is_won,
        violation=violation.message if violation else None,
        stop_reason=undecided or rough,
    )


def _judge(game: Game, bounds: Bounds, wins: WinGraph, lengths: Sequence[int]) -> Iterator[MoveReview]:
    for index, before in enumerate(game.positions_after(range(len(game.moves)))):
        if index < bounds.last_winnable:
            verdict, left = Verdict.SOLVABLE, lengths[index + 1]
            cost = 1 + left - lengths[index]
        else:
            verdict = Verdict.UNSOLVABLE if index + 1 >= bounds.first_lost else Verdict.UNKNOWN
            left = cost = 0
        loses = index == bounds.last_winnable and verdict is Verdict.UNSOLVABLE
        better = wins.best_move(index, before) if cost or loses else None
        yield MoveReview(move=game.moves[index], verdict=verdict, moves_to_win=left, cost=cost, better=better)
