"""What the network sees of a position and a move. Each feature is the number of a row of weights.

Features tell of ranks and of relations between suits, never of a suit itself.
"""

from typing import NamedTuple

from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.intrinsics import count_ones, signed, transpose, unsigned
from freecell_service.solver.jit.records import Array
from freecell_service.solver.model.board import Board, Places
from freecell_service.solver.model.building_rule import children, parents, parents_of
from freecell_service.solver.model.cardsets import (
    DECK,
    NO_CARD,
    RANKS,
    SUITS,
    TWIN,
    highest,
    lowest,
    next_home,
    only,
    rank,
    suit_below,
    without_lowest,
)
from freecell_service.solver.model.context import Context
from freecell_service.solver.model.forcing import forced_home
from freecell_service.solver.model.moves import TO_CELL, Move, empty_cells, empty_columns, runs_may_move
from freecell_service.solver.model.state import State


class Group(NamedTuple):
    """A block of rows, of which two numbers choose one. A number that is too large counts as the largest."""

    first_row: int
    height: int
    width: int


_groups: list[Group] = []


def _rows_so_far() -> int:
    return sum(group.height * group.width for group in _groups)


def _group(height: int, width: int) -> Group:
    _groups.append(Group(_rows_so_far(), height, width))
    return _groups[-1]


_MARKS = 1 << 7
_DEPTHS = 10

# How two cards' suits are related.
SAME_SUIT, SAME_COLOUR, OTHER_COLOUR = range(3)
# Where a move comes from, and where it goes: onto a card, or to one of the three other targets.
ORIGINS = DESTINATIONS = 4

# Of the position.
COVERS = _group(3 * RANKS, RANKS)  # relation and upper rank, lower rank
UNMOVED = _group(RANKS, 12)  # rank, what the card is in the way of
CELL = _group(RANKS, 6)  # rank, cards that must go home before it
CELL_MARKS = _group(1, _MARKS)
ROOM = _group(8, 5)  # empty cells, empty columns
HOME = _group(RANKS + 1, 8)  # the slowest foundation, the lead of the fastest
RULE = _group(1, 2)  # whether runs may move

# Of a move.
MOVE = _group(ORIGINS * DESTINATIONS, RANKS)  # from where to where, rank
MOVED = _group(2, _MARKS)  # whether to a cell, marks
UNCOVERED = _group(2, _MARKS)
TARGET = _group(1, _MARKS)

# Of a column. These rows come three times: for any column, and for a move's source and its target.
_BEFORE_COLUMNS = _rows_so_far()
RUN = _group(2 * (RANKS + 1), 6)  # the head's rank and whether it is fixed, length
LOWEST = _group(RANKS + 1, _DEPTHS)  # the lowest card's rank, its depth
NEXT = _group(3, _DEPTHS)  # how many cards are next for home, the depth of the lowest
SOON = _group(3, _DEPTHS)  # the same for the cards after those
HEAD = _group(2, _MARKS)  # whether the head is covered, marks
SECOND = _group(1, _MARKS)  # of the card under the head

ANY_COLUMN, SOURCE_COLUMN, TARGET_COLUMN = (role * (_rows_so_far() - _BEFORE_COLUMNS) for role in range(3))
ROWS = _rows_so_far() + TARGET_COLUMN


@inline
def _row(group: Group, major: int, minor: int) -> int:
    return group.first_row + min(major, group.height - 1) * group.width + min(minor, group.width - 1)


@inline
def _mark_row(group: Group, variant: int, marks: Array, card: int) -> int:
    return group.first_row + variant * _MARKS + signed(marks[unsigned(card)])


@inline
def note_marks(marks: Array, board: Board, context: Context, state: State) -> None:
    """Writes a byte for each card, which tells what it would be good for if it were exposed."""
    wanted = next_home(state.home)
    forced_or_soon_wanted = forced_home(context.forcing, state.home) | wanted << SUITS & DECK
    fits_now = children(context, state.exposed)
    fits_later = children(context, board.in_runs & ~state.exposed | state.cells)
    takes_from_cell = parents(context, state.cells)
    takes_a_run = parents(context, board.in_runs & (state.fixed | state.feet))
    transpose(
        marks,
        (wanted, forced_or_soon_wanted, fits_now, takes_from_cell, takes_a_run, state.fixed, fits_later),
    )


