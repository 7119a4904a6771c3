"""What a won search teaches: each move of its path should have scored better than its rivals in the queue.

In a beam the rivals of a move are those of its layer. In a best-first search they are also all earlier ones.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones, signed
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model import tree
from freecell_service.solver.model.board import Places, find_places
from freecell_service.solver.model.moves import MAX_MOVES, TO_HOME, Move, listed_move, play
from freecell_service.solver.model.state import Key, State, pack, run_from, unpack
from freecell_service.solver.model.tree import ROOT, Memory, hash_of, key_of
from freecell_service.solver.search.base import Search, root_state
from freecell_service.solver.search.network import score, weigh_position
from freecell_service.solver.search.scored_expansion import Expander, list_moves
from freecell_service.solver.solution.path import CARD, TARGET
from training.gradient import Network, backpropagate

POINTS_PER_NAT = 8
"""A move that scores this much worse is e times less likely to be the path's."""
LONGEST_PATH = 140
MOST_NODES = 1 << 17
_MOST_EXAMPLES = 1000
_DEAD_END_WEIGHT = 3.0
"""A best-first search that enters a dead end loses more than the one position."""
_SMALLEST_SLOPE = 0.1
_NONE = -1


class Example(Record):
    """A position whose moves were in the queue."""

    key: Annotated[Array, np.int64, 3]
    component: int
    """The first step or layer at which its moves were rivals."""
    chosen: int
    """Which of its moves is the path's, if any."""
    move_count: int
    odds: Annotated[Array, np.float64, MAX_MOVES]


class Lesson(Record):
    examples: Annotated[Array, Example, _MOST_EXAMPLES]
    size: int
    components: Annotated[Array, np.int64, MOST_NODES]
    """Each node's `Example.component`."""
    rivalry: Annotated[Array, np.float64, LONGEST_PATH + 1]
    """The sum of the odds of the rivals at each component."""
    blame: Annotated[Array, np.float64, LONGEST_PATH + 1]
    """The slope of the loss by the odds of a move from each component."""
    slopes: Annotated[Array, np.float64, MAX_MOVES]
    places: Places


@routine
def _add_example(
    lesson: Lesson,
    expander: Expander,
    search: Search,
    state: State,
    component: int,
    chosen: Move,
    weight: float,
) -> None:
    example = lesson.examples[lesson.size]
    lesson.size += 1
    example.key[0], example.key[1], example.key[2] = pack(state)
    example.component, example.chosen = component, _NONE
    find_places(lesson.places, search.context, state)
    example.move_count = list_moves(expander, search, lesson.places, state)
    shared = weigh_position(expander.evaluator, expander.board, lesson.places, search.context, state)
    for index in range(example.move_count):
        move = listed_move(search.moves, index)
        points = score(expander.evaluator, lesson.places, shared, move)
        example.odds[index] = weight * np.exp(-points / POINTS_PER_NAT)
        if move == chosen:
            example.chosen = index


@inline
def _state_of(search: Search, example: Example) -> State:
    return unpack(search.context, Key(example.key[0], example.key[1], example.key[2]))


@inline
def _work_left(state: State) -> int:
    return count_ones(state.fixed) - count_ones(state.home)


@routine
def add_path(
    lesson: Lesson, expander: Expander, search: Search, memory: Memory, path: Array, is_beam: bool
) -> None:
    """Starts a lesson with the positions along the path."""
    lesson.size = component = 0
    for node in range(search.tree.size + 1):
        lesson.components[node] = _NONE
    state = root_state(search, memory)
    for step in range(len(path)):
        node, _ = tree.find(search.tree, memory, pack(state), hash_of(pack(state)))
        lesson.components[node] = component
        move = Move(run_from(state, path[step, CARD]), path[step, TARGET])
        if not (is_beam and move.target == TO_HOME):
            _add_example(lesson, expander, search, state, component, move, 1.0)
            component += 1
        state = play(search.context, state, move)


@routine
def add_detours(lesson: Lesson, search: Search, memory: Memory) -> None:
    """Positions that polishing took off the path won too, so they count as the path's, at a like stage."""
    node, component = signed(memory.nodes[search.goal].parent), lesson.size - 1
    while node > ROOT:
        if lesson.components[node] == _NONE:
            work = _work_left(unpack(search.context, key_of(memory, node)))
            while component and _work_left(_state_of(search, lesson.examples[component])) < work:
                component -= 1
            lesson.components[node] = component
        component, node = lesson.components[node], signed(memory.nodes[node].parent)


@routine
def add_dead_ends(
    lesson: Lesson, expander: Expander, search: Search, memory: Memory, about: int, is_beam: bool
) -> None:
    """Adds a sample of the other positions that were scored."""
    steps, weight = lesson.size, 1.0 if is_beam else _DEAD_END_WEIGHT
    share = min(1.0, about / max(1, expander.scored - steps))
    for node in range(ROOT + 1, search.tree.size + 1):
        record = memory.nodes[node]
        if lesson.components[node] == _NONE:
            lesson.components[node] = component = lesson.components[record.parent] + (
                is_beam and record.target != TO_HOME
            )
            if (
                record.scored
                and component < steps
                and lesson.size < _MOST_EXAMPLES
                and np.random.random() < share
            ):
                state = unpack(search.context, key_of(memory, node))
                _add_example(lesson, expander, search, state, component, Move(0, 0), weight / share)


@routine
def assess(lesson: Lesson, steps: int, is_beam: bool) -> float:
    """The loss: over the path's moves, the sum of the log of how many moves should beat each."""
    for component in range(steps + 1):
        lesson.rivalry[component] = lesson.blame[component] = 0
    for example in lesson.examples[: lesson.size]:
        for index in range(example.move_count):
            lesson.rivalry[example.component] += example.odds[index] * (index != example.chosen)
    for component in range(1, 0 if is_beam else steps):
        lesson.rivalry[component] += lesson.rivalry[component - 1]
    loss = 0.0
    for component in range(steps - 1, -1, -1):
        example = lesson.examples[component]
        lesson.blame[component] = 0 if is_beam else lesson.blame[component + 1]
        if example.chosen != _NONE:
            total = example.odds[example.chosen] + lesson.rivalry[component]
            lesson.blame[component] += 1 / total
            loss += np.log(total / example.odds[example.chosen])
    return loss


@routine
def learn(network: Network, lesson: Lesson, expander: Expander, search: Search) -> None:
    """Adds an assessed lesson's gradient. Small slopes are sampled, which spares most of the work."""
    for example in lesson.examples[: lesson.size]:
        matters = False
        for index in range(example.move_count):
            if index == example.chosen:
                slope = 1 / (1 + example.odds[index] / lesson.rivalry[example.component])
            else:
                slope = -example.odds[index] * lesson.blame[example.component]
            if abs(slope) < _SMALLEST_SLOPE:
                slope = np.sign(slope) * _SMALLEST_SLOPE * (np.random.random() * _SMALLEST_SLOPE < abs(slope))
            lesson.slopes[index] = slope
            matters |= slope != 0
        if matters:
            backpropagate(network, expander, search, _state_of(search, example), lesson.slopes)
