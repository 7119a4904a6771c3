"""From a won search to the moves that a person would make.

A path is an array with a row of (card, target) for each step. A step names no pile, so it keeps its
meaning when the steps before it change. Forced moves are left out.
"""

import enum

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones, signed
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model.building_rule import parents_of
from freecell_service.solver.model.cardsets import lowest, next_home, only
from freecell_service.solver.model.context import Context
from freecell_service.solver.model.moves import (
    TO_CELL,
    TO_EMPTY_COLUMN,
    TO_HOME,
    Move,
    capacity,
    empty_cells,
    empty_columns,
    play,
    returnable,
)
from freecell_service.solver.model.state import State, is_won, run_from, support_of
from freecell_service.solver.model.tree import ROOT, Memory
from freecell_service.solver.search.base import Search, root_state

CARD, TARGET = 0, 1
_DROPPED = -1
_FAILS = 1 << 30


class Step(enum.IntEnum):
    LEGAL = 0
    NEEDLESS = 1
    ILLEGAL = 2


@routine
def goal_depth(search: Search, memory: Memory) -> int:
    depth, node = 0, search.goal
    while node != ROOT:
        depth, node = depth + 1, memory.nodes[node].parent
    return depth


@routine
def _trace(path: Array, search: Search, memory: Memory) -> int:
    """Writes the steps from the root to the goal, and returns how many."""
    length, node = goal_depth(search, memory), search.goal
    for step in range(length - 1, -1, -1):
        record = memory.nodes[node]
        path[step, CARD], path[step, TARGET], node = record.card, record.target, record.parent
    return length


@inline
def judge(context: Context, state: State, card: int, target: int) -> tuple[Step, Move]:
    """What a step comes to in this state. If its target is covered, another exposed parent will do."""
    cards = run_from(state, card)
    is_single = cards == only(card)
    if target == TO_HOME:
        is_there, fits = 0, is_single and (cards & next_home(state.home)) != 0
    elif target == TO_CELL:
        is_there, fits = state.cells & only(card), is_single and empty_cells(context, state) > 0
    elif target == TO_EMPTY_COLUMN:
        is_there = state.feet & only(card)
        may_fill = (context.fillers & only(card)) != 0 and empty_columns(context, state) > 0
        fits = may_fill and count_ones(cards) <= capacity(context, state, True)
    else:
        is_there = support_of(context, state, card) & only(target)
        if not state.exposed & only(target):
            target = lowest(parents_of(context, card) & state.exposed or only(target))
        fits = (state.exposed & only(target)) != 0 and count_ones(cards) <= capacity(context, state, False)
    is_free = (cards & (state.exposed | state.cells | returnable(context, state))) != 0
    if is_free and fits and not is_there:
        return Step.LEGAL, Move(cards, target)
    return Step.NEEDLESS if is_there or state.home & only(card) else Step.ILLEGAL, Move(cards, target)


@routine
def _replay(path: Array, context: Context, state: State, first: int, length: int, rewrite: bool) -> int:
    """The length of the path without its needless steps from `first` on, or `_FAILS` if it does not win."""
    kept = first
    for index in range(first, length):
        card, target = path[index, CARD], path[index, TARGET]
        if target == _DROPPED:
            continue
        step, move = judge(context, state, card, target)
        if step == Step.ILLEGAL:
            return _FAILS
        if step == Step.LEGAL:
            state = play(context, state, move)
            if rewrite:
                path[kept, CARD], path[kept, TARGET] = card, move.target
            kept += 1
    return kept if is_won(context, state.home) else _FAILS


@inline
def _next_target(path: Array, index: int, length: int) -> int:
    for later in range(index + 1, length):
        if path[later, CARD] == path[index, CARD]:
            return signed(path[later, TARGET])
    return TO_HOME


@routine
def _improve(path: Array, context: Context, state: State, index: int, length: int) -> int:
    """Tries the path without this step, then with its card going straight to where it goes next.

    Returns the new length, or `_FAILS` if neither is better. Going home is better even at the same
    length, since that move would have been made anyway.
    """
    target = path[index, TARGET]
    for other in (_DROPPED, _next_target(path, index, length)):
        path[index, TARGET] = other
        good_enough = length if other == TO_HOME else length - 1
        if other != target and _replay(path, context, state, index, length, False) <= good_enough:
            return _replay(path, context, state, index, length, True)
    path[index, TARGET] = target
    return _FAILS


@routine
def polish(path: Array, length: int, context: Context, root: State) -> int:
    """Takes out every step that the win can do without, and returns the new length."""
    improved = True
    while improved:
        improved, state, index = False, root, 0
        while index < length:
            new_length = _improve(path, context, state, index, length)
            if new_length == _FAILS:
                state = play(context, state, Move(run_from(state, path[index, CARD]), path[index, TARGET]))
                index += 1
            else:
                improved, length = True, new_length
    return length


@routine
def find_path(path: Array, search: Search, memory: Memory) -> int:
    """Writes the polished path of a won search, which takes at most `goal_depth` rows. Returns its length."""
    return polish(path, _trace(path, search, memory), search.context, root_state(search, memory))
