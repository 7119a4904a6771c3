"""What the network sees of a position. Each feature is the number of a row of weights.

Features tell ranks and relations between suits, never a suit itself.
"""

from typing import NamedTuple

import numpy as np

from freecell_service.solver.kernels.board import Board
from freecell_service.solver.kernels.cardsets import (
    CLUBS,
    DECK,
    FAR,
    NEAR,
    RANKS,
    SUITS,
    TWIN,
    children,
    forced_home,
    highest,
    lowest,
    next_home,
    only,
    parent,
    parents,
    rank,
    up_to,
    without_lowest,
)
from freecell_service.solver.kernels.moves import TO_CELL, Move, empty_cells, empty_columns
from freecell_service.solver.kernels.state import MAX_CELLS, Setting, State, support_of
from freecell_service.solver.native.intrinsics import count_ones, transpose
from freecell_service.solver.native.jit import inline
from freecell_service.solver.native.records import Array


class Group(NamedTuple):
    """A block of rows, chosen by two numbers. One that is too large counts as the largest."""

    first_row: int
    height: int
    width: int


_groups: list[Group] = []


def _group(height: int, width: int) -> Group:
    _groups.append(Group(sum(group.height * group.width for group in _groups), height, width))
    return _groups[-1]


TRAITS = 1 << 7

COVERS = _group(3 * RANKS, RANKS)
STUCK = _group(RANKS, 12)
CELL = _group(RANKS, 6)
CELL_TRAITS = _group(1, TRAITS)
ROOM = _group(MAX_CELLS + 1, 5)
HOME = _group(RANKS + 1, 8)

MOVE = _group(16, RANKS)
MOVED = _group(2, TRAITS)
UNCOVERED = _group(2, TRAITS)
TARGET = _group(1, TRAITS)

RUN = _group(2 * (RANKS + 1), 6)
LOWEST = _group(RANKS + 1, 10)
NEXT = _group(3, 10)
SOON = _group(3, 10)
HEAD = _group(2, TRAITS)
SECOND = _group(1, TRAITS)
END = _group(0, 0)

ANY_COLUMN, SOURCE_COLUMN, TARGET_COLUMN = (role * (END.first_row - RUN.first_row) for role in range(3))
ROWS = END.first_row + TARGET_COLUMN


@inline
def _row(group: Group, major: int, minor: int) -> int:
    return group.first_row + min(major, group.height - 1) * group.width + min(minor, group.width - 1)


@inline
def covering_feature(upper: int, lower: int) -> int:
    """One card lies somewhere above another that has not moved."""
    suits = (upper ^ lower) & TWIN
    relation = 0 if suits == 0 else 1 if suits == TWIN else 2
    return _row(COVERS, relation * RANKS + rank(upper), rank(lower))


@inline
def unmoved_feature(setting: Setting, card: int) -> int:
    """What a card that has not moved is in the way of."""
    beneath = setting.beneath[card]
    buried_parents = count_ones(beneath & (only(parent(card, NEAR)) | only(parent(card, FAR))))
    blocks_its_suit = up_to(beneath & CLUBS << (card & TWIN), card) != 0
    is_stacked = children(setting.support[card]) >> card & 1
    return _row(STUCK, rank(card), 4 * buried_parents + 2 * blocks_its_suit + is_stacked)


@inline
def _depth(setting: Setting, base: int, run: int, card: int) -> int:
    """How many cards lie on a card of this column."""
    if base & only(card):
        return count_ones((base | run) & ~setting.beneath[card]) - 1
    return count_ones(run & (only(card) - 1))


@inline
def _trait_row(group: Group, variant: int, traits: Array, card: int) -> int:
    return group.first_row + variant * TRAITS + np.int64(traits[card])


@inline
def note_traits(traits: Array, board: Board, state: State) -> None:
    """Writes a byte for each card, which tells what could be done with it if it were exposed."""
    wanted = next_home(state.home)
    heads = board.in_runs & (state.fixed | state.feet)
    transpose(
        traits,
        (
            wanted,
            forced_home(state.home) | wanted << SUITS & DECK,
            children(state.exposed),
            parents(state.cells),
            parents(heads),
            state.fixed,
            children(board.in_runs & ~state.exposed | state.cells),
        ),
    )


@inline
def column_features(setting: Setting, traits: Array, head: int, run: int, home: int) -> tuple[int, ...]:
    base = setting.beneath[head]
    cards = base | run
    wanted = next_home(home)
    now, soon = cards & wanted, cards & wanted << SUITS
    return (
        _row(RUN, 2 * rank(highest(run) + SUITS) + (base != 0), count_ones(run)),
        _row(LOWEST, rank(lowest(cards)), _depth(setting, base, run, lowest(cards))),
        _row(NEXT, count_ones(now), _depth(setting, base, run, lowest(now))),
        _row(SOON, count_ones(soon), _depth(setting, base, run, lowest(soon))),
        _trait_row(HEAD, without_lowest(run) != 0, traits, highest(run) & 63),
        _trait_row(SECOND, 0, traits, lowest(setting.support[head])),
    )


@inline
def cell_features(traits: Array, card: int, home: int) -> tuple[int, ...]:
    waits_for = count_ones(up_to(CLUBS << (card & TWIN) & ~home, card)) - 1
    return _row(CELL, rank(card), waits_for), _trait_row(CELL_TRAITS, 0, traits, card)


@inline
def table_features(setting: Setting, state: State) -> tuple[int, ...]:
    slowest = rank(lowest(DECK & ~state.home))
    return (
        _row(ROOM, empty_cells(setting, state), empty_columns(state)),
        _row(HOME, slowest, rank(highest(state.home) + SUITS) - slowest),
    )


@inline
def move_features(setting: Setting, traits: Array, state: State, move: Move) -> tuple[int, ...]:
    card = highest(move.cards)
    origin = ((state.cells | state.fixed) >> card & 1) + 2 * ((state.feet | state.fixed) >> card & 1)
    destination = max(move.target - TO_CELL + 1, 0)
    to_cell = move.target == TO_CELL
    return (
        MOVE.first_row + (4 * origin + destination) * RANKS + rank(card),
        _trait_row(MOVED, to_cell, traits, card),
        _trait_row(UNCOVERED, to_cell, traits, lowest(support_of(setting, state, card))),
        _trait_row(TARGET, 0, traits, move.target),
    )
