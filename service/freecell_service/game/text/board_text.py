"""Boards as text: written in fc-solve's format, and read in the many forms that people have them in."""

import re
from collections.abc import Iterable, Sequence

from freecell_service.game.cards import CARD_NAMES, RANKS, SUITS
from freecell_service.game.deals import check_dealt_cells, lay_out
from freecell_service.game.errors import NotationError, PositionError
from freecell_service.game.layout import Layout, cards_at_home, check_deck, fit_cells
from freecell_service.game.text.board_drawing import read_drawing
from freecell_service.game.text.board_lines import (
    RANK,
    SUIT,
    BoardLines,
    CardLine,
    check_no_moves,
    sort_lines,
)
from freecell_service.game.text.board_shape import is_under_top_line, rows_error, to_columns
from freecell_service.game.text.lines import Line, on_line, read_lines, split_words
from freecell_service.game.variants import Setup

MOST_LINES = 200

_OUTER_ARRAY = re.compile(r"\[(?=\s*[\[{])( *\r?\n)?")
_INNER_ARRAY = re.compile(r'(?:"cards": *)?(\[[^\[\]{}]*\])[ ,\]}]*\r?\n?')
_RANK_FIRST = re.compile(rf"(?<!\w){RANK}{SUIT}(?!\w)", re.IGNORECASE)
_SUIT_FIRST = re.compile(rf"(?<!\w)({SUIT})({RANK})(?!\w)", re.IGNORECASE)


def format_deal(columns: Iterable[Iterable[str]], cells: Sequence[str] = ()) -> str:
    """A fresh deal: a line for each column of card names, under one for the cells if any were dealt to."""
    heading = [" ".join(["Freecells:", *(name or "-" for name in cells)])] if any(cells) else []
    return "\n".join([*heading, *map(" ".join, columns)]) + "\n"


def format_board(layout: Layout) -> str:
    columns, cells, foundations = layout
    lines = [
        [
            "Foundations:",
            *(f"{suit}-{('0' + RANKS)[rank]}" for suit, rank in zip(SUITS, foundations, strict=True)),
        ],
        ["Freecells:", *("-" if card is None else CARD_NAMES[card] for card in cells)],
        *([":", *(CARD_NAMES[card] for card in column)] for column in columns),
    ]
    return "".join(" ".join(words) + "\n" for words in lines)


def parse_board(text: str, setup: Setup) -> Layout:
    """Raises `PositionError`, with the line and the cause, for a board that is wrong or ambiguous."""
    board = _sort(text)
    lines = [line for line in board.body if line]
    if not lines:
        raise PositionError("there are no cards: write a line for each column, such as 'JD KD 2S 4C'")
    _check_cards(board, lines, setup)
    if board.is_deck:
        if any(card is not None for card in board.cells) or any(board.foundations):
            raise PositionError(
                f"{lines[0].place}: a deck has all the cards, and none is in a cell or at home"
            )
        check_dealt_cells(setup)
        columns, cells = lay_out([card for line in lines for card in line.cards], setup, None)
        return columns, cells, board.foundations
    columns = to_columns(board, lines, setup)
    # Text that lists only the cards in the cells says nothing of how many cells there are.
    unlisted = 0 if None in board.cells else setup.free_cells - len(board.cells)
    with on_line(board.cells_line):
        return columns, fit_cells([*board.cells, *[None] * unlisted], setup), board.foundations


def _sort(text: str) -> BoardLines:
    if _OUTER_ARRAY.search(text):
        text = _INNER_ARRAY.sub(_array_as_line, _OUTER_ARRAY.sub("[\n", text))
    try:
        lines = list(read_lines(text, MOST_LINES))
    except NotationError as error:
        raise PositionError(str(error)) from None
    whole = "\n".join(line.text for line in lines)
    if len(_SUIT_FIRST.findall(whole)) > len(_RANK_FIRST.findall(whole)):
        lines = list(map(_put_rank_first, lines))
    for line in lines:
        check_no_moves(line)
    return read_drawing(lines) or sort_lines(lines)


def _array_as_line(array: re.Match[str]) -> str:
    """Comments stand in for the lines that it took, so that later ones keep their numbers."""
    line = re.sub(r"\"\"|''|\bnull\b|\bNone\b", "-", " ".join(array[1].split()))
    return line + "\n" + "#\n" * (array[0].count("\n") - 1)


def _put_rank_first(line: Line) -> Line:
    text = _SUIT_FIRST.sub(r"\2\1", line.text)
    return line._replace(text=text, words=line.words and split_words(text))


def _check_cards(board: BoardLines, lines: list[CardLine], setup: Setup) -> None:
    places = [(line.place, line.cards) for line in lines]
    home = (f"the foundations on line {board.foundations_line}", cards_at_home(board.foundations))
    try:
        check_deck([*places, (f"line {board.cells_line}", board.cells), home])
    except PositionError:
        if is_under_top_line(board, lines, setup):
            raise rows_error(lines) from None
        raise
    if any(line.label is not None for line in lines):  # they are read in the order written
        for number, line in enumerate(lines, 0 if lines[0].label == 0 else 1):
            if line.label != number:
                raise PositionError(f"{line.place}: the lines are numbered, so this one should be {number}")
