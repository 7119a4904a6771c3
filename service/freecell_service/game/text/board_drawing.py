"""The table as fc-solve draws it, and as we do: a card belongs to the column's mark that it lines up with.

 JD                     H-0 C-0 D-0 S-A         a    b    c    d      h
--- --- --- ---                               [ J♦][   ][   ][   ]  [   ][   ][   ][ A♠]
 --  --  --  --  --  --  --  --                 1    2    3    4    5    6    7    8
 4C  5H  QC  5D  2D  7H  AH  7S                 4♣   5♥   Q♣   5♦   2♦   7♥   A♥   7♠
"""

import re
from itertools import pairwise

from freecell_service.game.cards import SUITS, Card, parse_card
from freecell_service.game.errors import PositionError, quote
from freecell_service.game.text.board_lines import BoardLines, CardLine, is_home, is_ruler, is_title
from freecell_service.game.text.lines import Line, on_line

_COLUMN_DASHES = re.compile(r" +--(?:  --){3,9} *")
_CELL_DASHES = re.compile(r" *---(?: ---){0,3} *")
_SLOTS = re.compile(r"(?: *\[[^\[\]]{0,3}\]){4,12} *")
_WORD = re.compile(r"\S+")


def read_drawing(lines: list[Line]) -> BoardLines | None:
    """Turns a drawing into the lines that the same board has when written a column a line."""
    tops = [
        index
        for index, line in enumerate(lines)
        if _COLUMN_DASHES.fullmatch(line.text) or (_SLOTS.fullmatch(lines[index - 1].text) and is_ruler(line))
    ]
    if not tops:
        return None
    if tops[1:]:
        raise PositionError(f"line {lines[tops[1]].number}: a second board starts: give one board at a time")
    board, ruler = _read_heading(lines[: tops[0] + 1]), lines[tops[0]]
    if not ruler.text.startswith(" "):
        raise PositionError(f"line {ruler.number}: these rows have lost their spacing: paste them with it")
    columns: list[list[Card]] = [[] for _ in ruler.words]
    for depth, row in enumerate(line for line in lines[tops[0] + 1 :] if line.words and not is_title(line)):
        for column, card in zip(columns, _cards_at(ruler, row.text, row.number, len("--")), strict=False):
            if card is not None:
                if len(column) < depth:
                    raise PositionError(f"line {row.number}: a card hangs under an empty place")
                column.append(card)
    board.body = [CardLine(ruler, f"column {n}", tuple(cards), True) for n, cards in enumerate(columns, 1)]
    return board


def _read_heading(lines: list[Line]) -> BoardLines:
    board = BoardLines()
    for line, below in pairwise(lines):
        if _CELL_DASHES.fullmatch(below.text):
            board.cells += _cards_at(below, "" if below.blanks_above else line.text, line.number, len("---"))
            board.cells_line = board.cells_line or line.number
        with on_line(line.number):
            if homes := [word for word in line.words if is_home(word)]:
                board.add_foundations(line.number, homes)
            elif _SLOTS.fullmatch(line.text):
                slots = [slot.strip(" [") for slot in line.text.split("]")[:-1]]
                board.add_cells(line.number, [parse_card(s) if s else None for s in slots[: -len(SUITS)]])
                board.add_foundations(line.number, list(filter(None, slots[-len(SUITS) :])))
    return board


def _cards_at(marks: Line, text: str, number: int, width: int) -> list[Card | None]:
    """The text's card, if any, at each mark. It ends `width` characters after the mark starts."""
    cards: dict[int, Card | None] = {mark.start() + width: None for mark in _WORD.finditer(marks.text)}
    with on_line(number):
        for word in _WORD.finditer(text):
            if word.end() in cards and not is_home(word[0]):
                cards[word.end()] = parse_card(word[0])
            elif not is_home(word[0]):
                raise PositionError(f"{quote(word[0])} does not line up: keep the spacing of drawn rows")
    return list(cards.values())
