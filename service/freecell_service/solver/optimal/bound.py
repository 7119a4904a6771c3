"""A lower bound on the moves that a win takes. docs/shortest.md has the argument.

A card *waits for* those that must be home before it can follow them at no cost. A *block* is what one move
can carry off: a run, or a card if runs may not move. Its deepest card is its *head*, and stands for it.
Only the context's needed cards must go home, so a card holds up others only if it is needed or covers one.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import WORD_BITS, count_ones, mirror, signed, unsigned
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.cardsets import (
    ACES,
    CARDS,
    CLUBS,
    DECK,
    NO_CARD,
    SUITS,
    highest,
    lowest,
    only,
    up_to,
    without_lowest,
)
from freecell_service.solver.model.context import Context
from freecell_service.solver.model.forcing import kept_back
from freecell_service.solver.model.moves import TO_CELL, Move, runs_may_move
from freecell_service.solver.model.state import State, buried_cards, child_on

_WORK_OF_ASSESSING = 30


class Blocks(Record):
    held_up: Annotated[Array, np.int64, WORD_BITS]
    """For each card, those that wait for it or for a card beneath it."""
    head_of: Annotated[Array, np.uint8, WORD_BITS]
    blockers: int
    """The heads of blocks that hold up a card of their own. Each must move."""
    on_blockers: int
    """The cards whose block would still be a blocker without them and those above them."""


class Bound(Record):
    moves_runs: Annotated[bool, np.bool_]
    has_rivals: Annotated[bool, np.bool_]
    """Whether there can be any."""
    waiting_for: Annotated[Array, np.int64, CARDS]
    dealt: Blocks
    """As at the start, which is still true of buried cards."""

    # Of the position that was last assessed.
    blocks: Blocks
    holders: Annotated[Array, np.int64, WORD_BITS]
    """For each head, the cards that hold up a card of its block."""
    held_up_heads: Annotated[Array, np.int64, WORD_BITS]
    """For each card, the heads of the blocks of which it holds up a card."""
    rivals: Annotated[Array, np.int64, WORD_BITS]
    """For each head but the blockers, those whose blocks hold up its own and are held up by it."""
    contested: int
    """The heads that have rivals. Of each two rivals, one must move."""

    branches: Annotated[Array, np.int64, CARDS, 2]
    """The choices that `cover` has yet to try: the heads left, and the number taken."""
    work: int
    """Spent so far, in steps of `cover`, whose number varies with the position."""


@inline
def _prepare(bound: Bound, context: Context, root: State) -> None:
    bound.moves_runs = runs_may_move(context)
    for card in range(CARDS):
        higher = CLUBS << card + SUITS & DECK
        if context.auto_plays:
            bound.waiting_for[card] = higher | kept_back(context.forcing, higher | only(card))
        else:  # A card that is not needed never goes home at no cost.
            bound.waiting_for[card] = higher | DECK & ~context.needed
    bound.has_rivals = context.auto_plays or context.needed > ACES
    bound.dealt.blockers = bound.dealt.held_up[NO_CARD] = 0
    heads = root.fixed | root.feet
    while heads:
        head, heads = lowest(heads), without_lowest(heads)
        held_up, beneath = 0, context.beneath[head]
        while beneath:
            card, beneath = lowest(beneath), without_lowest(beneath)
            if (context.beneath[card] | only(card)) & context.needed:
                held_up |= bound.waiting_for[card]
        _note_run(bound.dealt, bound, context, root, head, held_up)


@routine
def first_bound(bound: Bound, context: Context, root: State) -> int:
    """`assess`, which also gets ready for the positions that follow from this one."""
    _prepare(bound, context, root)
    return assess(bound, context, root)


@inline
def blockers_added(bound: Bound, context: Context, move: Move) -> int:
    """By a move from the position that was last assessed. It is negative if the move clears one away."""
    blocks, card = bound.blocks, highest(move.cards)
    cleared = (blocks.blockers >> blocks.head_of[unsigned(card)] & 1) - (blocks.on_blockers >> card & 1)
    # Without auto-play, a card that is not needed is held up by any needed one, even within a run.
    needed = move.cards & context.needed
    is_held_up = not context.auto_plays and needed > 0 and up_to(move.cards ^ needed, highest(needed)) != 0
    if move.target < TO_CELL:
        joins_blocker = bound.moves_runs and blocks.blockers >> blocks.head_of[unsigned(move.target)] & 1
        is_held_up = not joins_blocker and (
            is_held_up or blocks.held_up[unsigned(move.target)] & move.cards != 0
        )
    return is_held_up - cleared


@inline
def rivals_touched(bound: Bound, move: Move) -> int:
    """How many contested blocks a move changes. It can take no more than that off their cover."""
    head_of = bound.blocks.head_of
    heads = only(signed(head_of[unsigned(highest(move.cards))]))
    if move.target < TO_CELL and bound.moves_runs:
        heads |= only(signed(head_of[unsigned(move.target)]))
    return count_ones(heads & bound.contested)


@routine
def assess(bound: Bound, context: Context, state: State) -> int:
    """The fewest blocks that must move. The needed cards' moves home count only under auto-play."""
    blocks, dealt, buried = bound.blocks, bound.dealt, buried_cards(context, state.fixed)
    for card in range(WORD_BITS):
        blocks.held_up[card], blocks.head_of[card] = dealt.held_up[card], dealt.head_of[card]
    blocks.blockers, blocks.on_blockers = dealt.blockers & buried, 0
    run_heads = state.fixed | state.feet | state.cells
    unburied = run_heads & ~buried
    while unburied:
        head, unburied = lowest(unburied), without_lowest(unburied)
        support = lowest(context.support[unsigned(head)] * (state.fixed >> head & 1))
        _note_run(blocks, bound, context, state, head, dealt.held_up[unsigned(support)])
    bound.work += _WORK_OF_ASSESSING
    bound.contested, followers = 0, state.stacked
    if bound.has_rivals:
        _find_rivals(bound, (run_heads | followers * (not bound.moves_runs)) & ~blocks.blockers, followers)
    return count_ones(blocks.blockers) + cover(bound, bound.contested, CARDS)


