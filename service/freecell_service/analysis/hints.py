"""Hints that lead to the win, from a service that remembers nothing.

The first move of a fresh solution is no hint: the next solution may well take it back. But the solver is
deterministic, so the solution that earlier hints came from can be found again. We solve a few earlier
positions of the game, the *anchors*, and continue the oldest solution that the player has followed ever
since. The present position is always the last anchor.

To solve every earlier position would be too slow, so anchors thin out with age, like the marks on a ruler:
every move since the last multiple of 8, every 8th since the last multiple of 128, every 128th since the
last multiple of 1,024, and every 1,024th. That makes at most 40 anchors in a game of 10,000 moves.

Why this wins. A player who takes the hint goes on following the chosen solution, and one that was left stays
left. So the choice stands, with a move less to go each time, until its anchor is thinned out. That happens
only when the game reaches a coarser mark, which then becomes the anchor. The coarsest marks are never
dropped, so the solution changes at most three times, and the last one is played to its end.

Those changes can be foreseen, at a search each, so a hint's *line* is the very moves that further hints give.

Under a limit on moves, any solution makes progress, but a tight limit can make a search cost its whole
budget, and a later position may be harder than the one before. So the anchors get only quick searches, which
settle most games. If those find nothing, we take the first win that any position of the game gives. The last
hint's own search is among those tried, so a player who took that hint is never left without the next.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

from freecell_service.analysis.reasons import Purpose, explain
from freecell_service.game import Card, Game, Move, Position
from freecell_service.solver import Limits, Result, SolutionKind, StopReason, Verdict

if TYPE_CHECKING:
    from freecell_service.solver import Solver

ANCHOR_SPACINGS = (1024, 128, 8, 1)
"""From coarse to fine, each a multiple of the next."""
SHORT_WIDTH = 1_000
"""Of the beam that shortens each anchor's solution."""
QUICK_STATES, HARDER_STATES = 50_000, 400_000
"""Under a limit on moves, the sizes of the searches that come before a full one."""


@dataclass(frozen=True, kw_only=True)
class Hint:
    verdict: Verdict
    move: Move | None = None
    """Set if the game can be won and is not won yet, as are the next four."""
    moves_to_win: int = 0
    """The length of the line that the move starts."""
    purpose: Purpose | None = None
    purpose_card: Card | None = None
    explanation: str = ""
    stop_reason: StopReason | None = None


def get_hint(solver: Solver, game: Game, limits: Limits, kind: SolutionKind = SolutionKind.ANY) -> Hint:
    """The next move of a win, and why. `limits.max_states` applies to each search, the time to them all."""
    if game.is_won:
        return Hint(verdict=Verdict.SOLVABLE)
    finder = _LineFinder(solver, game, limits, kind)
    found = finder.by_anchors()
    if found.verdict is Verdict.UNKNOWN and game.rules.goal.max_moves is not None:
        found = finder.by_any_position()
    if not (line := found.moves):
        return Hint(verdict=found.verdict, stop_reason=found.stop_reason)
    if not Game.replay(game.position, line, rules := game.rules_now).is_won:
        raise AssertionError(f"the solver's moves do not win {game.position!r}")
    purpose, card, explanation = explain(game.position, line, rules)
    return Hint(
        verdict=Verdict.SOLVABLE,
        move=line[0],
        moves_to_win=len(line),
        purpose=purpose,
        purpose_card=card,
        explanation=explanation,
    )


