"""A lower bound on the moves that a win takes. docs/shortest.md has the argument.

A card *waits for* those that must be home before it can follow them at no cost. A *block* is what one move
can carry off: a run, or a card if runs may not move. Its deepest card is its *head*, and stands for it.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.kernels.cardsets import (
    ABOVE_TWOS,
    CARDS,
    CLUBS,
    DECK,
    NO_CARD,
    SUITS,
    lowest,
    only,
    opposites,
    without_lowest,
)
from freecell_service.solver.kernels.frame import Frame
from freecell_service.solver.kernels.state import State, buried_cards, child_on
from freecell_service.solver.native.intrinsics import WORD_BITS, count_ones, overlapping, unsigned
from freecell_service.solver.native.jit import inline, routine
from freecell_service.solver.native.records import Array, Record


class Blocks(Record):
    members: Annotated[Array, np.int64, WORD_BITS]
    """For each head, its block."""
    held_up: Annotated[Array, np.int64, WORD_BITS]
    """For each card, those that wait for it or for a card beneath it."""
    blockers: int
    """The heads of blocks that hold themselves up. Each must move."""


class Bound(Record):
    blocks: Blocks
    """With `rivals` and `contested`, of the position that was last assessed."""
    dealt: Blocks
    """As at the start, which is still true of buried cards."""
    rivals: Annotated[Array, np.int64, WORD_BITS]
    """For each head but the blockers: those whose blocks hold up its own and are held up by it."""
    contested: int
    """The heads that have rivals. Of each two rivals, one must move."""
    waiting_for: Annotated[Array, np.int64, CARDS]
    branches: Annotated[Array, np.int64, CARDS, 2]
    """The choices that `cover` has yet to try: the heads left, and the number taken."""
    work: int
    """Steps taken by `cover`, whose cost varies with the position."""
    moves_runs: Annotated[bool, np.bool_]


@routine
def prepare(bound: Bound, frame: Frame, root: State) -> None:
    """Gets ready for the positions that follow from this one."""
    for card in range(CARDS):
        higher = CLUBS << card + SUITS & DECK
        of_other_colour = opposites(higher) & ABOVE_TWOS if frame.auto_plays and not frame.by_suit else 0
        bound.waiting_for[card] = higher | of_other_colour
    bound.dealt.blockers = bound.dealt.held_up[NO_CARD] = 0
    heads = root.fixed | root.feet
    while heads:
        head, heads = lowest(heads), without_lowest(heads)
        held_up, beneath = 0, frame.beneath[head]
        while beneath:
            held_up, beneath = held_up | bound.waiting_for[lowest(beneath)], without_lowest(beneath)
        _note_run(bound.dealt, bound, frame, root, head, held_up)


@routine
def assess(bound: Bound, frame: Frame, state: State) -> int:
    """The fewest blocks that must move. Moves home count only under auto-play."""
    blocks, dealt, buried = bound.blocks, bound.dealt, buried_cards(frame, state.fixed)
    for card in range(WORD_BITS):
        blocks.members[card], blocks.held_up[card] = dealt.members[card], dealt.held_up[card]
    blocks.blockers = dealt.blockers & buried
    run_heads = state.fixed | state.feet | state.cells
    unburied = run_heads & ~buried
    while unburied:
        head, unburied = lowest(unburied), without_lowest(unburied)
        support = lowest(frame.support[unsigned(head)] * (state.fixed >> head & 1))
        _note_run(blocks, bound, frame, state, head, dealt.held_up[unsigned(support)])
    heads = run_heads if bound.moves_runs else DECK & ~state.home
    _find_rivals(bound, heads & ~blocks.blockers)
    return count_ones(blocks.blockers) + cover(bound, bound.contested)


@inline
def _note_run(blocks: Blocks, bound: Bound, frame: Frame, state: State, card: int, held_up: int) -> None:
    """Goes up a run from its deepest card, given what the cards beneath that one hold up."""
    head = card
    while card != NO_CARD:
        held_up |= bound.waiting_for[unsigned(card)]
        blocks.held_up[unsigned(card)], blocks.members[unsigned(card)] = held_up, 0
        head = head if bound.moves_runs else card
        blocks.members[unsigned(head)] |= only(card)
        blocks.blockers |= (blocks.held_up[unsigned(head)] >> card & 1) << head
        card = lowest(child_on(frame, state, card))


@inline
def _find_rivals(bound: Bound, heads: int) -> None:
    blocks, contested, rest = bound.blocks, 0, heads
    while rest:
        head, rest = unsigned(lowest(rest)), without_lowest(rest)
        holds_up = blocks.held_up[head]
        if bound.moves_runs:
            holds_up = overlapping(blocks.members, holds_up)
        bound.rivals[head] = rivals = heads & holds_up & overlapping(blocks.held_up, blocks.members[head])
        contested |= rivals
    bound.contested = contested


@routine
def cover(bound: Bound, heads: int) -> int:
    """The fewest of these heads that include one of every two rivals: a minimum vertex cover."""
    fewest, taken, branches, steps = CARDS, 0, 0, 0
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
