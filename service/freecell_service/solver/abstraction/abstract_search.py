"""Decides an abstract game: best first within a component, and depth first from one component to the next.

The abstract games come in *levels*, and each level remembers more than the one before it. What is lost in a
coarse game is lost in every finer one, so a component is searched only after the level before has won it.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.abstraction.abstract_state import (
    MOST_ABSTRACT_MOVES,
    forget,
    list_abstract_moves,
    settle_abstract,
)
from freecell_service.solver.abstraction.component import (
    DONE,
    LOST,
    OPEN,
    URGENT,
    WON,
    Component,
    admit,
    is_exhausted,
    mark_some,
    outcome_of,
    put,
    take,
)
from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones, unsigned
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model import tree
from freecell_service.solver.model.cardsets import CARDS, DECK, RANKS, lowest
from freecell_service.solver.model.forcing import forced_home
from freecell_service.solver.model.moves import TO_HOME, listed_move, shift
from freecell_service.solver.model.state import Key, State, buried_cards, is_won, pack, placements
from freecell_service.solver.model.tree import NO_NODE, Memory, hash_of, key_of
from freecell_service.solver.search.base import Search, Status

_MOST_LEVELS = 2 * RANKS + 1
_MOST_COMPONENTS = 2 * CARDS + 1  # a card can stop being fixed once, and go home once
_HASH = 3
_HOME_WEIGHT, _FOOT_WEIGHT, _LEVEL_WEIGHT = 2, 3, 256


class Level(Record):
    remembered: int
    tag: int
    """Above zero. In a key's spare bits, it sets this game's abstract states apart from all other nodes."""
    lost_components: int


class Witness(Record):
    """The state from which a component was won. At other levels, it is likely to be won near the same."""

    fixed: int
    home: int
    feet: int
    near: int
    far: int
    remembered: int


class AbstractSearch(Record):
    stored: int
    """How many of the tree's nodes are abstract states."""
    depth: int
    components: Annotated[Array, Component, _MOST_COMPONENTS]
    """Those under way. Each was entered by an exit of the one before."""
    levels: Annotated[Array, Level, _MOST_LEVELS]
    witnesses: Annotated[Array, Witness, _MOST_COMPONENTS]
    """The latest for each value of `_work_left`."""
    moves: Annotated[Array, np.int64, MOST_ABSTRACT_MOVES, 2]
    successors: Annotated[Array, np.int64, MOST_ABSTRACT_MOVES, 4]
    """The key and hash that each of `moves` leads to."""


@inline
def start_abstract_search(abstract: AbstractSearch) -> None:
    abstract.depth = 0
    for index in range(_MOST_COMPONENTS):
        abstract.witnesses[index].home = DECK  # which no component has


@inline
def _key_at(level: Level, state: State) -> Key:
    first, second, third = pack(forget(state, level.remembered))
    return Key(first, second | level.tag << CARDS, third)


@inline
def _state_of(key: Key) -> State:
    return placements(Key(key.first, key.second & DECK, key.third))


@routine
def look_up(
    abstract: AbstractSearch, search: Search, memory: Memory, level: int, state: State
) -> tuple[int, int]:
    """A state's outcome at a level and, if that is `OPEN`, the level at which to enter it next."""
    if is_won(search.context, state.home):
        return WON, level
    for known in range(level, -1, -1):
        key = _key_at(abstract.levels[known], state)
        node, _ = tree.find(search.tree, memory, key, hash_of(key))
        outcome = OPEN if node == NO_NODE else outcome_of(memory, node)
        if outcome == WON and known < level:
            return OPEN, known + 1
        if outcome != OPEN:
            return outcome, known
    return OPEN, 0


@routine
def enter(abstract: AbstractSearch, search: Search, memory: Memory, level: int, state: State) -> None:
    """Begins a component, at the level that `look_up` gave."""
    component = abstract.components[abstract.depth]
    component.level, component.outcome, component.in_use = level, OPEN, 0
    abstract.depth += 1
    key = _key_at(abstract.levels[level], state)
    _store(abstract, search, memory, key, tree.find(search.tree, memory, key, hash_of(key))[1], URGENT)