@inline
def _note_run(blocks: Blocks, bound: Bound, context: Context, state: State, card: int, held_up: int) -> None:
    """Goes up a run from its deepest card, given what the cards beneath that one hold up."""
    head = card
    while card != NO_CARD:
        held_up |= bound.waiting_for[unsigned(card)] * (held_up | context.needed & only(card) != 0)
        head = head if bound.moves_runs else card
        blocks.held_up[unsigned(card)], blocks.head_of[unsigned(card)] = held_up, head
        blocks.on_blockers |= (blocks.blockers >> head & 1) << card
        blocks.blockers |= (held_up >> card & 1) << head
        card = lowest(child_on(state, card))


@inline
def _find_rivals(bound: Bound, heads: int, followers: int) -> None:
    """`followers` are the cards that lie on a parent."""
    holders, rivals, held_up = bound.holders, bound.rivals, bound.blocks.held_up
    mirror(holders, held_up)
    if bound.moves_runs:
        while followers:
            card, followers = unsigned(lowest(followers)), without_lowest(followers)
            holders[bound.blocks.head_of[card]] |= holders[card]
        held_up = bound.held_up_heads
        mirror(held_up, holders)
    contested = 0
    for head in range(WORD_BITS):
        rivals[head] = mutual = held_up[head] & holders[head] & heads & -(heads >> head & 1)
        contested |= mutual
    bound.contested = contested


@routine
def cover(bound: Bound, heads: int, most: int) -> int:
    """The fewest of these heads that include one of every two rivals, or `most` if that is less."""
    fewest, taken, branches, steps = most, 0, 0, 0
    while True:
        while heads and taken < fewest:
            # Either this head is taken or all its rivals are. A lone rival serves at least as well as it.
            head, heads = lowest(heads), without_lowest(heads)
            rivals = bound.rivals[unsigned(head)] & heads
            bound.branches[unsigned(branches), 0], bound.branches[unsigned(branches), 1] = heads, taken + 1
            branches += without_lowest(rivals) != 0
            heads, taken, steps = heads & ~rivals, taken + count_ones(rivals), steps + 1
        fewest = min(fewest, taken)
        if not branches:
            bound.work += steps
            return fewest
        branches -= 1
        heads, taken = bound.branches[unsigned(branches), 0], bound.branches[unsigned(branches), 1]
