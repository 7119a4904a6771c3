"""How lines of cards make columns. A text is accepted only if it has one reading.

The lines could be columns, rows, or rows under a line of cells and foundations. A shape is ruled out by the
lines' lengths, or because no play from any deal leads to it.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, zip_longest

from freecell_service.game.cards import DECK, SUITS, Card
from freecell_service.game.errors import PositionError
from freecell_service.game.layout import Columns, column_count_fault
from freecell_service.game.text.board_lines import MARK_THE_COLUMNS, Board, CardLine
from freecell_service.game.variants import MIN_COLUMNS, Setup, Variant

_CARD_WIDTH = len("AS ")
_AS_CELLS = "if a line holds the cards in the cells, start it with 'Freecells:'"
_AS_DECK = "put 'Deck:' before the first card to have them dealt in the order written"


class Shapes:
    def __init__(self, board: Board, setup: Setup, *, is_export: bool) -> None:
        self._board, self._setup, self._parents = board, setup, setup.parents
        self._lines = lines = [line for line in board.body if line]
        self._piles = [line.cards for line in lines]
        self._lengths = list(map(len, self._piles))
        self._span = f"{board.unit}s {lines[0].line.number} to {lines[-1].line.number}"
        self._marks = {line.mark for line in lines} & {"colon", "column"}
        self._is_written_as_columns = is_export or (bool(self._marks) and len(lines) == setup.columns)
        """Whether the text has the very format in which we, or PySolFC, write columns."""

    def columns(self) -> Columns:
        """The one reading of lines that hold a whole deck."""
        lengths, width = self._lengths, self._setup.columns
        if lengths == [len(DECK)] and not self._marks:
            raise PositionError(f"one line has all the cards, in columns or in rows: {_AS_DECK}")
        if lengths == _dealt_rows(width, self._setup.variant) and not self._marks:
            if lengths == _dealt_columns(width, self._setup.variant):
                raise PositionError(f"{self._span} could be a deal's columns or its rows: {MARK_THE_COLUMNS}")
            return self._deal_from_rows()
        if "column" not in self._marks and not self._is_deal_in_columns():
            self._refuse_unlabelled_cells()
            if self._may_be_rows():
                raise self.rows_error()
        return self._fill_from_blanks()

    def has_top_line(self) -> bool:
        """Whether the first line can be cells and foundations, which hide any missing cards, above rows."""
        if self._board.headings or not self._can_be_rows(self._lines[1:]):
            return False
        top, missing = self._piles[0], set(DECK).difference(*self._piles)
        homes = [
            under for card in top if (under := {*DECK[card % len(SUITS) : card : len(SUITS)]}) <= missing
        ]
        return missing == set().union(*homes) and len(top) - len(homes) <= self._setup.free_cells

    def rows_error(self) -> PositionError:
        advice = "write columns, and start them 'Column 1:' and so on" if self._marks else MARK_THE_COLUMNS
        if self._board.unit == "array":
            advice = 'give the columns, under the key "columns"'
        return PositionError(f"{self._span} look like rows, which only a fresh deal may be in: {advice}")

    def _is_deal_in_columns(self) -> bool:
        """A board of one game is often tried under another's rules, so it may have no cards in the cells."""
        variant, count = self._setup.variant, len(self._piles)
        return count in variant.column_counts and any(
            self._lengths == _dealt_columns(count, dealer) for dealer in (variant, Variant.FREECELL)
        )

    def _refuse_unlabelled_cells(self) -> None:
        variant = self._setup.variant
        if variant.dealt_cells and "cells" not in self._board.headings:
            dealt = _dealt_columns(self._setup.columns, variant)
            for line, others in ((self._lines[0], self._lengths[1:]), (self._lines[-1], self._lengths[:-1])):
                if others == dealt and len(line.cards) == len(variant.dealt_cells):
                    raise PositionError(f"{line.place} is not a column: {_AS_CELLS}")

    def _may_be_rows(self) -> bool:
        setup, count = self._setup, len(self._piles)
        is_deal_in_rows = list(filter(None, self._lengths)) == _dealt_rows(setup.columns, setup.variant)
        is_likely = is_deal_in_rows or self._can_be_rows(self._lines) or self.has_top_line()
        if self._is_written_as_columns:  # doubted only if play cannot lead to it
            return is_likely and not self._can_be_columns(setup.columns, setup.variant)
        return is_likely or (
            self._hang(self._piles)
            and not any(self._can_be_columns(count, game) for game in self._relatives())
        )

    def _relatives(self) -> list[Variant]:
        """The games that a board may be from. Building by rank explains too much to be assumed."""
        return [each for each in Variant if each.moves_runs or each is self._setup.variant]

    def _deal_from_rows(self) -> Columns:
        """A move from a long column to a short one leaves the rows' lengths as they were."""
        if _has_gap(self._lines[-2:]):
            raise self.rows_error()
        *_, above, last = self._piles
        # Empty cells and foundations are copied from a screen as one blank line.
        is_under_blank = self._board.body == [None, *self._lines] and self._lines[0].line.number == 2
        if (self._board.headings or is_under_blank) and self._parents[last[-1]] & {*above[len(last) :]}:
            raise PositionError(f"{self.rows_error()}. If no card has moved yet, {_AS_DECK}")
        return tuple(tuple(card for card in pile if card is not None) for pile in zip_longest(*self._piles))

    def _hang(self, rows: Sequence[Sequence[Card]]) -> bool:
        """Columns hang from the top, so no row is longer than the one above it."""
        return bool(rows) and all(a >= b for a, b in pairwise([self._setup.columns, *map(len, rows), 1]))

    def _can_be_rows(self, lines: list[CardLine]) -> bool:
        rows = [line.cards for line in lines]
        if not self._hang(rows) or {line.line.blanks_above for line in lines[1:]} not in (set(), {0}, {1}):
            return False
        unbuilt = [
            sum(self._parents[card].isdisjoint(above) for card in row) for above, row in pairwise(rows)
        ]
        return _were_dealt(unbuilt, self._setup.columns, self._setup.variant) or _has_gap(lines[1:])

    def _can_be_columns(self, count: int, variant: Variant) -> bool:
        parents = self._parents if variant is self._setup.variant else variant.build.parents
        misfits = [[under not in parents[card] for under, card in pairwise(pile)] for pile in self._piles]
        return _were_dealt([sum(row) for row in zip_longest(*misfits, fillvalue=False)], count, variant)

    def _fill_from_blanks(self) -> Columns:
        """A blank line is an empty column only where that is the one way to get the game's number."""
        count, width = len(self._lines), self._setup.columns
        runs = [(is_line, len(list(run))) for is_line, run in groupby(self._board.body, key=bool)]
        wanted, blanks = width - count, [length for is_line, length in runs if not is_line]
        may_be_narrower = MIN_COLUMNS <= count < width and (True, count) in runs
        if not 0 <= wanted <= sum(blanks) or (
            may_be_narrower and not self._can_be_columns(width, self._setup.variant)
        ):
            advice = f"; if not, {MARK_THE_COLUMNS}" if wanted > 0 else ""
            if wanted == -1 and "cells" not in self._board.headings:
                advice = f"; {_AS_CELLS}"
            raise PositionError(f"{self._span}: {column_count_fault(count, self._setup)}{advice}")
        if 0 < wanted < sum(blanks) and blanks[1:]:
            raise PositionError(
                f"{self._span} have {count} columns, and the blank lines can make {width} "
                f"in more than one way: {MARK_THE_COLUMNS}"
            )
        kept = iter([True] * wanted)
        return tuple(line.cards if line else () for line in self._board.body if line or next(kept, False))


def _in_columns(variant: Variant) -> int:
    return len(DECK) - len(variant.dealt_cells) - len(variant.dealt_home)


def _dealt_rows(width: int, variant: Variant) -> list[int]:
    return [min(left, width) for left in range(_in_columns(variant), 0, -width)]


def _dealt_columns(width: int, variant: Variant) -> list[int]:
    return [len(range(column, _in_columns(variant), width)) for column in range(width)]


def _were_dealt(unbuilt: list[int], width: int, variant: Variant) -> bool:
    """Whether a deal explains the cards, counted for each row from the second, that no move can."""
    return all(a <= b for a, b in zip_longest(unbuilt, _dealt_rows(width, variant)[1:], fillvalue=0))


def _has_gap(lines: list[CardLine]) -> bool:
    """Whether spaces or an empty field leave room for a card where the line above has none."""
    texts = [re.sub(r"[,;|\t]", " " * _CARD_WIDTH, f" {line.line.text} ") for line in lines]
    widths = [list(map(len, re.findall(r"\s+", text)[:-1])) for text in texts]
    return any(b - a >= _CARD_WIDTH for pair in pairwise(widths) for a, b in zip(*pair, strict=False))
