"""What each line of a board says. How the lines make columns is left to `board_shape`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from freecell_service.game.cards import SUIT_SYMBOLS, Card, find_card, parse_card
from freecell_service.game.errors import GameError, PositionError, quote
from freecell_service.game.text.lines import LOST, RANK, SUIT, Line, split_words

MARK_THE_COLUMNS = "write each column on a line that starts with a colon, which alone is an empty column"
HOME = re.compile(rf"({SUIT})-(0|{RANK})", re.I)
RULER = re.compile(
    r"(?:[\s,;|\[\]()]*+(?:(?:c|col|column)?[0-9]{1,2}+[.:]?+|[-=_^]++)){4,}+[\s,;|\])]*", re.I
)

_START = re.compile(
    r"[\s,;|\[{]*+(?:(?:(?P<foundations>foundations?|founds?)|(?P<cells>free ?cells|cells|fc))\b *:?"
    r"|(?P<deck>deck *:(?= *\S))|(?P<colon>:)|(?P<column>col(?:umn)? ?(?:1[0-3]|[0-9])\b *[:.)]?)"
    rf"|(?P<number>(?:row ?)?(?:1[0-3]|[0-9])(?: *[:.)\]]|(?![^\s,;|])(?! [{SUIT_SYMBOLS}])))|)",
    re.I,
)
_EMPTY_PLACES = {"-", "--", "*", "empty", "(empty)", LOST}
# Or a card whose suit symbol was lost in saving, or whose rank is a number: its line must get the error.
_CARD_LIKE = re.compile(
    rf"{RANK}(?:{SUIT}|\?+)|{SUIT}(?:1?[0-9]|{RANK})|{HOME.pattern}|--?|\*|\(?empty\)?", re.I
)
_MOVE = re.compile(r"(?:[1-9a-h]{2}|1[0-3]-\w\w?|\w-1[0-3])(?:v\w\w?)?|moves?:|solution:", re.I)
_LOOSE_SUIT = re.compile(rf"(?<=[0-9ATJQK]) ?([{SUIT_SYMBOLS}])(?!-) ?", re.I)
_TELLING_MOVES = 3


class CardLine(NamedTuple):
    line: Line
    cards: tuple[Card, ...]
    mark: str | None
    """How it starts: "deck", "colon", "column" with a number, a bare "number", or with a card."""
    label: int | None
    place: str
    """Where a person finds it, such as "line 3"."""


class Heading(NamedTuple):
    place: str
    cards: list[Card | None]


class Board(NamedTuple):
    body: list[CardLine | None]
    """The lines of cards, and None for each blank line that could stand for an empty column."""
    headings: dict[str, Heading]
    """The "cells" and the "foundations", if they are given."""
    unit: str = "line"
    """What messages call a line of cards."""


@contextmanager
def at(place: str) -> Iterator[None]:
    """Makes a fault the board's, and says where it lies."""
    try:
        yield
    except GameError as error:
        raise PositionError(f"{place}: {error}") from None


def sort_lines(lines: list[Line]) -> Board:
    board, has_cards, is_closed = Board([], {}), False, False
    for line in lines:
        # A blank line is among the columns only if no heading parts it from them.
        board.body.extend([] if is_closed else [None] * (line.blanks_above + (line.text.strip() == "---")))
        if (line.words or "[]" in line.text) and not (has_cards and RULER.fullmatch(line.text)):
            with at(f"line {line.number}"):
                card_line = _read_line(board, line, may_be_title=not has_cards)
            has_cards, is_closed = has_cards or bool(card_line), has_cards and not card_line
            if card_line:
                board.body.append(card_line)
            elif not has_cards:
                board.body.clear()
    return board


def is_title(words: list[str]) -> bool:
    """Passing over a line cannot lose a card unnoticed, because the whole deck must turn up."""
    return bool(words) and 2 * sum(map(bool, map(_CARD_LIKE.fullmatch, words))) <= len(words)


def holds_moves(words: list[str]) -> bool:
    """Whether a line is moves, or a title with moves that the board may not show. 4h or 17 cannot tell."""
    moves, said = list(filter(_MOVE.fullmatch, words)), {word.lower().strip(":") for word in words}
    telling = [move for move in moves if not _CARD_LIKE.fullmatch(move)]
    if moves == words and len(telling) >= _TELLING_MOVES:
        return True
    if "after" in said or not is_title(words):
        return False
    sure = sum(move[0].isdigit() and move[1].isalpha() for move in telling)
    if "moves" in said or (moves == words and "move" not in said):  # fc-solve's "Move: 5a" has been made
        return sure > 0 or len(telling) >= _TELLING_MOVES
    return sure > 1


def _read_line(board: Board, line: Line, *, may_be_title: bool) -> CardLine | None:
    """Gives None for a title, and for the cells or the foundations, which go to the board."""
    start = _START.match(line.text)
    assert start
    mark, rest = start.lastgroup, line.text[start.end() :]
    spaced = rest if rest.isascii() else _LOOSE_SUIT.sub(r"\1 ", rest)  # a suit symbol ends a card
    words = split_words(spaced)
    if not mark and words and all(map(HOME.fullmatch, words)):
        mark = "foundations"
    if mark in ("foundations", "cells"):
        if mark in board.headings:
            raise PositionError(f"the {mark} were already given on {board.headings[mark].place}")
        board.headings[mark] = Heading(f"line {line.number}", read_places(mark, words))
        return None
    if mark == "deck" and not may_be_title:
        raise PositionError("a deck comes after other cards")
    if may_be_title and ((mark != "colon" and is_title(words)) or RULER.fullmatch(line.text)):
        return None
    label = int(re.sub(r"\D", "", start[0])) if mark in ("column", "number") else None
    place = f"column {label}" if mark == "column" else f"line {line.number}"
    return CardLine(line, read_cards(words), mark, label, place)


def read_cards(words: list[str]) -> tuple[Card, ...]:
    """Of a column or a row, which may end in empty places."""
    words = list(words)
    while words and words[-1].lower() in _EMPTY_PLACES:
        words.pop()
    if _EMPTY_PLACES.intersection(words):
        raise PositionError(f"a gap among cards means that they are in rows: {MARK_THE_COLUMNS}")
    return tuple(map(parse_card, words))


def read_places(heading: str, words: list[str]) -> list[Card | None]:
    return list(map(_read_place if heading == "cells" else _read_home, words))


def _read_place(word: str) -> Card | None:
    return None if word.lower() in _EMPTY_PLACES else parse_card(word)


def _read_home(word: str) -> Card | None:
    if home := HOME.fullmatch(word):
        return None if home[2] == "0" else parse_card(home[2] + home[1])
    if find_card(word) is None and word.lower() not in _EMPTY_PLACES:
        raise PositionError(
            f"{quote(word)} is not a foundation: write its suit and top rank, as in H-5 or H-0"
        )
    return _read_place(word)
