"""A game judged move by move: what each move cost, and which one lost.

A move's cost is how much longer the shortest known win became by it. A wide search of one position and a
narrow one of the next would put their difference on the move between, so every position gets a beam of the
same width. All the wins that are found, and the game itself, form one graph, in which each position's length
is its distance from the won one. So what is found for one position serves every other that can reach it.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from freecell_service.analysis.budget import Budget
from freecell_service.analysis.losing_move import Bounds
from freecell_service.game import Card, Game, Move, Position, Rules
from freecell_service.solver import Limits, StopReason, Verdict

if TYPE_CHECKING:
    from freecell_service.solver import Solver

WIDTHS = (20, 550)
"""Of the beams in each round. The first is there so that a call that runs out of time is still even."""
LONGEST_SOUGHT = 150
VERDICTS_SHARE = 3 / 4
"""The most of the budget that finding the losing move may take."""


class MoveReview(NamedTuple):
    before: Position
    move: Move
    verdict: Verdict
    """Of the position after the move."""
    moves_to_win: int
    cost: int
    better: Move | None


class Review(NamedTuple):
    moves: tuple[MoveReview, ...]
    par: int
    stop_reason: StopReason | None


def review_game(solver: Solver, game: Game, limits: Limits) -> Review:
    """The limits cover the whole call."""
    budget = Budget(solver, limits.part(limits.max_states * VERDICTS_SHARE, VERDICTS_SHARE))
    bounds, wins = Bounds(game, budget), _Wins(game.rules)
    undecided = bounds.narrow()
    positions = list(game.positions_after(range(len(game.moves) + 1)))
    winnable = positions[: bounds.last_winnable + 1]
    if winnable:
        wins.add(game.start, (*game.moves[: bounds.last_winnable], *bounds.solution))
    states_left = limits.max_states - (budget.limits.max_states - budget.states_left)
    rough = _shorten(solver, wins, winnable, limits.part(states_left))
    lengths = [wins.length(position) for position in winnable]
    reviews = []
    for index, (move, before) in enumerate(zip(game.moves, positions, strict=False)):
        if index < bounds.last_winnable:
            verdict, left = Verdict.SOLVABLE, lengths[index + 1]
            cost = 1 + left - lengths[index]
        else:
            verdict = Verdict.UNSOLVABLE if index + 1 >= bounds.first_lost else Verdict.UNKNOWN
            left = cost = 0
        loses = index == bounds.last_winnable and verdict is Verdict.UNSOLVABLE
        reviews.append(
            MoveReview(before, move, verdict, left, cost, wins.best_move(before) if cost or loses else None)
        )
    return Review(tuple(reviews), lengths[0] if lengths else 0, undecided or rough)


def _shorten(solver: Solver, wins: _Wins, positions: list[Position], limits: Limits) -> StopReason | None:
    """Runs the rounds of beams, and returns the limit that narrowed or ended them."""
    distinct = {position.key: position for position in positions if not position.is_won}.values()
    states_left, stopped = limits.max_states, None
    for wanted in WIDTHS:
        lengths = {position: min(wins.length(position), LONGEST_SOUGHT) for position in distinct}
        per_width = sum(
            solver.beam_states(position, wins.rules, length) for position, length in lengths.items()
        )
        if (width := min(wanted, states_left // max(per_width, 1))) < wanted and lengths:
            stopped = StopReason.STATE_LIMIT
        for position, length in lengths.items() if width else ():
            found = solver.beam_search(position, wins.rules, length, width, limits)
            states_left, stopped = states_left - found.states, found.shortening_stopped or stopped
            if found.moves:
                wins.add(position, found.moves)
            if interruption := limits.interruption():
                return interruption
    return stopped


class _Step(NamedTuple):
    """The start of the shortest known win. It names no pile, since equal positions may differ in those."""

    length: int
    card: Card | None
    after: Hashable


class _Wins:
    """Every line that is known to win, as a graph of positions' keys."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._into: defaultdict[Hashable, dict[Hashable, Card | None]] = defaultdict(dict)
        self._won: Hashable = None
        self._steps: dict[Hashable, _Step] = {}
        self._best_moves: dict[Position, Move] = {}

    def add(self, position: Position, line: Iterable[Move]) -> None:
        table, key = position.table(self.rules), position.key
        for move in line:
            table.play(move)
            before, key = key, position.after(table).key
            self._into[key].setdefault(before, move.card)
        self._won, self._steps = key, {}

    def length(self, position: Position) -> int:
        return self._step(position).length

    def best_move(self, position: Position) -> Move:
        if position not in self._best_moves:
            _, card, after = self._step(position)
            moves = (move for move in position.legal_moves(self.rules) if move.card == card)
            self._best_moves[position] = next(
                move for move in moves if position.play(move, self.rules).key == after
            )
        return self._best_moves[position]

    def _step(self, position: Position) -> _Step:
        if not self._steps:
            self._measure()
        return self._steps[position.key]

    def _measure(self) -> None:
        """A breadth-first search backwards from the won position."""
        self._steps, waiting = {self._won: _Step(0, None, None)}, deque([self._won])
        while waiting:
            after = waiting.popleft()
            for before, card in self._into[after].items():
                if before not in self._steps:
                    self._steps[before] = _Step(self._steps[after].length + 1, card, after)
                    waiting.append(before)
