"""Boards as text: written in fc-solve's format, and read in the many forms that people have them in."""

from collections.abc import Iterable

from freecell_service.game.cards import CARD_NAMES, RANKS, SUITS
from freecell_service.game.errors import NotationError, PositionError
from freecell_service.game.layout import Cells, Layout, cards_at_home, check_deck, fit_cells
from freecell_service.game.text.board_drawing import is_drawing, read_drawing
from freecell_service.game.text.board_lines import BoardLines, sort_lines
from freecell_service.game.text.board_shape import check_line_count, to_columns
from freecell_service.game.text.lines import on_line, read_lines
from freecell_service.game.variants import Setup


def format_columns(columns: Iterable[Iterable[str]]) -> str:
    """A line for each column of card names. This is all the text of a fresh deal."""
    return "\n".join([" ".join(column) or ":" for column in columns]) + "\n"


def format_board(layout: Layout) -> str:
    columns, cells, foundations = layout
    homes = (f"{suit}-{('0' + RANKS)[rank]}" for suit, rank in zip(SUITS, foundations, strict=True))
    held = ("-" if card is None else CARD_NAMES[card] for card in cells)
    heading = f"{' '.join(['Foundations:', *homes])}\n{' '.join(['Freecells:', *held])}\n"
    return heading + format_columns([":", *(CARD_NAMES[card] for card in column)] for column in columns)


def parse_board(text: str, setup: Setup) -> Layout:
    """Raises `PositionError`, with the line and the cause, for a board that is wrong or ambiguous."""
    try:
        lines = read_lines(text)
    except NotationError as error:
        raise PositionError(str(error)) from None
    board = read_drawing(lines) if is_drawing(lines) else sort_lines(lines)
    check_line_count(board.card_lines)
    check_deck(
        [
            *((entry.place, entry.cards) for entry in board.card_lines),
            (f"line {board.cells_line}", board.cells),
            (f"the foundations on line {board.foundations_line}", cards_at_home(board.foundations)),
        ]
    )
    return to_columns(board.body), _fit_cells(board, setup), board.foundations


def _fit_cells(board: BoardLines, setup: Setup) -> Cells:
    # Text that lists only the cards in the cells says nothing of how many cells there are.
    missing = 0 if None in board.cells else setup.free_cells - len(board.cells)
    with on_line(board.cells_line):
        return fit_cells([*board.cells, *[None] * missing], setup)
