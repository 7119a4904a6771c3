"""A verdict for every legal move, from as few searches as possible.

Positions that can be reached from each other share a verdict, so the moves are grouped and each group is
searched once. The position itself belongs to a group too, with all the moves that can be undone. Only
equal positions are grouped where auto-play can lose a game, since no move is sure to be undone there, and
where moves are counted, since undoing one takes another.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

from freecell_service.analysis.budget import Budget
from freecell_service.analysis.distances import measure
from freecell_service.analysis.win_graph import WinGraph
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
WIDTH_OF_ALL_BEAMS = 8_000
"""The positions share it. It is twice that of a search for one short solution."""

_Group: TypeAlias = Hashable
_Win: TypeAlias = tuple[Position, tuple[Move, ...]]
_PRESENT: _Group = "present"
_BEST_FIRST = (Verdict.SOLVABLE, Verdict.UNKNOWN, Verdict.UNSOLVABLE)


@dataclass(frozen=True, kw_only=True)
class MoveVerdict:
    move: Move
    verdict: Verdict
    """Of the position after the move."""
    moves_to_win: int = 0
    """The length of the shortest win found that starts with the move, if distances were asked for."""


@dataclass(frozen=True, kw_only=True)
class Analysis:
    verdict: Verdict
    moves: tuple[MoveVerdict, ...]
    """Every legal move: the solvable ones, nearest to a win first, then the unknown, then the unsolvable."""
    stop_reason: StopReason | None = None
    """Set if any verdict is unknown, or the search for distances was cut short."""


def analyze_moves(
    solver: Solver, game: Game, limits: Limits, kind: SolutionKind = SolutionKind.ANY
) -> Analysis:
    """Judges the position and its legal moves, with distances if `SHORT`. The limits cover the whole call."""
    with_distances = kind is SolutionKind.SHORT
    groups = _Groups(game, with_distances=with_distances)
    budget = Budget.for_verdicts(solver, limits) if with_distances else Budget(solver, limits)
    undecided = _Rounds(groups, budget).run()
    verdicts = {move: groups.verdicts[group] for move, group in groups.of_move.items()}
    winning = [move for move in verdicts if with_distances and verdicts[move] is Verdict.SOLVABLE]
    distances, rough = _distances(solver, game, winning, groups.wins, budget.rest_of(limits))
    moves = [
        MoveVerdict(move=move, verdict=verdict, moves_to_win=distances.get(move, 0))
        for move, verdict in verdicts.items()
    ]
    moves.sort(key=lambda entry: (_BEST_FIRST.index(entry.verdict), entry.moves_to_win))
    return Analysis(verdict=groups.verdicts[_PRESENT], moves=tuple(moves), stop_reason=undecided or rough)


def _distances(
    solver: Solver, game: Game, moves: list[Move], known: list[_Win], limits: Limits
) -> tuple[dict[Move, int], StopReason | None]:
    if not moves:
        return {}, None
    rules = game.rules_now
    wins = WinGraph(rules, [Game.replay(game.position, [move], rules) for move in moves], known)
    stopped = measure(solver, wins, WIDTH_OF_ALL_BEAMS // max(wins.size, 2), limits)
    after_each = wins.lengths()[1::2]
    return {move: 1 + length for move, length in zip(moves, after_each, strict=True)}, stopped


class _Groups:
    """The groups of one position, and what has been proved about them."""

    def __init__(self, game: Game, *, with_distances: bool) -> None:
        position, rules = game.position, game.rules_now
        legal = position.legal_moves(rules)
        if not with_distances and Shortcut.IGNORE_AUTO_PLAY in ruleset_of(position.setup, rules).shortcuts:
            rules = replace(rules, auto_play=AutoPlay.NONE)  # more moves can then be undone
            self.of_move = {move: _group_of(move, position, rules) for move in legal}
        else:
            # Under a limit, even a move from cell to cell can lose.
            same = position.key if rules.goal.max_moves is None else None
            keys = {move: position.play(move, rules).key for move in legal}
            self.of_move = {move: _PRESENT if key == same else key for move, key in keys.items()}
        self.positions = {_PRESENT: position}
        for move, group in self.of_move.items():
            if group not in self.positions:
                self.positions[group] = position.play(move, rules)
        self.verdicts = dict.fromkeys(self.positions, Verdict.UNKNOWN)
        self.wins: list[_Win] = []
        self._rules, self._needs_wins = rules, with_distances

    def question(self, group: _Group) -> tuple[Position, Rules, SolutionKind]:
        if group == _PRESENT:
            return self.positions[group], self._rules, SolutionKind.ANY
        kind = SolutionKind.ANY if self._needs_wins else SolutionKind.NONE
        return self.positions[group], self._rules.after(1), kind

    def undecided(self) -> list[_Group]:
        return [group for group, verdict in self.verdicts.items() if verdict is Verdict.UNKNOWN]

    def record(self, group: _Group, result: Result) -> None:
        """Notes a search's verdict and all that follows from it."""
        self.verdicts[group] = result.verdict
        if result.verdict is Verdict.SOLVABLE:
            self.verdicts[_PRESENT] = Verdict.SOLVABLE
            self.wins.append((self.positions[group], result.moves))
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
        result = self._budget.solve(*self._groups.question(group), max_states=states, time_share=time_share)
        self._states_granted[group], self._stop_reasons[group] = states, result.stop_reason
        self._groups.record(group, result)
