"""Decides an outline game: best first within a stage, and depth first from stage to stage.

Games come in *levels*, each remembering more than the one before. A stage is entered only once it has been
won at the level before, so a level explores little but what the coarser ones could not rule out.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.abstraction.abstract_state import (
    MOST_OUTLINE_MOVES,
    forget,
    list_outline_moves,
    settle_outline,
)
from freecell_service.solver.abstraction.component import (
    DONE,
    LOST,
    OPEN,
    URGENT,
    WON,
    Stage,
    admit,
    is_exhausted,
    mark_some,
    put,
    standing_of,
    take,
)
from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model import tree
from freecell_service.solver.model.building_rule import forced_home
from freecell_service.solver.model.cardsets import CARDS, DECK, RANKS
from freecell_service.solver.model.moves import listed_move, shift
from freecell_service.solver.model.state import Key, State, buried_cards, is_won, pack, unpack
from freecell_service.solver.model.tree import NO_NODE, Memory, hash_of, key_of
from freecell_service.solver.search.base import Search, Status

_MOST_LEVELS = 2 * RANKS + 1
_MOST_STAGES = 2 * CARDS + 1  # a card can stop being fixed once, and go home once
_HASH = 3
_HOME_WEIGHT, _FOOT_WEIGHT, _LEVEL_WEIGHT = 2, 3, 256


class Level(Record):
    remembered: int
    tag: int
    """Above zero. In a key's spare bits, it sets this game's outlines apart from all other nodes."""
    lost_stages: int


class Landmark(Record):
    """The outline from which a stage was won. In other games, the same stage is likely to be won near it."""

    fixed: int
    home: int
    feet: int
    near: int
    far: int
    remembered: int


class Explorer(Record):
    stored: int
    """How many of the tree's nodes are outlines."""
    depth: int
    stages: Annotated[Array, Stage, _MOST_STAGES]
    """Those under way. Each was entered by an exit of the one before."""
    levels: Annotated[Array, Level, _MOST_LEVELS]
    landmarks: Annotated[Array, Landmark, _MOST_STAGES]
    """The latest for each value of `_work_left`."""
    moves: Annotated[Array, np.int64, MOST_OUTLINE_MOVES, 2]
    successors: Annotated[Array, np.int64, MOST_OUTLINE_MOVES, 4]
    """The key and hash that each of `moves` leads to."""


@inline
def start_explorer(explorer: Explorer) -> None:
    explorer.depth = 0
    for index in range(_MOST_STAGES):
        explorer.landmarks[index].home = DECK  # which no stage has


@inline
def _key_at(level: Level, state: State) -> Key:
    first, second, third = pack(forget(state, level.remembered))
    return Key(first, second | level.tag << CARDS, third)


@inline
def _outline_of(search: Search, key: Key) -> State:
    return unpack(search.frame, Key(key.first, key.second & DECK, key.third))


@routine
def look_up(explorer: Explorer, search: Search, memory: Memory, level: int, state: State) -> tuple[int, int]:
    """A state's standing at a level and, if that is `OPEN`, the level at which to enter it next."""
    if is_won(state):
        return WON, level
    for known in range(level, -1, -1):
        key = _key_at(explorer.levels[known], state)
        node, _ = tree.find(search.tree, memory, key, hash_of(key))
        standing = OPEN if node == NO_NODE else standing_of(memory, node)
        if standing == WON and known < level:
            return OPEN, known + 1
        if standing != OPEN:
            return standing, known
    return OPEN, 0


@routine
def enter(explorer: Explorer, search: Search, memory: Memory, level: int, state: State) -> None:
    """Begins a stage, at the level that `look_up` gave."""
    stage = explorer.stages[explorer.depth]
    stage.level, stage.standing, stage.in_use = level, OPEN, 0
    explorer.depth += 1
    key = _key_at(explorer.levels[level], state)
    _store(explorer, search, memory, key, tree.find(search.tree, memory, key, hash_of(key))[1], URGENT)


@inline
def _store(explorer: Explorer, search: Search, memory: Memory, key: Key, slot: int, queue: int) -> None:
    """Adds a new outline to the latest stage, or ends the search."""
    if search.tree.size >= search.max_states:
        search.status = Status.STATE_LIMIT.value
        return
    node = tree.insert(search.tree, memory, key, hash_of(key), slot)
    admit(explorer.stages[explorer.depth - 1], memory, node, queue)
    explorer.stored += 1


