"""Spelling a plan out for the caller's rules: runs that are too long are split, and forced moves added."""

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model.cardsets import lowest, without_lowest
from freecell_service.solver.model.context import Frame
from freecell_service.solver.model.moves import (
    TO_CELL,
    TO_EMPTY_COLUMN,
    TO_HOME,
    Move,
    empty_cells,
    empty_columns,
    forced_cards,
    play,
    settle,
    shift,
)
from freecell_service.solver.model.state import State, run_from, set_up, support_of
from freecell_service.solver.search.base import Search
from freecell_service.solver.solution.path import CARD, TARGET, Step, judge, polish

MOST_STEPS_PER_RUN = 3**4
"""A split makes three moves of one, and halves a run of at most 13 cards."""


@routine
def spell_out(steps: Array, plan: Array, search: Search) -> int:
    """Writes every step of a plan for `search.start`, under the search's capacities. Returns how many.

    `steps` needs `MOST_STEPS_PER_RUN` rows for each of the plan's, and one for each card.
    """
    frame = search.frame
    start = set_up(frame, search.start)
    root = settle(frame, start)
    length = _split_runs(steps, plan, frame, root)
    if length > len(plan):
        length = polish(steps, length, frame, root)
    _move_to_end(steps, steps, length)
    return _add_forced_moves(steps, len(steps) - length, frame, start)


@inline
def _write(steps: Array, index: int, card: int, target: int) -> None:
    steps[index, CARD], steps[index, TARGET] = card, target


@routine
def _move_to_end(steps: Array, plan: Array, length: int) -> None:
    for back in range(1, length + 1):
        _write(steps, len(steps) - back, plan[length - back, CARD], plan[length - back, TARGET])


@routine
def _split_runs(steps: Array, plan: Array, frame: Frame, state: State) -> int:
    """Steps still to be made wait at the end of `steps`, and finished ones gather at its start."""
    _move_to_end(steps, plan, len(plan))
    done, waiting = 0, len(steps) - len(plan)
    while waiting < len(steps):
        card, target = steps[waiting, CARD], steps[waiting, TARGET]
        step, move = judge(frame, state, card, target)
        if step == Step.ILLEGAL:
            upper, shelf = _part_to_set_aside(frame, state, move)
            waiting -= 2
            _write(steps, waiting, upper, shelf)
            _write(steps, waiting + 1, card, target)
            _write(steps, waiting + 2, upper, lowest(support_of(frame, state, upper)))
            continue
        waiting += 1
        if step == Step.LEGAL:
            _write(steps, done, card, move.target)
            state, done = play(frame, state, move), done + 1
    return done


@inline
def _part_to_set_aside(frame: Frame, state: State, move: Move) -> tuple[int, int]:
    """The head of an upper part of a run, and where it can wait while the rest moves."""
    size, by_cells = count_ones(move.cards), empty_cells(frame, state) + 1
    if size <= by_cells:
        return lowest(move.cards), TO_CELL
    spare_columns = empty_columns(frame, state) - (move.target == TO_EMPTY_COLUMN)
    cards = move.cards
    for _ in range(max(size - (by_cells << spare_columns - 1), min(by_cells, size - by_cells)) - 1):
        cards = without_lowest(cards)
    return lowest(cards), TO_EMPTY_COLUMN


@routine
def _add_forced_moves(steps: Array, waiting: int, frame: Frame, state: State) -> int:
    for done in range(len(steps)):
        if forced_cards(frame, state):
            card, target = lowest(forced_cards(frame, state)), TO_HOME
        elif waiting < len(steps):
            card, target = steps[waiting, CARD], steps[waiting, TARGET]
            waiting += 1
        else:
            return done
        _write(steps, done, card, target)
        state = shift(frame, state, Move(run_from(frame, state, card), target))
    return len(steps)
