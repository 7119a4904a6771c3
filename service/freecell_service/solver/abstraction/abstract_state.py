"""The outline games of docs/proofs.md, which forget where loose cards are, but for the *remembered* kinds.

An outline is a `State` in which every forgotten stacked card counts as being in a cell, however many that
makes, and `exposed` means nothing. It has every move of every position that it stands for, so what is lost
here is lost in all of them. A win here proves nothing. These games are only for alternating colours.
"""

from typing import NamedTuple

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model.building_rule import forced_home, parent, parents
from freecell_service.solver.model.cardsets import (
    ACES,
    CARDS,
    CLUBS,
    DECK,
    DIAMONDS,
    FAR,
    NEAR,
    SUITS,
    lowest,
    next_home,
    only,
    swap_suits,
    twins,
    without_lowest,
)
from freecell_service.solver.model.context import Frame
from freecell_service.solver.model.moves import (
    TO_CELL,
    TO_EMPTY_COLUMN,
    TO_HOME,
    Move,
    add_move,
    empty_columns,
    shift,
)
from freecell_service.solver.model.state import State, last_fixed

MOST_OUTLINE_MOVES = 4 * CARDS + SUITS
"""To an empty column, a cell or either parent; and home."""

_EVERY_OTHER_RANK = sum(ACES << shift for shift in range(0, CARDS, 2 * SUITS))
_ONE = CLUBS | DIAMONDS
_ONE_TO_TWO = 2


class Roles(NamedTuple):
    """What the cards of an outline are, in the terms of docs/proofs.md."""

    heads: int
    held: int
    free: int
    movable: int
    placed: int
    """Both cards of every link."""


@inline
def forget(state: State, remembered: int) -> State:
    """The outline of a position, or of an outline that remembers more."""
    fixed, near, far, feet, cells, home, _ = state
    return State(
        fixed, near & remembered, far & remembered, feet, cells | (near | far) & ~remembered, home, 0
    )


@inline
def _roles(frame: Frame, outline: State, remembered: int) -> Roles:
    buried = fixed_heads = 0
    for column in range(frame.columns):
        head = last_fixed(frame, column, outline.fixed)
        buried |= frame.beneath[head]
        fixed_heads |= only(head) & DECK
    heads = fixed_heads | outline.feet & ~buried
    loose = DECK & ~(outline.home | buried | heads)
    near, far, held = outline.near & loose, outline.far & loose, outline.cells & loose & remembered
    covered = (swap_suits(near, NEAR) | swap_suits(far, FAR)) << SUITS
    return Roles(heads, held, loose & ~held, (heads | loose) & ~covered, near | far | covered)


@inline
def _tally(cards: int) -> int:
    """How many there are of each kind, as a bit for "one or more" and a bit for "two".

    Each chain of kinds keeps to its own two bits of a rank. So `>> SUITS` gives a count to the kind's
    children, and `&` takes the smaller of two counts.
    """
    cards = cards & _EVERY_OTHER_RANK | swap_suits(cards & ~_EVERY_OTHER_RANK, NEAR)
    return _sum(cards & _ONE, twins(cards) & _ONE)


@inline
def _sum(tally: int, other: int) -> int:
    """Of tallies, up to two."""
    return tally | other | (tally & other & _ONE) << _ONE_TO_TWO


@inline
def _spare(frame: Frame, roles: Roles, free: int, bare: int, target: int) -> int:
    """The most cells that can be empty with nothing on the `bare` cards, or less than none if that cannot be.

    All kinds are counted at once: from every free card stacked, until none is left without a carrier.
    """
    cards, carriers, heads = _tally(free), _tally(free & ~bare), _tally(roles.heads & ~bare)
    stacked, before = cards, 0
    while stacked != before:
        stacked, before = cards & _sum(heads, stacked & carriers) >> SUITS, stacked
    if _tally(free & (roles.placed | target)) & ~stacked:
        return -1
    return frame.cell_count - count_ones(roles.held) - count_ones(cards & ~stacked)


@routine
def list_outline_moves(moves: Array, frame: Frame, outline: State, remembered: int) -> int:
    """Writes a row of (card, target) for each move that changes the outline, and returns how many."""
    roles, playable = _roles(frame, outline, remembered), next_home(outline.home)
    fillers = frame.fillers & ~outline.feet if empty_columns(frame, outline) else 0
    count, cards = 0, roles.movable & (roles.heads | remembered | playable | fillers)
    carriers, spare_now = parents(frame, roles.free), _spare(frame, roles, roles.free, 0, 0)
    while cards:
        card, cards = cards & -cards, without_lowest(cards)
        spare = _spare(frame, roles, roles.free, card, 0) if card & carriers else spare_now
        if spare < 0:
            continue
        if card & playable:
            count = add_move(moves, count, card, TO_HOME)
        if card & remembered:
            count = _add_links(moves, count, frame, roles, card)
            if spare > 0 and not card & roles.held:
                count = add_move(moves, count, card, TO_CELL)
        elif card & roles.heads and _spare(frame, roles, roles.free | card, card, 0) >= 0:
            count = add_move(moves, count, card, TO_CELL)  # or onto a parent: the outline is the same
        if card & fillers:
            count = add_move(moves, count, card, TO_EMPTY_COLUMN)
    return count


@inline
def _add_links(moves: Array, count: int, frame: Frame, roles: Roles, card: int) -> int:
    for side in (NEAR, FAR):
        target = parent(frame, lowest(card), side)
        onto = only(target) & roles.movable & ~roles.held
        if onto and _spare(frame, roles, roles.free, card | onto, onto) >= 0:
            count = add_move(moves, count, card, target)
    return count


@routine
def settle_outline(frame: Frame, outline: State, remembered: int) -> State:
    """Forces a card home only if it is forced in every position: no child can be on it."""
    while True:
        cards = forced_home(frame, outline.home)
        if cards:
            roles = _roles(frame, outline, remembered)
            cards &= roles.movable & ~parents(frame, roles.free & ~remembered)
        if not cards:
            return outline
        outline = shift(frame, outline, Move(cards & -cards, TO_HOME))
