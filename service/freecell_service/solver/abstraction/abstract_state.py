"""Abstract states, which forget where loose cards are unless their kind is *remembered*.

Certificates call them outlines, and docs/proofs.md defines them. Here one is a `State` in which every
forgotten stacked card counts as being in a cell, however many that makes, and `exposed` means nothing. It has
every move of every position that it stands for, so what is lost here is lost in all of them. A win here
proves nothing.
"""

from typing import NamedTuple

from freecell_service.solver.abstraction.counting import left_for_cells, most_stacked
from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model.building_rule import children, parents, parents_of
from freecell_service.solver.model.cardsets import (
    CARDS,
    DECK,
    SUITS,
    lowest,
    next_home,
    without_lowest,
)
from freecell_service.solver.model.context import Context
from freecell_service.solver.model.forcing import forced_home
from freecell_service.solver.model.moves import (
    TO_CELL,
    TO_EMPTY_COLUMN,
    TO_HOME,
    Move,
    add_move,
    empty_columns,
    shift,
)
from freecell_service.solver.model.state import State, buried_cards, carriers_of

MOST_ABSTRACT_MOVES = (2 + SUITS) * CARDS + SUITS
"""To an empty column, a cell or a parent in each suit; and home."""


class Roles(NamedTuple):
    """What the cards of an abstract state are, in the terms of docs/proofs.md."""

    heads: int
    held: int
    free: int
    movable: int
    placed: int
    """Both cards of every link."""
    stacked: int
    """The tally of the free cards that can be stacked."""


@inline
def forget(state: State, remembered: int) -> State:
    """The abstract state of a position, or of an abstract state that remembers more."""
    fixed, stacked, feet, cells, home, near, far, _ = state
    linked = stacked & remembered
    return State(fixed, linked, feet, cells | stacked ^ linked, home, near & linked, far & linked, 0)


@inline
def _roles(context: Context, state: State, remembered: int) -> Roles:
    buried = buried_cards(context, state.fixed)
    heads = (state.fixed | state.feet) & ~buried
    loose = DECK & ~(state.home | buried | heads)
    linked, held = state.stacked & loose, state.cells & loose & remembered
    covered, free = carriers_of(state, linked), loose & ~held
    return Roles(
        heads,
        held,
        free,
        (heads | loose) & ~covered,
        linked | covered,
        most_stacked(context, free, heads, free, DECK),
    )


@inline
def _spare(context: Context, roles: Roles, free: int, bare: int, target: int) -> int:
    """The most cells that can be empty with nothing on the `bare` cards. It is negative if that cannot be."""
    stacked = (
        most_stacked(context, free, roles.heads & ~bare, free & ~bare, roles.stacked)
        if bare
        else roles.stacked
    )
    in_cells = left_for_cells(context, free, free & (roles.placed | target), stacked)
    return context.cell_count - count_ones(roles.held) - in_cells


@routine
def list_abstract_moves(moves: Array, context: Context, state: State, remembered: int) -> int:
    """Writes a row of (card, target) for each move that changes the abstract state, and returns how many."""
    roles, playable = _roles(context, state, remembered), next_home(state.home)
    fillers = context.fillers & ~state.feet if empty_columns(context, state) else 0
    carriers, spare_now = parents(context, roles.free), _spare(context, roles, roles.free, 0, 0)
    may_park = DECK if spare_now > 0 else children(context, roles.heads | roles.free)
    count, cards = 0, roles.movable & ((roles.heads | remembered) & may_park | playable | fillers)
    if spare_now == 0:  # The other heads can only become loose, and the count for that covers lifting them.
        carriers &= remembered | playable | fillers
    while cards:
        card, cards = cards & -cards, without_lowest(cards)
        spare = _spare(context, roles, roles.free, card, 0) if card & carriers else spare_now
        if spare < 0:
            continue
        if card & playable:
            count = add_move(moves, count, card, TO_HOME)
        if card & remembered:
            count = _add_links(moves, count, context, roles, card)
            if spare > 0 and not card & roles.held:
                count = add_move(moves, count, card, TO_CELL)
        elif card & roles.heads and (spare > 0 or _spare(context, roles, roles.free | card, card, 0) >= 0):
            count = add_move(moves, count, card, TO_CELL)  # or onto a parent: the abstract state is the same
        if card & fillers:
            count = add_move(moves, count, card, TO_EMPTY_COLUMN)
    return count


@inline
def _add_links(moves: Array, count: int, context: Context, roles: Roles, card: int) -> int:
    targets = parents_of(context, lowest(card)) & roles.movable & ~roles.held
    while targets:
        onto, targets = targets & -targets, without_lowest(targets)
        if _spare(context, roles, roles.free, card | onto, onto) >= 0:
            count = add_move(moves, count, card, lowest(onto))
    return count


@routine
def settle_abstract(context: Context, state: State, remembered: int) -> State:
    """Forces a card home only if it is forced in every position: no child can be on it."""
    while True:
        buried = buried_cards(context, state.fixed)
        cards, loose = (
            forced_home(context.safe, state.home) & ~buried,
            (state.cells | state.stacked) & ~buried,
        )
        if cards:
            cards &= ~carriers_of(state, state.stacked & loose) & ~parents(context, loose & ~remembered)
        if not cards:
            return state
        state = shift(context, state, Move(cards & -cards, TO_HOME))
