"""A game judged move by move: what each move cost, and which one lost.

A move's cost is how much longer the shortest known win became by it. A wide search of one position and a
narrow one of the next would put their difference on the move between, so every position gets a beam of the
same width. All the wins that are found go into one `WinGraph`, so what is found for one position serves every
other that can reach it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from freecell_service.analysis.budget import Budget
from freecell_service.analysis.losing_move import Bounds
from freecell_service.analysis.move_verdicts import MoveVerdict
from freecell_service.analysis.win_graph import WinGraph, most_bytes
from freecell_service.game import Game, Move, Violation
from freecell_service.solver import Limits, StopReason, Verdict

if TYPE_CHECKING:
    from freecell_service.solver import Solver

WIDTHS = (20, 550)
"""Of the beams in each round. The first is there so that a call that runs out of time is still even."""
LONGEST_SOUGHT = 150
VERDICTS_SHARE = 3 / 4
"""The most of the budget that finding the losing move may take."""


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
    budget = Budget(solver, limits.part(limits.max_states * VERDICTS_SHARE, VERDICTS_SHARE))
    bounds = Bounds(game, budget)
    undecided = bounds.narrow()
    rest = limits.part(limits.max_states - (budget.limits.max_states - budget.states_left))
    winnable = bounds.last_winnable + 1
    size = most_bytes(winnable, len(WIDTHS) * LONGEST_SOUGHT)
    with solver.memory.holding(limits.supervisor, size) as has_room:
        wins = WinGraph(game, winnable, bounds.solution)
        rough = _shorten(solver, game, wins, rest) if has_room else StopReason.MEMORY_LIMIT
        lengths = wins.lengths()
        return Review(
            moves=tuple(_judge(game, bounds, wins, lengths)),
            par=lengths[0] if lengths else 0,
            won=violation is None and game.position.is_won,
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


def _shorten(solver: Solver, game: Game, wins: WinGraph, limits: Limits) -> StopReason | None:
    """Runs the rounds of beams, and returns the limit that narrowed or ended them."""
    states_left, stopped = limits.max_states, None
    for wanted in WIDTHS:
        known = wins.lengths()
        lengths = {index: min(known[index], LONGEST_SOUGHT) for index in wins.distinct if known[index]}
        per_width = sum(
            solver.beam_states(position, game.rules, length)
            for position, length in zip(game.positions_after(lengths), lengths.values(), strict=True)
        )
        if (width := min(wanted, states_left // max(per_width, 1))) < wanted and lengths:
            stopped = StopReason.STATE_LIMIT
        if not width:
            continue
        for position, length in zip(game.positions_after(lengths), lengths.values(), strict=True):
            found = solver.beam_search(position, game.rules, length, width, limits)
            states_left, stopped = states_left - found.states, found.shortening_stopped or stopped
            wins.add(position, found.moves)
            if interruption := limits.interruption():
                return interruption
    return stopped
