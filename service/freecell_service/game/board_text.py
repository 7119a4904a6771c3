"""Boards as text, in fc-solve's format."""

from collections.abc import Iterable

from freecell_service.game.cards import CARD_NAMES, RANKS, SUITS, parse_card
from freecell_service.game.errors import NotationError, PositionError
from freecell_service.game.layout import Cells, Layout, fit_cells, foundations_under


def format_columns(columns: Iterable[Iterable[str]]) -> str:
    """A line for each column of card names. This is all the text of a fresh deal."""
    return "\n".join([" ".join(column) or ":" for column in columns]) + "\n"


def format_board(layout: Layout) -> str:
    columns, cells, foundations = layout
    homes = (f"{suit}-{('0' + RANKS)[rank]}" for suit, rank in zip(SUITS, foundations, strict=True))
    held = ("-" if card is None else CARD_NAMES[card] for card in cells)
    heading = f"{' '.join(['Foundations:', *homes])}\n{' '.join(['Freecells:', *held])}\n"
    return heading + format_columns([":", *(CARD_NAMES[card] for card in column)] for column in columns)


def parse_board(text: str, free_cells: int | None) -> Layout:
    columns, tops = [], []
    cells: Cells = ()
    try:
        for label, *words in filter(None, map(str.split, text.splitlines())):
            if label == "Foundations:":
                tops = [parse_card(word[2:] + word[0]) for word in words if word[2:] != "0"]
            elif label == "Freecells:":
                cells = tuple(None if word == "-" else parse_card(word) for word in words)
            else:
                columns.append(tuple(map(parse_card, words if label == ":" else [label, *words])))
    except NotationError as error:
        raise PositionError(str(error)) from None
    return tuple(columns), fit_cells(cells, free_cells), foundations_under(tops)
