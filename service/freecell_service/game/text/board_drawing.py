"""fc-solve's default display, which draws the table: a card belongs to the dashes that it lines up with.

 JD                     H-0 C-0 D-0 S-A
--- --- --- ---

 --  --  --  --  --  --  --  --
 4C  5H  QC  5D  2D  7H  AH  7S
"""

import re
from itertools import pairwise

from freecell_service.game.cards import Card, parse_card
from freecell_service.game.errors import PositionError, quote
from freecell_service.game.moves import COLUMNS
from freecell_service.game.text.board_lines import BoardLines, CardLine, is_home
from freecell_service.game.text.lines import Line, on_line
from freecell_service.game.variants import STANDARD_COLUMNS

_COLUMN_DASHES = re.compile(r" +--(?:  --){7} *")
_CELL_DASHES = re.compile(r" *---(?: ---){0,3} *")
_WORD = re.compile(r"\S+")


def is_drawing(lines: list[Line]) -> bool:
    return any(_COLUMN_DASHES.fullmatch(line.text) for line in lines)


def read_drawing(lines: list[Line]) -> BoardLines:
    """Turns the drawing into the lines that the same board has when written a column a line."""
    top, *others = [index for index, line in enumerate(lines) if _COLUMN_DASHES.fullmatch(line.text)]
    if others:
        raise PositionError(
            f"line {lines[others[0]].number}: a second board starts: give one board at a time"
        )
    board = BoardLines()
    _read_heading(board, lines[: top + 1])
    columns: list[list[Card]] = [[] for _ in range(STANDARD_COLUMNS)]
    for depth, row in enumerate(line for line in lines[top + 1 :] if line.words):
        for column, card in zip(columns, _cards_at(lines[top], row), strict=True):
            if card is not None:
                if len(column) < depth:
                    raise PositionError(f"line {row.number}: a card hangs under an empty place")
                column.append(card)
    for pile, cards in zip(COLUMNS, columns, strict=False):
        board.body.append(CardLine(lines[top], pile.in_words, tuple(cards), is_column=True))
    return board


def _read_heading(board: BoardLines, lines: list[Line]) -> None:
    for line, below in pairwise(lines):
        if homes := [word for word in line.words if is_home(word)]:
            with on_line(line.number):
                board.add_foundations(line.number, homes)
        if _CELL_DASHES.fullmatch(below.text):
            board.cells += _cards_at(below, line)
            board.cells_line = board.cells_line or line.number


def _cards_at(dashes: Line, line: Line) -> list[Card | None]:
    """The line's card, if any, at each group of dashes. Both are aligned to the right."""
    cards: dict[int, Card | None] = {mark.end(): None for mark in _WORD.finditer(dashes.text)}
    for word in _WORD.finditer(line.text):
        if is_home(word[0]):
            continue
        if word.end() not in cards:
            raise PositionError(f"line {line.number}: {quote(word[0])} does not line up with the dashes")
        with on_line(line.number):
            cards[word.end()] = parse_card(word[0])
    return list(cards.values())
