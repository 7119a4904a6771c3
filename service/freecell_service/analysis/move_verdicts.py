"""A verdict for every legal move, from as few searches as possible.

Positions that can be reached from each other share a verdict, so the moves are grouped and each group is
searched once. The position itself belongs to a group too, with all the moves that can be undone. Where
auto-play can lose a game, no move is sure to be undone, and only equal positions are grouped.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

from freecell_service.analysis.budget import Budget
from freecell_service.game import (
    AutoPlay,
    Game,
    IllegalMoveError,
    Move,
    Pile,
    Position,
    Rules,
    Supermove,
)
from freecell_service.solver import Limits, Result, Shortcut, SolutionKind, StopReason, Verdict, ruleset_of

if TYPE_CHECKING:
    from freecell_service.solver import Solver

# Groups take turns, with more states each round, so the easy ones are done before a hard one gets much.
FIRST_ROUND_STATES = 4_000
ROUND_GROWTH = 8

_Group: TypeAlias = Hashable
_PRESENT: _Group = "present"
_BEST_FIRST = (Verdict.SOLVABLE, Verdict.UNKNOWN, Verdict.UNSOLVABLE)


@dataclass(frozen=True, kw_only=True)
class MoveVerdict:
    move: Move
    verdict: Verdict
    """Of the position after the move."""


@dataclass(frozen=True, kw_only=True)
class Analysis:
    verdict: Verdict
    moves: tuple[MoveVerdict, ...]
    """Every legal move: the solvable ones, then the unknown, then the unsolvable."""
    stop_reason: StopReason | None = None
    """Set if any verdict is unknown."""


def analyze_moves(solver: Solver, game: Game, limits: Limits) -> Analysis:
    """Judges the position and each of its legal moves. The limits cover the whole call."""
    groups = _Groups(game)
    stop_reason = _Rounds(groups, Budget(solver, limits)).run()
    moves = [MoveVerdict(move=move, verdict=groups.verdicts[group]) for move, group in groups.of_move.items()]
    moves.sort(key=lambda entry: _BEST_FIRST.index(entry.verdict))
    return Analysis(verdict=groups.verdicts[_PRESENT], moves=tuple(moves), stop_reason=stop_reason)


class _Groups:
    """The groups of one position, and what has been proved about them."""

    def __init__(self, game: Game) -> None:
        position, self.rules = game.position, game.rules
        if Shortcut.IGNORE_AUTO_PLAY in ruleset_of(position.setup, game.rules).shortcuts:
            self.rules = rules = replace(game.rules, auto_play=AutoPlay.NONE)  # more moves can then be undone
            self.of_move = {move: _group_of(move, position, rules) for move in position.legal_moves(rules)}
        else:
            keys = {move: position.play(move, game.rules).key for move in position.legal_moves(game.rules)}
            self.of_move = {move: _PRESENT if key == position.key else key for move, key in keys.items()}
        self.positions = {_PRESENT: game.position}
        for move, group in self.of_move.items():
            if group not in self.positions:
                self.positions[group] = game.position.play(move, self.rules)
        self.verdicts = dict.fromkeys(self.positions, Verdict.UNKNOWN)

    def undecided(self) -> list[_Group]:
        return [group for group, verdict in self.verdicts.items() if verdict is Verdict.UNKNOWN]

    def record(self, group: _Group, result: Result) -> None:
        """Notes a search's verdict and all that follows from it."""
        self.verdicts[group] = result.verdict
        if result.verdict is Verdict.SOLVABLE:
            self.verdicts[_PRESENT] = Verdict.SOLVABLE
            if group == _PRESENT and result.moves:
                self.verdicts[self.of_move[result.moves[0]]] = Verdict.SOLVABLE
        elif result.verdict is Verdict.UNSOLVABLE and (group == _PRESENT or self._every_move_loses()):
            self.verdicts = dict.fromkeys(self.verdicts, Verdict.UNSOLVABLE)

    def _every_move_loses(self) -> bool:
        return all(self.verdicts[group] is Verdict.UNSOLVABLE for group in self.of_move.values())


def _group_of(move: Move, position: Position, rules: Rules) -> _Group:
    if _can_be_undone(move, position, rules):
        return _PRESENT
    if move.destination == Pile.FOUNDATION:
        return move.card, move.destination
    # One card can go on from any place that takes it to any other. A run may lack the room for that,
    # but one empty column is as good as another.
    is_anywhere = move.count == 1 or position.is_empty_column(move.destination)
    return move.card, None if is_anywhere else move.destination


def _can_be_undone(move: Move, position: Position, rules: Rules) -> bool:
    # A standard supermove stands for moves of single cards, which all rules allow.
    table = position.table(replace(rules, supermove=Supermove.STANDARD))
    table.move(move)
    try:
        table.move(move._replace(source=move.destination, destination=move.source))
    except IllegalMoveError:
        return False
    return True


class _Rounds:
    """Shares a budget between the groups, which take turns."""

    def __init__(self, groups: _Groups, budget: Budget) -> None:
        self._groups = groups
        self._budget = budget
        self._states_granted = dict.fromkeys(groups.positions, 0)
        self._stop_reasons: dict[_Group, StopReason | None] = {}

    def run(self) -> StopReason | None:
        """Searches until all is decided, or else returns why it is not."""
        round_states = FIRST_ROUND_STATES
        while self._run_round(round_states):
            round_states *= ROUND_GROWTH
        if undecided := self._groups.undecided():
            return self._budget.limits.interruption() or self._stop_reasons.get(
                undecided[0], StopReason.STATE_LIMIT
            )
        return None

    def _run_round(self, round_states: int) -> bool:
        """Gives a turn to each undecided group that can have more than before. Says whether any could."""
        searched, waiting = False, self._groups.undecided()
        while waiting and not self._budget.limits.interruption():
            group, share = waiting[0], self._budget.states_left // len(waiting)
            # A round that would leave too little for the next one is the last, and takes its whole share.
            states = round_states if share >= round_states * ROUND_GROWTH // 2 else share
            out_of_memory = self._stop_reasons.get(group) is StopReason.MEMORY_LIMIT
            if states > self._states_granted[group] and not out_of_memory:
                self._search(group, states, time_share=1 / len(waiting))
                searched = True
            waiting = [other for other in self._groups.undecided() if other in waiting[1:]]
        return searched

    def _search(self, group: _Group, states: int, time_share: float) -> None:
        kind = SolutionKind.ANY if group == _PRESENT else SolutionKind.NONE
        position, rules = self._groups.positions[group], self._groups.rules
        result = self._budget.solve(position, rules, kind, max_states=states, time_share=time_share)
        self._states_granted[group], self._stop_reasons[group] = states, result.stop_reason
        self._groups.record(group, result)
