"""What stays the same throughout a search: the game, and where the cards lay at the start."""

from typing import Annotated

import numpy as np

from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.cardsets import CARDS

MAX_COLUMNS = 10
MAX_CELLS = 8
IN_CELLS = MAX_COLUMNS
"""The row of `Start.piles` that is no column."""


class Start(Record):
    """The position that a search begins from, as the caller gives it."""

    piles: Annotated[Array, np.uint8, MAX_COLUMNS + 1, CARDS + 1]
    """The columns, buried card first, then the cards in cells. Each ends in `NO_CARD`."""


class Context(Record):
    # The game, which the caller fills in.
    columns: int
    cell_count: int
    by_suit: Annotated[bool, np.bool_]
    """Whether runs are of one suit, not of alternating colours."""
    fillers: int
    """The cards that may go to an empty column."""
    auto_plays: Annotated[bool, np.bool_]
    """Whether the forced moves are just those of Microsoft's auto-play, which starts after the first move."""
    dealt_to_cells: int
    """How many of a numbered deal's cards start in cells."""
    capacity: Annotated[Array, np.int8, 2, MAX_CELLS + 1, MAX_COLUMNS + 1]
    """The longest run that may move, by whether to an empty column, empty cells and other empty columns."""

    # The cards under those that have not moved, which `set_up` fills in.
    dealt: Annotated[Array, np.int64, MAX_COLUMNS]
    """The cards that each column started with."""
    fixed_cards: Annotated[Array, np.uint8, MAX_COLUMNS, CARDS + 1]
    """Each column's fixed cards from the bottom, after a `NO_CARD`. They can only leave from the top."""
    support: Annotated[Array, np.int64, CARDS + 1]
    """The card that each card started on, as a set."""
    beneath: Annotated[Array, np.int64, CARDS + 1]
    """All the cards that each card started above."""
