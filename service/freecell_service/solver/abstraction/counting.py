"""The counting of cells in docs/proofs.md, for all the steps of all the chains at once.

A *tally* tells how many cards a set has of each step, in unary: a bit for "one or more", one for "two or
more", and so on. Each step keeps to the bits of its rank. So `>> SUITS` gives a count to the step's children,
`&` takes the smaller of two counts, and `count_ones` adds them all up.
"""

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.intrinsics import count_ones
from freecell_service.solver.model.cardsets import (
    ACES,
    CARDS,
    CLUBS,
    DIAMONDS,
    NEAR,
    SUITS,
    swap_suits,
    twins,
)
from freecell_service.solver.model.context import BY_RANK, Context

_IMPOSSIBLE = CARDS
_EVERY_OTHER_RANK = sum(ACES << shift for shift in range(0, CARDS, 2 * SUITS))
_ONE_OF_A_KIND = CLUBS | DIAMONDS
"""By colour, a rank holds a step of each of the two chains, and the bit for "two" lies two places up."""


@inline
def most_stacked(context: Context, free: int, heads: int, carriers: int, guess: int) -> int:
    """The tally of the `free` cards that find a place on the `heads`, or on the `carriers` that find one.

    Each step's count follows from that of the step above. So every guess leads to the same result, and a
    good one leads there sooner.
    """
    by_rank = context.build == BY_RANK
    cards, heads, carriers = _tally(by_rank, free), _tally(by_rank, heads), _tally(by_rank, carriers)
    while True:
        stacked = cards & _sum(by_rank, heads, guess & carriers) >> SUITS
        if stacked == guess:
            return stacked
        guess = stacked


@inline
def left_for_cells(context: Context, free: int, placed: int, stacked: int) -> int:
    """How many `free` cards that tally leaves. If it leaves a `placed` one, more than any game has cells."""
    if _tally(context.build == BY_RANK, placed) & ~stacked:
        return _IMPOSSIBLE
    return count_ones(free) - count_ones(stacked)


@inline
def _tally(by_rank: bool, cards: int) -> int:
    if by_rank:
        return _sum(True, 0, cards)
    cards = cards & _EVERY_OTHER_RANK | swap_suits(cards & ~_EVERY_OTHER_RANK, NEAR)
    return _sum(False, cards & _ONE_OF_A_KIND, twins(cards) & _ONE_OF_A_KIND)


@inline
def _sum(by_rank: bool, tally: int, other: int) -> int:
    """Of the tallies of two sets that share no card."""
    if not by_rank:
        return tally | other | (tally & other & _ONE_OF_A_KIND) << 2
    for bit in range(SUITS):  # Each of the other's bits adds one to the count of its rank.
        tally |= (tally << 1 | CLUBS) & (other >> bit & CLUBS) * ACES
    return tally
