"""Positions and numbered deals as the kernels take them: each a `Start.piles`, flattened into a row."""

from collections.abc import Iterable, Sequence

import numpy as np

from freecell_service.game import DECK, Card, Numbering, Position, Setup, check_deal, fixed_places, lay_out
from freecell_service.solver.entry import deal_all
from freecell_service.solver.jit.records import Array, zeros
from freecell_service.solver.model.cardsets import NO_CARD
from freecell_service.solver.model.context import MAX_COLUMNS, PILE_ROOM
from freecell_service.solver.model.deals import Dealer

ROW_BYTES = (MAX_COLUMNS + 1) * PILE_ROOM

_END_OF_PILE = bytes([NO_CARD])
_SHUFFLED_BY_KERNEL = range(1, 2**63)


def flattened(columns: Sequence[Iterable[Card]], cells: Iterable[Card | None]) -> bytes:
    held = bytes([NO_CARD if card is None else card for card in cells])
    unused = _END_OF_PILE * PILE_ROOM * (MAX_COLUMNS - len(columns))
    piles = [bytes(column).ljust(PILE_ROOM, _END_OF_PILE) for column in columns]
    return b"".join([*piles, unused, held.ljust(PILE_ROOM, _END_OF_PILE)])


def rows_of(positions: Iterable[Position]) -> Array:
    data = bytearray().join([flattened(position.columns, position.cells) for position in positions])
    return np.frombuffer(data, np.uint8).reshape(-1, ROW_BYTES)


class Dealing:
    """Lays out numbered deals. Use one for each thread."""

    def __init__(self) -> None:
        self._box = zeros(1, Dealer.dtype())
        self._setup: Setup | None = None

    def rows_of(self, numbers: Sequence[int], setup: Setup) -> Array:
        lowest, highest = min(numbers), max(numbers)
        if not (fixed_places(setup) and lowest in _SHUFFLED_BY_KERNEL and highest in _SHUFFLED_BY_KERNEL):
            return rows_of(Position.from_deal(number, setup) for number in numbers)
        check_deal(highest, setup)
        if setup != self._setup:
            self._prepare(setup)
        rows = self._blank.repeat(len(numbers), axis=0)
        deal_all(rows, np.fromiter(numbers, np.int64), self._box)
        return rows

    def _prepare(self, setup: Setup) -> None:
        """The plain rules deal an unshuffled deck, which shows where each card of the dealing order goes."""
        first, home = list(setup.variant.dealt_first), setup.variant.dealt_home
        order = first + [card for card in DECK if card not in first]
        unshuffled, dealer = flattened(*lay_out(list(order), setup, None)), Dealer.inside(self._box)
        dealer.places[:] = [0 if card in home else unshuffled.index(card) for card in order]
        dealer.dealt_first = sum(1 << card for card in first)
        dealer.is_pysolfc = setup.numbering is Numbering.PYSOLFC
        self._setup, self._blank = setup, np.array([list(unshuffled)], np.uint8)