class _LineFinder:
    """Its public methods give the present position's verdict, with the hint's line as the moves."""

    def __init__(self, solver: Solver, game: Game, limits: Limits, kind: SolutionKind) -> None:
        self._solver, self._game, self._limits, self._kind = solver, game, limits, kind
        self._now = len(game.moves)
        self._for_anchors = limits if game.rules.goal.max_moves is None else limits.part(QUICK_STATES)
        self._results: dict[tuple[int, int], Result] = {}

    def by_anchors(self) -> Result:
        # The present comes first, because a loss is cheapest to prove where the fewest moves are left.
        present = self._decide(self._now, self._game.position, self._for_anchors)
        if present.verdict is Verdict.UNSOLVABLE:
            return present
        anchors = earlier_anchors(self._now)
        for anchor, position in zip(anchors, self._game.positions_after(anchors), strict=True):
            result = self._decide(anchor, position, self._for_anchors)
            if line := self._rest_if_followed(anchor, position, result):
                return result._replace(moves=self._foresee(anchor, line))
            # Only a state limit ends a search at the same point every time. Passing over an anchor for any
            # other reason could switch between solutions for ever.
            if result.verdict is not Verdict.SOLVABLE and result.stop_reason is not StopReason.STATE_LIMIT:
                return result
        line = self._rest_if_followed(self._now, self._game.position, present)
        return present._replace(moves=self._foresee(self._now, line))

    def by_any_position(self) -> Result:
        """The likelier a position is to serve, the sooner it gets a large search."""
        likeliest_first = dict.fromkeys([self._now, *earlier_anchors(self._now), *range(self._now, 0, -1)])
        most = self._limits.max_states
        sizes = sorted({min(QUICK_STATES, most), min(HARDER_STATES, most), most})
        turns = sorted(product(enumerate(likeliest_first, 1), sizes), key=lambda t: t[0][0] ** 2 * t[1])
        solved, stop_reason = set(), None
        for (_, played), states in turns:
            if played in solved:
                continue
            [position] = self._game.positions_after([played])
            result = self._decide(played, position, self._limits.part(states))
            if line := self._rest_if_followed(played, position, result):
                return result._replace(moves=line)
            if result.verdict is Verdict.UNSOLVABLE:
                return result
            if result.verdict is Verdict.SOLVABLE:
                solved.add(played)
            elif played == self._now:
                stop_reason = result.stop_reason
            if interruption := self._limits.interruption():
                return Result(Verdict.UNKNOWN, 0, stop_reason=interruption)
        return Result(Verdict.UNKNOWN, 0, stop_reason=stop_reason)

    def _decide(self, played: int, position: Position, limits: Limits) -> Result:
        if (search := (played, limits.max_states)) not in self._results:
            self._results[search] = self._solver.propose(position, self._game.rules_at(played), limits)
        return self._results[search]

    def _solution(self, position: Position, result: Result) -> tuple[Move, ...]:
        if self._kind is not SolutionKind.SHORT or not result.moves:
            return result.moves
        rules, length = self._game.rules, len(result.moves)
        shorter = self._solver.beam_search(position, rules, length, SHORT_WIDTH, self._limits).moves
        return min(result.moves, shorter or result.moves, key=len)

    def _rest_if_followed(self, played: int, position: Position, result: Result) -> tuple[Move, ...]:
        """What is left of an earlier position's solution, or nothing if the player has left it."""
        solution, since = self._solution(position, result), self._game.moves[played:]
        return solution[len(since) :] if solution[: len(since)] == since else ()

    def _foresee(self, anchor: int, line: tuple[Move, ...]) -> tuple[Move, ...]:
        """Follows the rest of an anchor's solution, and at each mark that replaces it, that mark's."""
        for spacing in reversed(ANCHOR_SPACINGS):
            if anchor % spacing == 0:
                continue
            anchor += -anchor % spacing
            kept = line[: anchor - self._now]
            if kept == line:
                break
            position = Game.replay(self._game.position, kept, self._game.rules_now).position
            result = self._decide(anchor, position, self._for_anchors)
            if result.verdict is not Verdict.SOLVABLE:
                break  # out of budget, and the line in hand wins too
            line = kept + self._solution(position, result)
        return line


def earlier_anchors(moves_played: int) -> list[int]:
    """The anchors before the present, as numbers of moves, oldest first."""
    anchors = [0]
    for spacing in ANCHOR_SPACINGS:
        anchors += range(anchors[-1] + spacing, moves_played + 1, spacing)
    return anchors[:-1]
