"""The relaxed game, which forgets which of its two parents a card lies on.

One of its positions stands for many real ones, and has every move that any of them has. So what is
lost here is lost in all of them. A win here proves nothing. It is only for games in alternating colours.
"""

from freecell_service.solver.kernels.building import (
    parents,
)
from freecell_service.solver.kernels.cardsets import DECK, twins
from freecell_service.solver.kernels.frame import Frame
from freecell_service.solver.kernels.moves import TO_HOME, Move, forced_cards, shift
from freecell_service.solver.kernels.state import Key, State, buried_cards, pack, unpack
from freecell_service.solver.native.jit import inline

_MARK = 1 << 60
"""Sets relaxed keys apart from real ones, with which they share the tree."""


@inline
def relax(frame: Frame, state: State) -> State:
    """Every card on a parent counts as `near`, and every card that might be exposed as exposed."""
    stacked = state.near | state.far
    in_runs = DECK & ~(state.home | state.cells | buried_cards(frame, state.fixed))
    on_parents = stacked & in_runs
    one_twin_is_spare = twins(in_runs) & ~parents(frame, on_parents & twins(on_parents))
    exposed = in_runs & (~parents(frame, on_parents) | one_twin_is_spare)
    return State(state.fixed, stacked, 0, state.feet, state.cells, state.home, exposed)


@inline
def play_relaxed(frame: Frame, state: State, move: Move) -> State:
    """Forces a card home only if it is forced in every real position: no child can be on it."""
    while True:
        state = relax(frame, shift(frame, state, move))
        cards = forced_cards(frame, state) & (state.cells | ~parents(frame, state.near))
        if not cards:
            return state
        move = Move(cards & -cards, TO_HOME)


@inline
def relaxed_key(state: State) -> Key:
    first, second, third = pack(
        State(state.fixed, state.near | state.far, 0, state.feet, state.cells, state.home, 0)
    )
    return Key(first, second | _MARK, third)


@inline
def unpack_relaxed(frame: Frame, key: Key) -> State:
    return relax(frame, unpack(frame, Key(key.first, key.second & ~_MARK, key.third)))
