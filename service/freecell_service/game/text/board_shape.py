"""How lines of cards make columns. A text is accepted only if it has one reading.

The lines could be columns, rows, or rows under a line of cells and foundations. A shape is ruled out by the
lines' lengths, or because no play from any deal leads to it. So rows from a real game are never taken for
columns, unless they have just the lengths of a fresh deal.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import TypeAlias

from freecell_service.game.cards import DECK, SUITS, Card
from freecell_service.game.errors import PositionError
from freecell_service.game.layout import Columns, check_column_count
from freecell_service.game.text.board_lines import MARK_THE_COLUMNS, BoardLines, CardLine
from freecell_service.game.text.lines import FIELD_SEPARATORS
from freecell_service.game.variants import Setup

_Piles: TypeAlias = Sequence[tuple[Card, ...]]

_SPACING = re.compile(rf"[\s{FIELD_SEPARATORS}]+")
_CARD_WIDTH = len("AS ")
_ROW_STEPS: tuple[set[int], ...] = (set(), {1}, {2})
"""Rows follow each other, or are all double-spaced."""
_AS_DECK = "start with 'Deck:' to have them dealt in the order written"


def to_columns(board: BoardLines, lines: list[CardLine], setup: Setup) -> Columns:
    piles, dealt = [line.cards for line in lines], len(DECK) - len(setup.variant.dealt_cells)
    lengths, is_marked = list(map(len, piles)), any(line.is_column for line in lines)
    if lengths == [len(DECK)] and not is_marked:
        raise PositionError(f"{lines[0].place} has all the cards, in columns or in rows: {_AS_DECK}")
    if lengths == _row_lengths(dealt, setup.columns) and not is_marked:
        return _deal_from_rows(board, lines, setup)
    is_deal = lengths == [len(range(column, dealt, len(lines))) for column in range(len(lines))]
    if not (is_deal and len(lines) in setup.variant.column_counts):
        is_plain = is_marked and len(lines) == setup.columns
        as_columns = _can_arise_as_columns(piles, len(lines), setup)
        as_rows = _can_be_rows(board, lines, setup)
        if as_rows and not (is_plain and as_columns):
            raise rows_error(lines)
        if not (as_columns or is_plain) and (
            _hang(piles, setup) or 2 * lengths.count(setup.columns) > len(lines)
        ):
            raise rows_error(lines)
    return _fill_from_blanks(board.body, lines, setup)


def is_under_top_line(board: BoardLines, lines: list[CardLine], setup: Setup) -> bool:
    """Whether the first line can be cells and foundations, which hide the missing cards, above rows."""
    top, *rows = piles = [line.cards for line in lines]
    missing = set(DECK).difference(*piles)
    under = [{*range(card % len(SUITS), card, len(SUITS))} for card in top]
    homes = [cards for cards in under if cards <= missing]
    return (
        not (board.cells_line or board.foundations_line)
        and missing == set().union(*homes)
        and len(top) - len(homes) <= setup.free_cells
        and _can_arise_as_rows(rows, setup)
    )


def rows_error(lines: list[CardLine]) -> PositionError:
    advice = "start the lines with 'Column 1:' and so on" if lines[0].is_column else MARK_THE_COLUMNS
    return PositionError(f"{_span(lines)} look like rows, but only a fresh deal is read so: {advice}")


def _deal_from_rows(board: BoardLines, lines: list[CardLine], setup: Setup) -> Columns:
    """A move from a long column to a short one leaves the rows' lengths as they were.

    Without the spacing, only cells and foundations above them, or the blank line that empty ones leave,
    show that the rows may be from a game under way.
    """
    above, last = lines[-2].cards, lines[-1].cards
    is_screen = (
        board.cells_line
        or board.foundations_line
        or (board.body == [None, *lines] and lines[0].line.number == 2)
    )
    if _has_gap(lines[-2:]):
        raise rows_error(lines)
    if is_screen and setup.variant.parents[last[-1]].intersection(above[len(last) :]):
        raise PositionError(
            f"{_span(lines)} are the rows of a fresh deal, or of one after a move: for a fresh deal, "
            f"{_AS_DECK}; otherwise {MARK_THE_COLUMNS}"
        )
    dealt = tuple(card for line in lines for card in line.cards)
    return tuple(dealt[column :: setup.columns] for column in range(setup.columns))


def _can_be_rows(board: BoardLines, lines: list[CardLine], setup: Setup) -> bool:
    piles = [line.cards for line in lines]
    places = [index for index, line in enumerate(board.body) if line]
    steps = [below - above for above, below in pairwise(places)]
    if set(steps) in _ROW_STEPS and _hang(piles, setup):
        return (
            _can_arise_as_rows(piles, setup) or _has_gap(lines[1:]) or is_under_top_line(board, lines, setup)
        )
    return set(steps[1:]) in _ROW_STEPS and is_under_top_line(board, lines, setup)


def _hang(rows: _Piles, setup: Setup) -> bool:
    """Columns hang from the top, so no row is longer than the one above it."""
    return bool(rows) and all(a >= b for a, b in pairwise([setup.columns, *map(len, rows), 1]))


def _can_arise_as_rows(rows: _Piles, setup: Setup) -> bool:
    parents = setup.variant.parents
    unbuilt = [sum(parents[card].isdisjoint(above) for card in row) for above, row in pairwise(rows)]
    return _hang(rows, setup) and _were_dealt(unbuilt, setup.columns, setup)


def _can_arise_as_columns(columns: _Piles, count: int, setup: Setup) -> bool:
    unbuilt = [0] * len(DECK)
    for column in columns:
        for depth, (under, card) in enumerate(pairwise(column)):
            unbuilt[depth] += under not in setup.variant.parents[card]
    return _were_dealt(unbuilt, count, setup)


def _were_dealt(unbuilt: list[int], columns: int, setup: Setup) -> bool:
    """Given how many cards of each row, from the second, lie where no move could have put them."""
    dealt = _row_lengths(len(DECK) - len(setup.variant.dealt_cells), columns)[1:] + [0] * len(unbuilt)
    return all(count <= most for count, most in zip(unbuilt, dealt, strict=False))


def _row_lengths(cards: int, columns: int) -> list[int]:
    return [min(left, columns) for left in range(cards, 0, -columns)]


def _has_gap(lines: list[CardLine]) -> bool:
    """Whether spaces or an empty field leave room for a card where the line above has none."""
    widths = [list(map(_width, _SPACING.findall(f" {line.line.text} ")[:-1])) for line in lines]
    return any(b - a >= _CARD_WIDTH for pair in pairwise(widths) for a, b in zip(*pair, strict=False))


def _width(spacing: str) -> int:
    return sum(_CARD_WIDTH if character in FIELD_SEPARATORS else 1 for character in spacing)


def _fill_from_blanks(body: list[CardLine | None], lines: list[CardLine], setup: Setup) -> Columns:
    """A blank line is an empty column only where that is the one way to get the game's number."""
    wanted, piles = setup.columns - len(lines), [line.cards for line in lines]
    runs = [(is_line, len(list(run))) for is_line, run in groupby(body, key=bool)]
    blank_runs = [length for is_line, length in runs if not is_line]
    is_narrower_game = (
        (True, len(lines)) in runs
        and len(lines) in setup.variant.column_counts
        and _can_arise_as_columns(piles, len(lines), setup)
        > _can_arise_as_columns(piles, setup.columns, setup)
    )
    if not 0 <= wanted <= sum(blank_runs) or is_narrower_game:
        try:
            check_column_count(len(lines), setup)
        except PositionError as error:
            raise PositionError(f"{_span(lines)}: {error}" + f"; {MARK_THE_COLUMNS}" * (wanted > 0)) from None
    if 0 < wanted < sum(blank_runs) and len(blank_runs) > 1:
        raise PositionError(
            f"{_span(lines)} have {len(lines)} columns, and the blank lines can make {setup.columns} "
            f"in more than one way: {MARK_THE_COLUMNS}"
        )
    columns = []
    for line in body:
        if line or wanted:
            columns.append(line.cards if line else ())
            wanted -= not line
    return tuple(columns)


def _span(lines: list[CardLine]) -> str:
    return f"lines {lines[0].line.number} to {lines[-1].line.number}"
