"""What a won search teaches: each move of its plan should have scored better than its rivals in the queue.

In a beam the rivals of a move are those of its layer. In a dive they are also all earlier ones.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones, signed
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model import tree
from freecell_service.solver.model.moves import MAX_MOVES, TO_HOME, Move, listed_move, play
from freecell_service.solver.model.state import Key, State, pack, run_from, unpack
from freecell_service.solver.model.tree import ROOT, Memory, hash_of, key_of
from freecell_service.solver.search.base import Search, root_state
from freecell_service.solver.search.network import score, weigh_position
from freecell_service.solver.search.scored_expansion import Scout, list_moves
from freecell_service.solver.solution.path import CARD, TARGET
from training.gradient import Network, backpropagate

POINTS_PER_NAT = 8
"""A move that scores this much worse is e times less likely to be the plan's."""
LONGEST_PLAN = 140
MOST_NODES = 1 << 17
_MOST_EXAMPLES = 1000
_DEAD_END_WEIGHT = 3.0
"""A dive that enters a dead end loses more than the one position."""
_SMALLEST_SLOPE = 0.1
_NONE = -1


class Example(Record):
    """A position whose moves were in the queue."""

    key: Annotated[Array, np.int64, 3]
    stage: int
    """The first step or layer at which its moves were rivals."""
    chosen: int
    """Which of its moves is the plan's, if any."""
    move_count: int
    odds: Annotated[Array, np.float64, MAX_MOVES]


class Lesson(Record):
    examples: Annotated[Array, Example, _MOST_EXAMPLES]
    size: int
    stages: Annotated[Array, np.int64, MOST_NODES]
    """Each node's `Example.stage`."""
    rivalry: Annotated[Array, np.float64, LONGEST_PLAN + 1]
    """The sum of the odds of the rivals at each stage."""
    blame: Annotated[Array, np.float64, LONGEST_PLAN + 1]
    """The slope of the loss by the odds of a move from each stage."""
    slopes: Annotated[Array, np.float64, MAX_MOVES]


@routine
def _add_example(
    lesson: Lesson, scout: Scout, search: Search, state: State, stage: int, chosen: Move, weight: float
) -> None:
    example = lesson.examples[lesson.size]
    lesson.size += 1
    example.key[0], example.key[1], example.key[2] = pack(state)
    example.stage, example.chosen, example.move_count = stage, _NONE, list_moves(scout, search, state)
    shared = weigh_position(scout.evaluator, scout.board, search.frame, state)
    for index in range(example.move_count):
        move = listed_move(search.moves, index)
        points = score(scout.evaluator, scout.board, search.frame, state, shared, move)
        example.odds[index] = weight * np.exp(-points / POINTS_PER_NAT)
        if move == chosen:
            example.chosen = index


@inline
def _state_of(search: Search, example: Example) -> State:
    return unpack(search.frame, Key(example.key[0], example.key[1], example.key[2]))


@inline
def _work_left(state: State) -> int:
    return count_ones(state.fixed) - count_ones(state.home)


@routine
def add_plan(
    lesson: Lesson, scout: Scout, search: Search, memory: Memory, plan: Array, is_beam: bool
) -> None:
    """Starts a lesson with the positions along the plan."""
    lesson.size = stage = 0
    for node in range(search.tree.size + 1):
        lesson.stages[node] = _NONE
    state = root_state(search, memory)
    for step in range(len(plan)):
        node, _ = tree.find(search.tree, memory, pack(state), hash_of(pack(state)))
        lesson.stages[node] = stage
        move = Move(run_from(search.frame, state, plan[step, CARD]), plan[step, TARGET])
        if not (is_beam and move.target == TO_HOME):
            _add_example(lesson, scout, search, state, stage, move, 1.0)
            stage += 1
        state = play(search.frame, state, move)


@routine
def stage_detours(lesson: Lesson, search: Search, memory: Memory) -> None:
    """Positions that polishing took off the path won too, so they count as the plan's, at a like stage."""
    node, stage = signed(memory.nodes[search.goal].parent), lesson.size - 1
    while node > ROOT:
        if lesson.stages[node] == _NONE:
            work = _work_left(unpack(search.frame, key_of(memory, node)))
            while stage and _work_left(_state_of(search, lesson.examples[stage])) < work:
                stage -= 1
            lesson.stages[node] = stage
        stage, node = lesson.stages[node], signed(memory.nodes[node].parent)


@routine
def add_dead_ends(
    lesson: Lesson, scout: Scout, search: Search, memory: Memory, about: int, is_beam: bool
) -> None:
    """Adds a sample of the other positions that were scouted."""
    steps, weight = lesson.size, 1.0 if is_beam else _DEAD_END_WEIGHT
    share = min(1.0, about / max(1, scout.scouted - steps))
    for node in range(ROOT + 1, search.tree.size + 1):
        record = memory.nodes[node]
        if lesson.stages[node] == _NONE:
            lesson.stages[node] = stage = lesson.stages[record.parent] + (
                is_beam and record.target != TO_HOME
            )
            if (
                record.scouted
                and stage < steps
                and lesson.size < _MOST_EXAMPLES
                and np.random.random() < share
            ):
                state = unpack(search.frame, key_of(memory, node))
                _add_example(lesson, scout, search, state, stage, Move(0, 0), weight / share)


@routine
def assess(lesson: Lesson, steps: int, is_beam: bool) -> float:
    """The loss: over the plan's moves, the sum of the log of how many moves should beat each."""
    for stage in range(steps + 1):
        lesson.rivalry[stage] = lesson.blame[stage] = 0
    for example in lesson.examples[: lesson.size]:
        for index in range(example.move_count):
            lesson.rivalry[example.stage] += example.odds[index] * (index != example.chosen)
    for stage in range(1, 0 if is_beam else steps):
        lesson.rivalry[stage] += lesson.rivalry[stage - 1]
    loss = 0.0
    for stage in range(steps - 1, -1, -1):
        example = lesson.examples[stage]
        lesson.blame[stage] = 0 if is_beam else lesson.blame[stage + 1]
        if example.chosen != _NONE:
            total = example.odds[example.chosen] + lesson.rivalry[stage]
            lesson.blame[stage] += 1 / total
            loss += np.log(total / example.odds[example.chosen])
    return loss


@routine
def learn(network: Network, lesson: Lesson, scout: Scout, search: Search) -> None:
    """Adds an assessed lesson's gradient. Small slopes are sampled, which spares most of the work."""
    for example in lesson.examples[: lesson.size]:
        matters = False
        for index in range(example.move_count):
            if index == example.chosen:
                slope = 1 / (1 + example.odds[index] / lesson.rivalry[example.stage])
            else:
                slope = -example.odds[index] * lesson.blame[example.stage]
            if abs(slope) < _SMALLEST_SLOPE:
                slope = np.sign(slope) * _SMALLEST_SLOPE * (np.random.random() * _SMALLEST_SLOPE < abs(slope))
            lesson.slopes[index] = slope
            matters |= slope != 0
        if matters:
            backpropagate(network, scout, search, _state_of(search, example), lesson.slopes)
