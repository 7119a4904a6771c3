"""Boards as text: written in fc-solve's format, and read in the many forms that people have them in."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from freecell_service.game.cards import CARD_NAMES, DECK, RANKS, SUITS, Card
from freecell_service.game.deals import check_dealt_cells, lay_out
from freecell_service.game.errors import NotationError, PositionError
from freecell_service.game.layout import Layout, cards_at_home, check_deck, fit_cells, foundations_under
from freecell_service.game.text.board_drawing import undrawn
from freecell_service.game.text.board_lines import Board, CardLine, holds_moves, sort_lines
from freecell_service.game.text.board_shape import Shapes
from freecell_service.game.text.board_sources import refuse_saved_game, variant_in_json, without_json
from freecell_service.game.text.lines import RANK, SUIT, Line, plain, read_lines
from freecell_service.game.variants import Numbering, Setup, Variant

MOST_LINES = 200

_RANK_FIRST = re.compile(rf"(?<!\w){RANK}{SUIT}(?!\w)", re.I)
_SUIT_FIRST = re.compile(rf"(?<!\w)({SUIT})({RANK})(?!\w)", re.I)
_TITLE = re.compile(r"Deal -?[0-9]+ of (.*)")  # as the command line writes it
_VARIANTS_BY_TITLE = {plain(variant.title): variant for variant in Variant}


def format_deal(columns: Iterable[Iterable[str]], cells: Sequence[str] = ()) -> str:
    """A fresh deal: a line for each column of card names, under one for the cells if any were dealt to."""
    heading = [" ".join(["Freecells:", *(name or "-" for name in cells)])] if any(cells) else []
    return "\n".join([*heading, *map(" ".join, columns)]) + "\n"


def format_board(layout: Layout) -> str:
    columns, cells, foundations = layout
    homes = (f"{suit}-{('0' + RANKS)[rank]}" for suit, rank in zip(SUITS, foundations, strict=True))
    held = ("-" if card is None else CARD_NAMES[card] for card in cells)
    piles = ([":", *(CARD_NAMES[card] for card in column)] for column in columns)
    return format_deal([["Foundations:", *homes], ["Freecells:", *held], *piles])


def parse_board(text: str, setup: Setup) -> Layout:
    """Raises `PositionError`, with the line and the cause, for a board that is wrong or ambiguous."""
    setup = replace(setup, numbering=Numbering.MICROSOFT)  # A text means the same in every numbering.
    written = undrawn(_plain_lines(text, setup.variant))
    board = sort_lines(written)
    if not (lines := [line for line in board.body if line]):
        raise PositionError("there are no cards: write a line for each column, such as 'JD KD 2S 4C'")
    (cells_line, cells), (homes_line, tops) = (
        board.headings.get(each, (0, [])) for each in ("cells", "foundations")
    )
    with _on_line(homes_line):
        foundations = foundations_under(_top_cards(tops))
    shapes = Shapes(board, setup, is_export=_is_export(written, board, setup))
    places = [(_place(line), line.cards) for line in lines]
    try:
        home = (f"the foundations on line {homes_line}", cards_at_home(foundations))
        check_deck([*places, (f"line {cells_line}", cells), home])
    except PositionError as error:
        raise (shapes.rows_error() if shapes.has_top_line() else error) from None
    _check_labels(lines)
    if lines[0].mark == "deck":
        check_dealt_cells(setup)
        if len(deck := [card for line in lines for card in line.cards]) < len(DECK):
            raise PositionError(f"{_place(lines[0])}: a deck has all the cards")
        return *lay_out(deck, setup, None), foundations
    columns = shapes.columns()
    # Text that lists only the cards in the cells says nothing of how many cells there are.
    unlisted = 0 if None in cells else setup.free_cells - len(cells)
    with _on_line(cells_line):
        return columns, fit_cells([*cells, *[None] * unlisted], setup), foundations


def _plain_lines(text: str, variant: Variant) -> list[Line]:
    refuse_saved_game(text)
    if (other := variant_in_json(text) or variant) not in (variant, Variant.FREECELL):
        raise PositionError(f"this is {other.title}, not {variant.title}: set the variant")
    text = plain(without_json(text))
    turned = sum(suit not in "Cc" or rank.isalpha() for suit, rank in _SUIT_FIRST.findall(text))
    if turned and turned > len(_RANK_FIRST.findall(text)):  # C2 and C3 alone could be columns' names
        text = _SUIT_FIRST.sub(r"\2\1", text)
    try:
        lines = list(read_lines(text, MOST_LINES))
    except NotationError as error:
        raise PositionError(str(error)) from None
    for line in lines:
        if holds_moves(line.words):  # passing over them would give the verdict of another position
            raise PositionError(f"line {line.number}: these are moves: give the board and the moves apart")
        titled = _TITLE.match(line.text)
        if titled and (other := _VARIANTS_BY_TITLE.get(titled[1].strip(), variant)) is not variant:
            advice = "set the variant, or leave out this line"
            raise PositionError(f"line {line.number}: this is {other.title}, not {variant.title}: {advice}")
    return lines


def _is_export(lines: list[Line], board: Board, setup: Setup) -> bool:
    """PySolFC writes "FC:" with every cell, and then a line for each column, with no mark and no padding."""
    number, cells = board.headings.get("cells", (0, []))
    return (
        any(line.number == number and line.text.lstrip().upper().startswith("FC:") for line in lines)
        and (len(cells), len(board.body)) == (setup.free_cells, setup.columns)
        and all(each.mark is None and "  " not in each.line.text.strip() for each in board.body if each)
    )


def _top_cards(listed: list[Card | None]) -> list[Card | None]:
    """Some programs list every card that is home, and not only the top ones."""
    cards = {card for card in listed if card is not None}
    if all(card - len(SUITS) in cards for card in cards if card >= len(SUITS)):
        return [card for card in listed if card is None or card + len(SUITS) not in cards]
    return listed


def _check_labels(lines: list[CardLine]) -> None:
    """Numbered lines are read in the order written, so their numbers must agree with it."""
    if any(line.label is not None for line in lines):
        for number, line in enumerate(lines, 0 if lines[0].label == 0 else 1):
            if line.label != number:
                raise PositionError(f"{_place(line)}: the lines are numbered, so this one should be {number}")


def _place(line: CardLine) -> str:
    return f"column {line.label}" if line.mark == "column" else f"line {line.line.number}"


@contextmanager
def _on_line(number: int) -> Iterator[None]:
    try:
        yield
    except PositionError as error:
        raise PositionError(f"line {number}: {error}") from None