@inline
def _store(abstract: AbstractSearch, search: Search, memory: Memory, key: Key, slot: int, queue: int) -> None:
    """Adds a new abstract state to the latest component, or ends the search."""
    if search.tree.size >= search.max_states:
        search.status = Status.STATE_LIMIT.value
        return
    node = tree.insert(search.tree, memory, key, hash_of(key), slot)
    admit(abstract.components[abstract.depth - 1], memory, node, queue)
    abstract.stored += 1


@inline
def explore(abstract: AbstractSearch, search: Search, memory: Memory) -> None:
    """Takes one step in the latest component."""
    component = abstract.components[abstract.depth - 1]
    if component.outcome != OPEN:
        abstract.depth -= mark_some(component, memory)
    elif is_exhausted(component):
        component.outcome = LOST
        abstract.levels[component.level].lost_components += 1
    else:
        node = take(component, memory)
        is_done = _expand(abstract, search, memory, component, _state_of(key_of(memory, node)))
        put(component, memory, node, DONE if is_done else URGENT)


@inline
def _expand(
    abstract: AbstractSearch, search: Search, memory: Memory, component: Component, state: State
) -> bool:
    """Follows a state's moves. If an exit is still open, enters the best, and asks to be called again."""
    level, successors = abstract.levels[component.level], abstract.successors
    witness = abstract.witnesses[_work_left(state)]
    best, best_level, best_promise = state, 0, 0
    for index in range(_list_successors(abstract, search, memory, level, state)):
        key = Key(successors[index, 0], successors[index, 1], successors[index, 2])
        after = _state_of(key)
        node, slot = tree.find(search.tree, memory, key, successors[index, _HASH])
        outcome = OPEN
        if node != NO_NODE:
            outcome = outcome_of(memory, node)
        elif not _is_exit(state, after):
            _store(abstract, search, memory, key, slot, _queue_for(after, level, witness))
        else:
            outcome, next_level = look_up(abstract, search, memory, component.level, after)
            if outcome == OPEN and _promise(after, next_level) > best_promise:
                best, best_level, best_promise = after, next_level, _promise(after, next_level)
        if outcome == WON:
            component.outcome = WON
            witness.fixed, witness.home, witness.feet = state.fixed, state.home, state.feet
            witness.near, witness.far, witness.remembered = state.near, state.far, level.remembered
            return True
    if best_promise:
        enter(abstract, search, memory, best_level, best)
    return not best_promise


@inline
def _list_successors(
    abstract: AbstractSearch, search: Search, memory: Memory, level: Level, state: State
) -> int:
    context, successors = search.context, abstract.successors
    count = list_abstract_moves(abstract.moves, context, state, level.remembered)
    safe = forced_home(context.safe, state.home)
    may_be_forced = safe & ~buried_cards(context, state.fixed)
    for index in range(count):
        move = listed_move(abstract.moves, index)
        after = shift(context, state, move)
        uncovered = context.beneath[unsigned(lowest(move.cards))] if move.cards & state.fixed else 0
        if may_be_forced or move.target == TO_HOME or uncovered & safe:
            after = settle_abstract(context, after, level.remembered)
        key = _key_at(level, after)
        successors[index, 0], successors[index, 1], successors[index, 2] = key
        successors[index, _HASH] = hashed = hash_of(key)
        tree.expect(search.tree, memory, hashed)
    return count


@inline
def _is_exit(before: State, after: State) -> bool:
    return after.fixed != before.fixed or after.home != before.home


@inline
def _work_left(state: State) -> int:
    """The same throughout a component, and less after each exit."""
    return count_ones(state.fixed) + CARDS - count_ones(state.home)


@inline
def _queue_for(state: State, level: Level, witness: Witness) -> int:
    """By the distance from the component's witness, if it has one."""
    if witness.fixed != state.fixed or witness.home != state.home:
        return URGENT + 1
    links = (witness.near ^ state.near | witness.far ^ state.far) & witness.remembered
    distance = 2 * count_ones(witness.feet ^ state.feet) + count_ones(links & level.remembered)
    return min(URGENT + 1 + distance, DONE - 1)


@inline
def _promise(state: State, level: int) -> int:
    """Above zero. An exit that coarser games have won comes first, then one that makes progress or room."""
    progress = _HOME_WEIGHT * count_ones(state.home) - count_ones(state.fixed)
    return _LEVEL_WEIGHT * (level + 1) + progress - _FOOT_WEIGHT * count_ones(state.feet)
