"""How a board's lines of cards make eight columns. Where there are two ways, the board is refused."""

import re
from itertools import groupby, pairwise

from freecell_service.game.errors import PositionError
from freecell_service.game.layout import Columns
from freecell_service.game.text.board_lines import CardLine
from freecell_service.game.text.lines import FIELD_SEPARATORS
from freecell_service.game.variants import STANDARD_COLUMNS, Variant

_WIDTH = STANDARD_COLUMNS
_DEAL_IN_ROWS = [8, 8, 8, 8, 8, 8, 4]
_MARK_THE_COLUMNS = "write each column on a line that starts with a colon, which alone is an empty column"

_SPACING = re.compile(rf"[\s{FIELD_SEPARATORS}]+")
_CARD_WIDTH = len("AS ")
# Usual for rows, and rare for columns: three lines of eight cards, or one such line and a last of one card,
# or three more links of a run going down the page than across it.
_TELLING_FULL_ROWS = 3
_TELLING_LAST_ROW = 1
_TELLING_LINKS = 3


def check_line_count(lines: list[CardLine]) -> None:
    """Refuses the boards for which this says more than a list of missing or repeated cards would."""
    if not lines:
        raise PositionError("there are no cards: write eight lines, a column each, such as 'JD KD 2S 4C'")
    if len(lines) > _WIDTH and not _looks_like_rows(lines):
        raise PositionError(
            f"line {lines[_WIDTH].line.number}: a board has {_WIDTH} columns, and this is a ninth"
        )


def to_columns(body: list[CardLine | None]) -> Columns:
    lines = [line for line in body if line]
    _check_labels(lines)
    if not _looks_like_rows(lines):
        return _fill_from_blanks(body, lines)
    if [len(line.cards) for line in lines] != _DEAL_IN_ROWS or _has_gap(lines[-2:]):
        raise PositionError(
            f"{_span(lines)} look like rows, but not like a fresh deal's 8, 8, 8, 8, 8, 8 and 4 cards: "
            + _MARK_THE_COLUMNS
        )
    dealt = tuple(card for line in lines for card in line.cards)
    return tuple(dealt[column::_WIDTH] for column in range(_WIDTH))


def _fill_from_blanks(body: list[CardLine | None], lines: list[CardLine]) -> Columns:
    """A blank line is an empty column only where that is the one way to get eight."""
    wanted = _WIDTH - len(lines)
    blank_runs = [len(list(run)) for is_line, run in groupby(body, key=bool) if not is_line]
    if sum(blank_runs) < wanted:
        raise PositionError(f"{_span(lines)} have {len(lines)} columns, not {_WIDTH}: {_MARK_THE_COLUMNS}")
    if 0 < wanted < sum(blank_runs) and len(blank_runs) > 1:
        raise PositionError(
            f"{_span(lines)} have {len(lines)} columns, and the blank lines can make {_WIDTH} "
            f"in more than one way: {_MARK_THE_COLUMNS}"
        )
    columns = []
    for line in body:
        if line or wanted:
            columns.append(line.cards if line else ())
            wanted -= not line
    return tuple(columns)


def _check_labels(lines: list[CardLine]) -> None:
    """Numbered lines are read in the order written, so their numbers must agree with it."""
    if any(line.label is not None for line in lines):
        for number, line in enumerate(lines, 0 if lines[0].label == 0 else 1):
            if line.label != number:
                raise PositionError(f"{line.place}: the lines are numbered, so this one should be {number}")


def _span(lines: list[CardLine]) -> str:
    return f"lines {lines[0].line.number} to {lines[-1].line.number}"


def _looks_like_rows(lines: list[CardLine]) -> bool:
    """Whether the cards seem written as they lie on the table. Many such boards would pass as columns."""
    if any(line.is_column for line in lines):
        return False
    lengths = [len(line.cards) for line in lines]
    full_rows = lengths.count(_WIDTH)
    # Columns hang from the top, so no row is longer than the one above it, unless a card was misplaced.
    if lengths != sorted(lengths, reverse=True) or lengths[0] > _WIDTH or not lengths[-1]:
        return len(lines) == len(_DEAL_IN_ROWS) and full_rows > _TELLING_FULL_ROWS
    if full_rows >= _TELLING_FULL_ROWS or (full_rows and lengths[-1] <= _TELLING_LAST_ROW):
        return True
    has_ragged_end = lengths[-1] <= _DEAL_IN_ROWS[-1] or len(lines) < _WIDTH
    return has_ragged_end and (_has_gap(lines) or _runs_go_down_the_page(lines))


def _runs_go_down_the_page(lines: list[CardLine]) -> bool:
    """Play builds runs along columns, so where they go from line to line, the lines are rows."""
    along = [pair for line in lines for pair in pairwise(line.cards)]
    down = [pair for one, other in pairwise(lines) for pair in zip(one.cards, other.cards, strict=False)]
    links_along, links_down = (
        sum(upper in Variant.FREECELL.parents[lower] for upper, lower in pairs) for pairs in (along, down)
    )
    return links_down - links_along >= _TELLING_LINKS


def _has_gap(lines: list[CardLine]) -> bool:
    """Whether spaces or an empty field leave room for a card before another."""
    indents, separators = [], []
    for line in lines:
        text = " " + line.line.text + " "
        indent, *between, _ = map(_width, _SPACING.findall(text))
        indents.append(indent)
        separators += between
    uneven = max(separators, default=0) - min(separators, default=0)
    return max([uneven, *(below - above for above, below in pairwise(indents))]) >= _CARD_WIDTH


def _width(spacing: str) -> int:
    return sum(_CARD_WIDTH if character in FIELD_SEPARATORS else 1 for character in spacing)
