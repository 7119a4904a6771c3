"""Hints that lead to the win, from a service that remembers nothing.

The first move of a fresh solution is no hint: the next solution may well take it back. But the solver is
deterministic, so the solution that earlier hints came from can be found again. We solve a few earlier
positions of the game, the *anchors*, and continue the oldest solution that the player has followed ever
since. The present position is always the last anchor.

To solve every earlier position would be too slow, so anchors thin out with age, like the marks on a ruler:
every move since the last multiple of 8, every 8th since the last multiple of 128, every 128th since the
last multiple of 1,024, and every 1,024th. That makes at most 40 searches in a game of 10,000 moves.

Why this wins. A player who takes the hint goes on following the chosen solution, and one that was left stays
left. So the choice stands, with a move less to go each time, until its anchor is thinned out. That happens
only when the game reaches a coarser mark, which then becomes the anchor. The coarsest marks are never
dropped, so the solution changes at most three times, and the last one is played to its end.
"""

from typing import NamedTuple

from freecell_service.game import Game, Move
from freecell_service.solver import Limits, Solver, StopReason, Verdict

ANCHOR_SPACINGS = (1024, 128, 8, 1)
"""From coarse to fine, each a multiple of the next."""


class Hint(NamedTuple):
    verdict: Verdict
    move: Move | None = None
    """Set if the game can be won and is not won yet."""
    stop_reason: StopReason | None = None


def get_hint(solver: Solver, game: Game, limits: Limits) -> Hint:
    """The next move of a win. `limits.max_states` applies to each search, the time to them all."""
    if game.position.is_won:
        return Hint(Verdict.SOLVABLE)
    # The present comes first, because a loss is cheapest to prove where the fewest moves are left.
    present = solver.solve(game.position, game.rules, limits)
    if present.verdict is Verdict.UNSOLVABLE:
        return Hint(Verdict.UNSOLVABLE)
    anchors = earlier_anchors(len(game.moves))
    for anchor, position in zip(anchors, game.positions_after(anchors), strict=True):
        result, since = solver.solve(position, game.rules, limits), game.moves[anchor:]
        if result.moves[: len(since)] == since:
            return Hint(Verdict.SOLVABLE, result.moves[len(since)])
        # Only a state limit ends a search at the same point every time. Passing over an anchor for any
        # other reason could switch between solutions for ever.
        if result.verdict is not Verdict.SOLVABLE and result.stop_reason is not StopReason.STATE_LIMIT:
            return Hint(result.verdict, stop_reason=result.stop_reason)
    return Hint(present.verdict, next(iter(present.moves), None), present.stop_reason)


def earlier_anchors(moves_played: int) -> list[int]:
    """The anchors before the present, as numbers of moves, oldest first."""
    anchors = [0]
    for spacing in ANCHOR_SPACINGS:
        anchors += range(anchors[-1] + spacing, moves_played + 1, spacing)
    return anchors[:-1]