@inline
def explore(explorer: Explorer, search: Search, memory: Memory) -> None:
    """Takes one step in the latest stage."""
    stage = explorer.stages[explorer.depth - 1]
    if stage.standing != OPEN:
        explorer.depth -= mark_some(stage, memory)
    elif is_exhausted(stage):
        stage.standing = LOST
        explorer.levels[stage.level].lost_stages += 1
    else:
        node = take(stage, memory)
        is_done = _expand(explorer, search, memory, stage, _outline_of(search, key_of(memory, node)))
        put(stage, memory, node, DONE if is_done else URGENT)


@inline
def _expand(explorer: Explorer, search: Search, memory: Memory, stage: Stage, outline: State) -> bool:
    """Follows an outline's moves. If an exit is still open, enters the best, and asks to be called again."""
    level, successors = explorer.levels[stage.level], explorer.successors
    landmark = explorer.landmarks[_work_left(outline)]
    best, best_level, best_promise = outline, 0, 0
    for index in range(_list_successors(explorer, search, memory, level, outline)):
        key = Key(successors[index, 0], successors[index, 1], successors[index, 2])
        after = _outline_of(search, key)
        node, slot = tree.find(search.tree, memory, key, successors[index, _HASH])
        standing = OPEN
        if node != NO_NODE:
            standing = standing_of(memory, node)
        elif not _is_exit(outline, after):
            _store(explorer, search, memory, key, slot, _queue_for(after, level, landmark))
        else:
            standing, next_level = look_up(explorer, search, memory, stage.level, after)
            if standing == OPEN and _promise(after, next_level) > best_promise:
                best, best_level, best_promise = after, next_level, _promise(after, next_level)
        if standing == WON:
            stage.standing = WON
            landmark.fixed, landmark.home, landmark.feet = outline.fixed, outline.home, outline.feet
            landmark.near, landmark.far, landmark.remembered = outline.near, outline.far, level.remembered
            return True
    if best_promise:
        enter(explorer, search, memory, best_level, best)
    return not best_promise


@inline
def _list_successors(explorer: Explorer, search: Search, memory: Memory, level: Level, outline: State) -> int:
    frame, successors = search.frame, explorer.successors
    count = list_outline_moves(explorer.moves, frame, outline, level.remembered)
    may_be_forced = forced_home(frame, outline.home) & ~buried_cards(frame, outline.fixed)
    for index in range(count):
        after = shift(frame, outline, listed_move(explorer.moves, index))
        if may_be_forced or _is_exit(outline, after):
            after = settle_outline(frame, after, level.remembered)
        key = _key_at(level, after)
        successors[index, 0], successors[index, 1], successors[index, 2] = key
        successors[index, _HASH] = hashed = hash_of(key)
        tree.expect(search.tree, memory, hashed)
    return count


@inline
def _is_exit(before: State, after: State) -> bool:
    return after.fixed != before.fixed or after.home != before.home


@inline
def _work_left(outline: State) -> int:
    """The same throughout a stage, and less after each exit."""
    return count_ones(outline.fixed) + CARDS - count_ones(outline.home)


@inline
def _queue_for(outline: State, level: Level, landmark: Landmark) -> int:
    """By the distance from the stage's landmark, if it has one."""
    if landmark.fixed != outline.fixed or landmark.home != outline.home:
        return URGENT + 1
    links = (landmark.near ^ outline.near | landmark.far ^ outline.far) & landmark.remembered
    distance = 2 * count_ones(landmark.feet ^ outline.feet) + count_ones(links & level.remembered)
    return min(URGENT + 1 + distance, DONE - 1)


@inline
def _promise(outline: State, level: int) -> int:
    """Above zero. An exit that coarser games have won comes first, then one that makes progress or room."""
    progress = _HOME_WEIGHT * count_ones(outline.home) - count_ones(outline.fixed)
    return _LEVEL_WEIGHT * (level + 1) + progress - _FOOT_WEIGHT * count_ones(outline.feet)
