"""What stays the same throughout a search: the game, and where the cards lay at the start."""

from typing import Annotated

import numpy as np

from freecell_service.game.moves import CELLS, COLUMNS
from freecell_service.solver.jit.decorators import inline
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.cardsets import CARDS
from freecell_service.solver.model.forcing import Forcing

MAX_COLUMNS, MAX_CELLS = len(COLUMNS), len(CELLS)
BY_COLOUR, BY_SUIT, BY_RANK = range(3)
AS_SEARCHED, AS_ALLOWED = range(2)
PILE_ROOM = CARDS + 1
IN_CELLS = MAX_COLUMNS
"""The row of `Start.piles` that is no column."""


class Start(Record):
    """The position that a search begins from, as the caller gives it."""

    piles: Annotated[Array, np.uint8, MAX_COLUMNS + 1, PILE_ROOM]
    """The columns, buried card first, each ending in `NO_CARD`. Then the cells, with it where empty."""


@inline
def copy_piles(start: Start, flattened: Array) -> None:
    places = start.piles.flat
    for place in range(len(flattened)):
        places[place] = flattened[place]


class Context(Record):
    # The game, which the caller fills in.
    columns: int
    cell_count: int
    build: int
    """`BY_COLOUR`, `BY_SUIT` or `BY_RANK`."""
    parents: Annotated[Array, np.int64, CARDS]
    """The cards that each card may be put on."""
    fillers: int
    """The cards that may go to an empty column."""
    capacity: Annotated[Array, np.int8, 2, 2, MAX_CELLS + 1, MAX_COLUMNS + 1]
    """The longest run that may move: by `limit`, whether to an empty column, empty cells, empty columns."""
    limit: int
    """`AS_SEARCHED`, except while a win's runs are split to fit the caller's rules."""
    takes_back: Annotated[bool, np.bool_]
    goal_cards: int
    goal_count: int
    """The game is won once so many of those cards are home."""
    needed: int
    """For a search that counts moves: the cards that it sets out to bring home, which would meet the goal."""

    # The shortcuts that the game allows, which the caller fills in too.
    forcing: Forcing
    safe: Forcing
    """What an abstract game forces. It has no auto-play."""
    auto_plays: Annotated[bool, np.bool_]
    """Whether the forced moves are just those that the rules make by themselves, and when they do."""
    settles_start: Annotated[bool, np.bool_]
    """Whether there are forced moves before the first move."""
    needs_runs: Annotated[bool, np.bool_]
    """Whether a complete search must move runs, and not only single cards."""
    prunes_untidy: Annotated[bool, np.bool_]
    abstracts: Annotated[bool, np.bool_]

    # The cards under those that have not moved, which `set_up` fills in.
    dealt: Annotated[Array, np.int64, MAX_COLUMNS]
    """The cards that each column started with."""
    fixed_cards: Annotated[Array, np.uint8, MAX_COLUMNS, CARDS + 1]
    """Each column's fixed cards from the bottom, after a `NO_CARD`. They can only leave from the top."""
    support: Annotated[Array, np.int64, CARDS + 1]
    """The card that each card started on, as a set."""
    beneath: Annotated[Array, np.int64, CARDS + 1]
    """All the cards that each card started above."""
    above_lower: int
    """The cards that started somewhere above a lower one."""

    # The last answer of `buried_cards`. A search goes through many states that have the same fixed cards.
    known_fixed: int
    known_buried: int
