"""Boards as text: written in fc-solve's format, and read in the many forms that people have them in."""

import re
from collections.abc import Sequence
from dataclasses import replace

from freecell_service.game.cards import CARD_NAMES, DECK, RANKS, SUITS, Card
from freecell_service.game.deals import check_dealt_cells, dealt_foundations, lay_out
from freecell_service.game.errors import NotationError, PositionError
from freecell_service.game.layout import Layout, cards_at_home, check_deck, fit_cells, foundations_under
from freecell_service.game.options import Chosen, resolve, values_of
from freecell_service.game.rules import Rules
from freecell_service.game.text.board_drawing import undrawn
from freecell_service.game.text.board_json import read_json
from freecell_service.game.text.board_lines import (
    Board,
    CardLine,
    Heading,
    at,
    holds_moves,
    is_title,
    sort_lines,
)
from freecell_service.game.text.board_rules import check_titles, take_rules
from freecell_service.game.text.board_shape import Shapes
from freecell_service.game.text.lines import RANK, SUIT, Line, plain, read_lines, split_words
from freecell_service.game.variants import Numbering, Setup, Variant

MOST_LINES = 200
_MOST_TITLES = 4

_RANK_FIRST = re.compile(rf"(?<!\w){RANK}{SUIT}(?!\w)", re.I)
_SUIT_FIRST = re.compile(rf"(?<!\w)({SUIT})({RANK})(?!\w)", re.I)
_NO_HEADING = Heading("", [])
_NOT_A_BOARD = (
    "this is not a board in a form that we read. Those are: a line of cards for each column, such as "
    "'JD KD 2S 4C'; a fresh deal in rows, or after 'Deck:'; JSON with an array of cards for each column; "
    "and the drawings of freecell and fc-solve"
)
_OTHER_FILES = {
    r"<kpat-game\b": "a saved game of KPatience: give its deal number, with KPatience's numbering",
    r"(?s)\A.{0,12}[\0-\x09]PySol": "a saved game of PySolFC: open it there, and export its layout",
    r"--- Tableau Piles -": "a board as Solvitaire prints it: give Solvitaire's JSON instead",
    r"[\0-\x06]|\A\{\\rtf|\A%PDF": "a workbook, document or other binary file: save it as text or CSV",
}


def format_deal(
    columns: Sequence[Sequence[str]], cells: Sequence[str] = (), homes: Sequence[str] = ()
) -> str:
    """A fresh deal: a line for each column of card names, under any foundations and cells with cards."""
    heading = [" ".join(["Freecells:", *(name or "-" for name in cells)])] if any(cells) else []
    if any(homes):
        heading.insert(0, " ".join(["Foundations:", *(f"{name[1]}-{name[0]}" for name in homes if name)]))
        if columns and len(columns) == len(
            columns[0]
        ):  # 48 cards in seven columns have the shape of their rows.
            columns = [[":", *column] for column in columns]
    return "\n".join([*heading, *map(" ".join, columns)]) + "\n"


def format_board(layout: Layout) -> str:
    columns, cells, foundations = layout
    homes = (f"{suit}-{('0' + RANKS)[rank]}" for suit, rank in zip(SUITS, foundations, strict=True))
    held = ("-" if card is None else CARD_NAMES[card] for card in cells)
    piles = ([":", *(CARD_NAMES[card] for card in column)] for column in columns)
    return format_deal([["Foundations:", *homes], ["Freecells:", *held], *piles])


