"""What a move does to the lower bound, told from the position before it, which must be the last assessed.

`covering_cards` are those that a macro move clears into cells first.
"""

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.intrinsics import count_ones, signed, unsigned
from freecell_service.solver.model.cardsets import highest, lowest, only, up_to
from freecell_service.solver.model.context import Context
from freecell_service.solver.model.moves import TO_CELL, TO_HOME, Move
from freecell_service.solver.model.state import State
from freecell_service.solver.optimal.bound import Bound, cover


@inline
def cost_of(context: Context, state: State, move: Move, covering_cards: int) -> int:
    """Without auto-play, a needed card's last move home is free, so taking it back pays for its return."""
    if context.auto_plays or not move.cards & context.needed:
        return count_ones(covering_cards) + 1
    return count_ones(covering_cards) + (move.target != TO_HOME) + (move.cards & state.home != 0)


@inline
def blockers_added(bound: Bound, context: Context, move: Move, covering_cards: int) -> int:
    """It is negative if the move clears more away than it makes."""
    blocks, needed = bound.blocks, move.cards & context.needed
    # Without auto-play, a card that is not needed is held up by any needed one, even within a run.
    is_held_up = not context.auto_plays and needed != 0 and up_to(move.cards ^ needed, highest(needed)) != 0
    if move.target < TO_CELL:
        joins_blocker = bound.moves_runs and blocks.blocked & only(move.target) != 0
        is_held_up = not joins_blocker and (is_held_up or _held_up_by(bound, move.target) & move.cards != 0)
    return is_held_up - count_ones((move.cards | covering_cards) & blocks.causes)


@inline
def is_exact(bound: Bound, context: Context) -> bool:
    """Whether `may_waste` lets through only the moves that do."""
    return not bound.has_rivals or not (bound.moves_runs or context.auto_plays or context.takes_back)


@inline
def may_waste(
    bound: Bound, context: Context, state: State, move: Move, covering_cards: int, waste: int
) -> bool:
    """Whether the move's cost, and the change that it makes to the bound, may add up to `waste`."""
    growth = waste - cost_of(context, state, move, covering_cards)
    growth -= blockers_added(bound, context, move, covering_cards)  # The cover must make up the rest.
    if not bound.has_rivals:
        return growth == 0
    if is_exact(bound, context):
        return _cover_grows_by(bound, context, move, covering_cards | move.cards, growth)
    return growth >= -count_ones(_blocks_changed(bound, move, covering_cards) & bound.contested)


@inline
def _held_up_by(bound: Bound, target: int) -> int:
    return signed(bound.blocks.held_up[unsigned(target)]) if target < TO_CELL else 0


@inline
def _blocks_changed(bound: Bound, move: Move, covering_cards: int) -> int:
    cards = covering_cards | only(highest(move.cards)) | only(move.target) * (move.target < TO_CELL)
    heads = 0
    while cards:
        heads, cards = (
            heads | only(signed(bound.blocks.head_of[unsigned(lowest(cards))])),
            cards & (cards - 1),
        )
    return heads


@inline
def _cover_grows_by(bound: Bound, context: Context, move: Move, moved: int, growth: int) -> bool:
    """For single cards. Those that move leave the cover, and only one that lands on a card comes back."""
    if not -count_ones(moved & bound.contested) <= growth <= 1:
        return False
    held_up, others = _held_up_by(bound, move.target), bound.contested & ~moved
    without_them = bound.covering if others == bound.contested else cover(bound, others, bound.covering)
    growth += bound.covering - without_them
    if held_up & move.cards or not held_up or not 0 <= growth <= 1:
        return growth == 0
    rivals = held_up & bound.holders[unsigned(lowest(move.cards))] & context.needed
    rivals &= ~(bound.blocks.blockers | moved)
    too_many = without_them + 1 - count_ones(rivals)  # for a cover that takes its rivals, and not the card
    return growth == (rivals != 0 and cover(bound, others & ~rivals, too_many) == too_many)
