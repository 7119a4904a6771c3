"""The table as fc-solve draws it, and as we do: a card belongs to the column's mark that it lines up with.

 JD                     H-0 C-0 D-0 S-A       [ J♦][   ][   ][   ]  [   ][   ][   ][ A♠]
--- --- --- ---
 --  --  --  --  --  --  --  --                 1    2    3    4    5    6    7    8
 4C  5H  QC  5D  2D  7H  AH  7S                 4♣   5♥   Q♣   5♦   2♦   7♥   A♥   7♠
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from freecell_service.game.cards import SUITS
from freecell_service.game.errors import PositionError, quote
from freecell_service.game.text.board_lines import HOME, RULER, is_title
from freecell_service.game.text.lines import Line
from freecell_service.game.variants import MAX_COLUMNS, MAX_FREE_CELLS, MIN_COLUMNS

_COLUMN_DASHES = re.compile(rf" +--(?:  --){{{MIN_COLUMNS - 1},{MAX_COLUMNS - 1}}} *")
_CELL_DASHES = re.compile(r" *---(?: ---){0,3} *")
_SLOTS = re.compile(rf"(?: *\[[^\[\]]{{0,3}}\]){{{len(SUITS)},{len(SUITS) + MAX_FREE_CELLS}}} *")
_WORD = re.compile(r"\S+")


def undrawn(lines: list[Line]) -> list[Line]:
    """Turns a drawing into the lines that the same board has when written a column a line."""
    tops = [index for index, line in enumerate(lines) if _marks_columns(line, lines[index - 1])]
    if not tops:
        return lines
    if tops[1:]:
        raise PositionError(f"line {lines[tops[1]].number}: a second board starts: give one board at a time")
    ruler, *rest = lines[tops[0] :]
    rows = [row for row in rest if row.words and not is_title(row.words)]
    if rows and not ruler.text.startswith(" "):
        raise PositionError(f"line {ruler.number}: these rows have lost their spacing: paste them with it")
    places = [_places_at(ruler, row, len("--")) for row in rows]
    for row, (above, below) in zip(rows[1:], pairwise(places), strict=True):
        if any(upper == "-" != lower for upper, lower in zip(above, below, strict=True)):
            raise PositionError(f"line {row.number}: a card hangs under an empty place")
    labels = [f"Column {number}:" for number, _ in enumerate(ruler.words, 1)]
    body = [_written(ruler, *column) for column in zip(labels, *places, strict=True)]
    return [*_headings(lines[: tops[0] + 1]), *body]


def _marks_columns(line: Line, above: Line) -> bool:
    if _COLUMN_DASHES.fullmatch(line.text):  # under cards, it is only a ruler
        return not above.words or is_title(above.words) or bool(HOME.search(above.text))
    return bool(_SLOTS.fullmatch(above.text) and RULER.fullmatch(line.text)) and not line.words[MAX_COLUMNS:]


def _headings(lines: list[Line]) -> Iterator[Line]:
    cells: list[str] = []
    line = lines[0]
    for line, below in pairwise(lines):
        if homes := list(filter(HOME.fullmatch, line.words)):
            yield _written(line, "Foundations:", *homes)
        if _SLOTS.fullmatch(line.text):
            slots = [slot.strip(" [") or "-" for slot in line.text.split("]")[:-1]]
            cells += slots[: -len(SUITS)]
            yield _written(line, "Foundations:", *slots[-len(SUITS) :])
        elif _CELL_DASHES.fullmatch(below.text):
            cells += _places_at(below, _written(line) if below.blanks_above else line, len("---"))
    yield _written(line, "Freecells:", *cells)


def _places_at(marks: Line, line: Line, width: int) -> list[str]:
    """The line's card, or a dash, at each mark. A card ends `width` characters after its mark starts."""
    places = {mark.start() + width: "-" for mark in _WORD.finditer(marks.text)}
    for word in _WORD.finditer(HOME.sub("", line.text)):
        if word.end() not in places:
            raise PositionError(f"line {line.number}: {quote(word[0])} does not line up with the other rows")
        places[word.end()] = word[0]
    return list(places.values())


def _written(line: Line, *words: str) -> Line:
    return Line(line.number, " ".join(words), list(words), 0)
