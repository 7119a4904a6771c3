"""Expanding a path for the caller's rules: long supermoves are split, and forced moves added."""

from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model.cardsets import lowest, without_lowest
from freecell_service.solver.model.context import Context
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
def expand_path(steps: Array, path: Array, search: Search) -> int:
    """Writes every step of a path for `search.start`, under the search's capacities. Returns how many.

    `steps` needs `MOST_STEPS_PER_RUN` rows for each of the path's, and one for each card.
    """
    context = search.context
    start = set_up(context, search.start)
    root = settle(context, start)
    length = _split_runs(steps, path, context, root)
    if length > len(path):
        length = polish(steps, length, context, root)
    _move_to_end(steps, steps, length)
    return _add_forced_moves(steps, len(steps) - length, context, start)


@inline
def _write(steps: Array, index: int, card: int, target: int) -> None:
    steps[index, CARD], steps[index, TARGET] = card, target


@routine
def _move_to_end(steps: Array, path: Array, length: int) -> None:
    for back in range(1, length + 1):
        _write(steps, len(steps) - back, path[length - back, CARD], path[length - back, TARGET])


@routine
def _split_runs(steps: Array, path: Array, context: Context, state: State) -> int:
    """Steps still to be made wait at the end of `steps`, and finished ones gather at its start."""
    _move_to_end(steps, path, len(path))
    done, waiting = 0, len(steps) - len(path)
    while waiting < len(steps):
        card, target = steps[waiting, CARD], steps[waiting, TARGET]
        step, move = judge(context, state, card, target)
        if step == Step.ILLEGAL:
            upper, shelf = _part_to_set_aside(context, state, move)
            waiting -= 2
            _write(steps, waiting, upper, shelf)
            _write(steps, waiting + 1, card, target)
            _write(steps, waiting + 2, upper, lowest(support_of(context, state, upper)))
            continue
        waiting += 1
        if step == Step.LEGAL:
            _write(steps, done, card, move.target)
            state, done = play(context, state, move), done + 1
    return done


@inline
def _part_to_set_aside(context: Context, state: State, move: Move) -> tuple[int, int]:
    """The head of an upper part of a run, and where it can wait while the rest moves."""
    size, by_cells = count_ones(move.cards), empty_cells(context, state) + 1
    if size <= by_cells:
        return lowest(move.cards), TO_CELL
    spare_columns = empty_columns(context, state) - (move.target == TO_EMPTY_COLUMN)
    cards = move.cards
    for _ in range(max(size - (by_cells << spare_columns - 1), min(by_cells, size - by_cells)) - 1):
        cards = without_lowest(cards)
    return lowest(cards), TO_EMPTY_COLUMN


@routine
def _add_forced_moves(steps: Array, waiting: int, context: Context, state: State) -> int:
    for done in range(len(steps)):
        if forced_cards(context, state):
            card, target = lowest(forced_cards(context, state)), TO_HOME
        elif waiting < len(steps):
            card, target = steps[waiting, CARD], steps[waiting, TARGET]
            waiting += 1
        else:
            return done
        _write(steps, done, card, target)
        state = shift(context, state, Move(run_from(state, card), target))
    return len(steps)