def parse_board(text: str, request: Chosen) -> tuple[Layout, Setup, Rules]:
    """The cards and their game, in which the request's options win over the board's.

    Raises `PositionError`, with the line and the cause, for a board that is wrong or ambiguous.
    """
    refuse_other_files(text)
    in_json = read_json(text)
    around = plain(in_json.around if in_json else text)
    try:
        stated, lines = take_rules(_plain_lines(around))
        board = sort_lines(lines := undrawn(lines))
    except PositionError as error:
        raise (PositionError(_NOT_A_BOARD) if _is_mostly_words(around) else error) from None
    if in_json:
        if any(board.body):
            raise PositionError("there are cards both in this JSON and outside it: give one board at a time")
        stated = in_json.chosen | stated
        board = in_json.board._replace(headings=board.headings | in_json.board.headings)
    with at("the board's rules"):
        setup, rules = resolve(request, stated)
    titled = in_json.around if in_json and in_json.is_answer else text
    check_titles(plain(titled), request, values_of(setup, rules))
    dealing = replace(setup, numbering=Numbering.MICROSOFT)  # A text means the same in every numbering.
    layout = _layout(board, dealing, is_export=_is_export(lines, board, setup))
    if "cells" not in board.headings and {"variant", "build"}.isdisjoint({*request, *stated}):
        _refuse_castle(layout)
    return layout, setup, rules


def _refuse_castle(layout: Layout) -> None:
    """Other programs write that game's deals with no title. FreeCell is hardly ever in such a position."""
    (columns, _, foundations), castle = layout, Setup.of(Variant.BELEAGUERED_CASTLE)
    is_even = len(columns) == castle.columns and len(set(map(len, columns))) == 1
    if is_even and foundations == dealt_foundations(castle):
        raise PositionError(
            "this looks like a deal of Beleaguered Castle: if it is, end the board with the line "
            "'Rules: variant=beleaguered-castle'; if not, with 'Rules: variant=freecell'"
        )


def refuse_other_files(text: str) -> None:
    for pattern, advice in _OTHER_FILES.items():
        if re.search(pattern, text):
            raise PositionError(f"this is {advice}")


def _layout(board: Board, setup: Setup, *, is_export: bool) -> Layout:
    lines = [line for line in board.body if line]
    if not (lines and (board.headings or any(line.cards for line in lines))):
        raise PositionError(_NOT_A_BOARD)
    cells, homes = (board.headings.get(each, _NO_HEADING) for each in ("cells", "foundations"))
    with at(homes.place):
        foundations = foundations_under(_top_cards(homes.cards))
    shapes = Shapes(board, setup, is_export=is_export)
    try:
        home = (homes.place.replace("line", "the foundations on line"), cards_at_home(foundations))
        check_deck([*((line.place, line.cards) for line in lines), cells, home])
    except PositionError as error:
        raise (shapes.rows_error() if shapes.has_top_line() else error) from None
    _check_labels(lines)
    if lines[0].mark == "deck":
        check_dealt_cells(setup)
        deck = [card for line in lines for card in line.cards]
        if len({*deck, *setup.variant.dealt_home}) < len(DECK):
            raise PositionError(f"{lines[0].place}: a deck has all the cards")
        return *lay_out(deck, setup, None), dealt_foundations(setup)
    columns = shapes.columns()
    # Text that lists only the cards in the cells says nothing of how many cells there are.
    unlisted = 0 if None in cells.cards else setup.free_cells - len(cells.cards)
    with at(cells.place):
        return columns, fit_cells([*cells.cards, *[None] * unlisted], setup), foundations


def _plain_lines(text: str) -> list[Line]:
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
    return lines


def _is_mostly_words(text: str) -> bool:
    """Whether lines of other words far outnumber the rest, so that a fault in one line would mislead."""
    lines = [words for line in text.splitlines() if (words := split_words(line.partition("#")[0]))]
    wordy = sum(len("".join(words)) > len("Column 10:") and is_title(words) for words in lines)
    return wordy > max(_MOST_TITLES, 2 * (len(lines) - wordy))


def _is_export(lines: list[Line], board: Board, setup: Setup) -> bool:
    """PySolFC writes "FC:" with every cell, and then a line for each column, with no mark and no padding."""
    return (
        any(line.text.lstrip().upper().startswith("FC:") for line in lines)
        and len(board.headings.get("cells", _NO_HEADING).cards) == setup.free_cells
        and len(board.body) == setup.columns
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
                raise PositionError(f"{line.place}: the lines are numbered, so this one should be {number}")
