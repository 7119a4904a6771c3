"""A lower bound on the moves that a win takes. docs/shortest.md has the argument.

A card *waits for* those that must be home before it can follow them at no cost. A *block* is what one move
can carry off: a run, or a card if runs may not move. Its deepest card is its *head*, and stands for it.
Only the context's needed cards must go home, so a card holds up others only if it is needed or covers one.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import WORD_BITS, count_ones, mirror, unsigned
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.cardsets import (
    ACES,
    CARDS,
    CLUBS,
    DECK,
    NO_CARD,
    SUITS,
    lowest,
    only,
    without_lowest,
)
from freecell_service.solver.model.context import Context
from freecell_service.solver.model.forcing import kept_back
from freecell_service.solver.model.moves import runs_may_move
from freecell_service.solver.model.state import State, buried_cards, child_on

_WORK_OF_ASSESSING = 30


class Blocks(Record):
    held_up: Annotated[Array, np.int64, WORD_BITS]
    """For each card, those that wait for it or for a card beneath it."""
    head_of: Annotated[Array, np.uint8, WORD_BITS]
    blockers: int
    """The heads of blocks that hold up a card of their own. Each must move."""
    causes: int
    """Of each such block, the deepest card that it holds up. It is a blocker until that card has moved."""
    blocked: int
    """Those cards, and the rest of their blocks above them."""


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
    covering: int
    """The fewest of them that must."""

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
    bound.dealt.blockers = bound.dealt.causes = bound.dealt.blocked = bound.dealt.held_up[NO_CARD] = 0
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


@routine
def assess(bound: Bound, context: Context, state: State) -> int:
    """The fewest blocks that must move. The needed cards' moves home count only under auto-play."""
    blocks, dealt, buried = bound.blocks, bound.dealt, buried_cards(context, state.fixed)
    for card in range(WORD_BITS):
        blocks.held_up[card], blocks.head_of[card] = dealt.held_up[card], dealt.head_of[card]
    blocks.blockers, blocks.causes, blocks.blocked = (
        dealt.blockers & buried,
        dealt.causes & buried,
        dealt.blocked & buried,
    )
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
    bound.covering = cover(bound, bound.contested, CARDS) if bound.contested else 0
    return count_ones(blocks.blockers) + bound.covering


@inline
def _note_run(blocks: Blocks, bound: Bound, context: Context, state: State, card: int, held_up: int) -> None:
    """Goes up a run from its deepest card, given what the cards beneath that one hold up."""
    head = card
    while card != NO_CARD:
        held_up |= bound.waiting_for[unsigned(card)] * (held_up | context.needed & only(card) != 0)
        head = head if bound.moves_runs else card
        blocks.held_up[unsigned(card)], blocks.head_of[unsigned(card)] = held_up, head
        was_blocker, is_held_up = blocks.blockers >> head & 1, held_up >> card & 1
        blocks.blockers |= is_held_up << head
        blocks.causes |= (is_held_up & ~was_blocker) << card
        blocks.blocked |= (is_held_up | was_blocker) << card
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
