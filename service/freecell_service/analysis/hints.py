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
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from freecell_service.analysis.reasons import Purpose, explain
from freecell_service.game import Card, Game, Move
from freecell_service.solver import Limits, StopReason, Verdict

if TYPE_CHECKING:
    from freecell_service.solver import Solver

ANCHOR_SPACINGS = (1024, 128, 8, 1)
"""From coarse to fine, each a multiple of the next."""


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


def get_hint(solver: Solver, game: Game, limits: Limits) -> Hint:
    """The next move of a win, and why. `limits.max_states` applies to each search, the time to them all."""
    if game.position.is_won:
        return Hint(verdict=Verdict.SOLVABLE)
    # The present comes first, because a loss is cheapest to prove where the fewest moves are left.
    present = solver.propose(game.position, game.rules, limits)
    if present.verdict is Verdict.UNSOLVABLE:
        return Hint(verdict=Verdict.UNSOLVABLE)
    anchors = earlier_anchors(len(game.moves))
    for anchor, position in zip(anchors, game.positions_after(anchors), strict=True):
        since = game.moves[anchor:]
        result = solver.propose(position, game.rules, limits)
        if result.moves[: len(since)] == since:
            return _hint_from(solver, game, limits, anchor, result.moves[len(since) :])
        # Only a state limit ends a search at the same point every time. Passing over an anchor for any
        # other reason could switch between solutions for ever.
        if result.verdict is not Verdict.SOLVABLE and result.stop_reason is not StopReason.STATE_LIMIT:
            return Hint(verdict=result.verdict, stop_reason=result.stop_reason)
    if present.verdict is Verdict.UNKNOWN:
        return Hint(verdict=Verdict.UNKNOWN, stop_reason=present.stop_reason)
    return _hint_from(solver, game, limits, len(game.moves), present.moves)


def _hint_from(solver: Solver, game: Game, limits: Limits, anchor: int, line: tuple[Move, ...]) -> Hint:
    """Follows the rest of an anchor's solution, and at each mark that replaces the anchor, that mark's."""
    for spacing in reversed(ANCHOR_SPACINGS):
        if anchor % spacing == 0:
            continue
        anchor += -anchor % spacing
        kept = line[: anchor - len(game.moves)]
        if kept == line:
            break
        result = solver.propose(Game.replay(game.position, kept, game.rules).position, game.rules, limits)
        if result.verdict is not Verdict.SOLVABLE:
            break  # out of budget, and the line in hand wins too
        line = kept + result.moves
    if not Game.replay(game.position, line, game.rules).position.is_won:
        raise AssertionError(f"the solver's moves do not win {game.position!r}")
    purpose, card, explanation = explain(game.position, line, game.rules)
    return Hint(
        verdict=Verdict.SOLVABLE,
        move=line[0],
        moves_to_win=len(line),
        purpose=purpose,
        purpose_card=card,
        explanation=explanation,
    )


def earlier_anchors(moves_played: int) -> list[int]:
    """The anchors before the present, as numbers of moves, oldest first."""
    anchors = [0]
    for spacing in ANCHOR_SPACINGS:
        anchors += range(anchors[-1] + spacing, moves_played + 1, spacing)
    return anchors[:-1]