@inline
def covering_feature(upper: int, lower: int) -> int:
    """A card that has not moved lies somewhere above another."""
    suits = (upper ^ lower) & TWIN
    relation = SAME_SUIT if suits == 0 else SAME_COLOUR if suits == TWIN else OTHER_COLOUR
    return _row(COVERS, relation * RANKS + rank(upper), rank(lower))


@inline
def unmoved_feature(context: Context, card: int) -> int:
    own_parents, beneath = parents_of(context, card), context.beneath[card]
    blocks_its_suit = beneath & suit_below(card) != 0
    is_on_parent = context.support[card] & own_parents != 0
    return _row(
        UNMOVED, rank(card), 4 * count_ones(beneath & own_parents) + 2 * blocks_its_suit + is_on_parent
    )


@inline
def _depth(context: Context, base: int, run: int, card: int) -> int:
    """How many cards lie on a card of this column."""
    if_in_base = (base | run) ^ context.beneath[card] ^ only(card)
    return count_ones(if_in_base if base & only(card) else run & (only(card) - 1))


@inline
def newly_wanted(home: int, other_home: int) -> int:
    """A column that has none of these has the same `shape_features` with either set of cards at home."""
    changed = next_home(home) ^ next_home(other_home)
    return changed | changed << SUITS


@inline
def shape_features(context: Context, fixed_head: int, run: int, home: int) -> tuple[int, ...]:
    base = context.beneath[unsigned(fixed_head)]
    cards = base | run
    now, soon = cards & next_home(home), cards & next_home(home) << SUITS
    return (
        _row(RUN, 2 * rank(highest(run) + SUITS) + (base != 0), count_ones(run)),
        _row(LOWEST, rank(lowest(cards)), _depth(context, base, run, lowest(cards))),
        _row(NEXT, count_ones(now), _depth(context, base, run, lowest(now))),
        _row(SOON, count_ones(soon), _depth(context, base, run, lowest(soon))),
    )


@inline
def head_features(places: Places, marks: Array, fixed_head: int, run: int) -> tuple[int, ...]:
    """The features of a column that depend on the other columns too."""
    return (
        _mark_row(HEAD, without_lowest(run) != 0, marks, highest(run) if run else NO_CARD),
        _mark_row(SECOND, 0, marks, signed(places.under[unsigned(fixed_head)])),
    )


@inline
def cell_features(marks: Array, card: int, home: int) -> tuple[int, ...]:
    return _row(CELL, rank(card), count_ones(suit_below(card) & ~home)), _mark_row(CELL_MARKS, 0, marks, card)


@inline
def table_features(context: Context, state: State) -> tuple[int, ...]:
    slowest = rank(lowest(DECK & ~state.home))
    return (
        _row(ROOM, empty_cells(context, state), empty_columns(context, state)),
        _row(HOME, slowest, rank(highest(state.home) + SUITS) - slowest),
        _row(RULE, 0, runs_may_move(context)),
    )


@inline
def note_origins(origins: Array, state: State) -> None:
    """Writes where each card lies: 0 on a parent, 1 in a cell, 2 at a foot, or 3 if it is fixed."""
    transpose(origins, (state.cells | state.fixed, state.feet | state.fixed))


@inline
def move_features(places: Places, marks: Array, origins: Array, move: Move) -> tuple[int, ...]:
    card = highest(move.cards)
    origin, destination = signed(origins[unsigned(card)]), max(move.target - TO_CELL + 1, 0)
    to_cell = move.target == TO_CELL
    return (
        MOVE.first_row + (origin * DESTINATIONS + destination) * RANKS + rank(card),
        _mark_row(MOVED, to_cell, marks, card),
        _mark_row(UNCOVERED, to_cell, marks, signed(places.under[unsigned(card)])),
        _mark_row(TARGET, 0, marks, move.target),
    )
