"""The move that threw a game away.

A game is winnable up to some move and lost from then on, under a limit too, so bisection finds that move.
Wins are cheap to find and losses dear to prove. We therefore bisect with small probes, which look only for
the last position that is plainly winnable, and spend the budget on the one proof that matters: the next.
"""

from __future__ import annotations

import enum
import operator
from dataclasses import dataclass
from itertools import starmap, takewhile
from typing import TYPE_CHECKING

from freecell_service.analysis.budget import Budget
from freecell_service.game import Game, Move
from freecell_service.solver import Limits, Result, StopReason, Verdict

if TYPE_CHECKING:
    from freecell_service.solver import Solver

FIRST_PROBE_STATES = 2_000
PROBE_SHARE = 1 / 16
"""The most that a probe takes of what is left of the budget."""


class Outcome(enum.StrEnum):
    STILL_WINNABLE = "still-winnable"
    LOST_FROM_START = "lost-from-start"
    FOUND = "found"
    UNKNOWN = "unknown"


@dataclass(frozen=True, kw_only=True)
class LosingMove:
    outcome: Outcome
    index: int | None = None
    """The move's place in the game, from 0. Set with `Outcome.FOUND`, as are the next two."""
    move: Move | None = None
    better: Move | None = None
    """A move from the same position that keeps the win."""
    stop_reason: StopReason | None = None


def find_losing_move(solver: Solver, game: Game, limits: Limits) -> LosingMove:
    """Finds the move from a position proved winnable to one proved lost. The limits cover the whole call."""
    bounds = Bounds(game, Budget(solver, limits))
    if stop_reason := bounds.narrow():
        return LosingMove(outcome=Outcome.UNKNOWN, stop_reason=stop_reason)
    index = bounds.last_winnable
    if index < 0:
        return LosingMove(outcome=Outcome.LOST_FROM_START)
    if index == len(game.moves):
        return LosingMove(outcome=Outcome.STILL_WINNABLE)
    return LosingMove(outcome=Outcome.FOUND, index=index, move=game.moves[index], better=bounds.solution[0])


class Bounds:
    """What is proved about a game's positions, each known by the number of moves that led to it."""

    def __init__(self, game: Game, budget: Budget) -> None:
        self.last_winnable = len(game.moves) if game.is_won else -1
        self.first_lost = len(game.moves) + 1
        self.solution: tuple[Move, ...] = ()
        """From the last winnable position."""
        self._game = game
        self._budget = budget

    def narrow(self) -> StopReason | None:
        """Searches until the bounds meet, or else returns why they have not."""
        probe_states = FIRST_PROBE_STATES
        while not self._have_met():
            self._probe(probe_states)
            if not self._have_met():
                result = self._search(self.last_winnable + 1)
                if result.verdict is Verdict.UNKNOWN:
                    return result.stop_reason
                # If that was a win, the probes were too small for this game.
                probe_states = 2 * max(probe_states, result.states)
        return None

    def _have_met(self) -> bool:
        return self.last_winnable + 1 == self.first_lost

    def _probe(self, states: int) -> None:
        """Bisects with small searches, the first at the far end. An undecided one is likely a loss."""
        doubtful = self.first_lost
        middle = doubtful - 1
        while middle > self.last_winnable:
            max_states = min(states, self._budget.states_left * PROBE_SHARE)
            if self._search(middle, max_states).verdict is not Verdict.SOLVABLE:
                doubtful = middle
            middle = (self.last_winnable + doubtful) // 2

    def _search(self, moves_played: int, max_states: float | None = None) -> Result:
        [position] = self._game.positions_after([moves_played])
        states = self._budget.states_left if max_states is None else max_states
        result = self._budget.solve(position, self._game.rules_at(moves_played), max_states=states)
        if result.verdict is Verdict.SOLVABLE:
            # As far as the game went the solution's way, no search need find a win again.
            pairs = zip(result.moves, self._game.moves[moves_played:], strict=False)
            shared = sum(takewhile(bool, starmap(operator.eq, pairs)))
            self.last_winnable, self.solution = moves_played + shared, result.moves[shared:]
        elif result.verdict is Verdict.UNSOLVABLE:
            self.first_lost = moves_played
        return result
