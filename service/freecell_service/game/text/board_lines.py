"""What each line of a board says. How the lines make columns is left to `board_shape`."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from freecell_service.game.cards import SUIT_SYMBOLS, Card, find_card, parse_card
from freecell_service.game.errors import PositionError, quote
from freecell_service.game.layout import NO_FOUNDATIONS, Foundations, foundations_under
from freecell_service.game.text.lines import LOST, Line, on_line, split_words

RANK, SUIT = "(?:10|[A2-9TJQK])", f"[CDHS{SUIT_SYMBOLS}]"
BOARD_WORD = re.compile(rf"{RANK}{SUIT}|{SUIT}-(?:0|{RANK})|Foundations:|Freecells:|:|--")
MARK_THE_COLUMNS = "write each column on a line that starts with a colon, which alone is an empty column"

_START = r"[\s,;|\[{]*+"
_LABEL = re.compile(rf"{_START}(?:(foundations?|founds?)|(deck(?= *:))|free ?cells|cells|fc)\b *:?", re.I)
_MARK = re.compile(rf"{_START}(?::|(col(?:umn)? ?|row ?)?(10|[0-9])(?: *[:.)\]]|(?![^\s,;|])))", re.I)
_HOME = re.compile(rf"({SUIT})-(0|{RANK})", re.I)
# Or a card whose suit symbol was lost in saving, or whose rank is a number: its line must get the error.
_CARD_LIKE = re.compile(rf"{RANK}(?:{SUIT}|\?+)|{SUIT}(?:1?[0-9]|{RANK})", re.I)
_RULER_WORD = re.compile(r"\(?(?:c|col|column)?[0-9]*[.:)]?|[-=_^]+", re.I)
_MOVE = re.compile(r"[1-9a-h]{2}(?:v\w\w?)?|moves?:|solution:", re.I)
_LOOSE_SUIT = re.compile(rf"(?<=[0-9ATJQK]) ?([{SUIT_SYMBOLS}])(?!-) ?", re.I)
_EMPTY_PLACES = ("-", "--", "*", "empty", "(empty)", LOST)
_SHORTEST_RULER = 4
_TELLING_MOVES = 3


class CardLine(NamedTuple):
    line: Line
    place: str
    """Where a person would look for these cards."""
    cards: tuple[Card, ...]
    is_column: bool = False
    """Whether it says that it is one, as by a colon."""
    label: int | None = None
    """The number that it starts with."""


@dataclass
class BoardLines:
    """A board's lines, sorted by what they hold."""

    body: list[CardLine | None] = field(default_factory=list)
    """The lines of cards, and None for each blank line that could stand for an empty column."""
    cells: list[Card | None] = field(default_factory=list)
    foundations: Foundations = NO_FOUNDATIONS
    cells_line: int = 0
    foundations_line: int = 0
    is_deck: bool = False

    def add_cells(self, number: int, cells: list[Card | None]) -> None:
        _check_first("free cells", self.cells_line)
        self.cells, self.cells_line = cells, number

    def add_foundations(self, number: int, words: list[str]) -> None:
        _check_first("foundations", self.foundations_line)
        self.foundations, self.foundations_line = foundations_under(map(_read_home, words)), number


def sort_lines(lines: list[Line]) -> BoardLines:
    board, has_cards, is_closed = BoardLines(), False, False
    for line in lines:
        # A blank line is among the columns only if no heading parts it from them.
        board.body += [] if is_closed else [None] * (line.blanks_above + (line.text.strip() == "---"))
        if is_ruler(line) or not (line.words or "[]" in line.text):
            continue
        with on_line(line.number):
            is_heading = _read_heading(board, line) or (not has_cards and is_title(line))
            card_line = None if is_heading else _read_card_line(board, line, is_first=not has_cards)
        is_closed = has_cards and is_heading
        if card_line:
            board.body.append(card_line)
            has_cards = True
        elif not has_cards:
            board.body.clear()
    return board


def check_no_moves(line: Line) -> None:
    """Passing over them would give a verdict on another position."""
    if (
        all(map(_MOVE.fullmatch, line.words))
        and sum(not _CARD_LIKE.fullmatch(word) for word in line.words) >= _TELLING_MOVES
    ):
        raise PositionError(f"line {line.number}: these are moves: give the board and the moves apart")


def is_home(word: str) -> bool:
    """Whether the word is a foundation as fc-solve writes it, such as `H-5`."""
    return _HOME.fullmatch(word) is not None


def is_ruler(line: Line) -> bool:
    return len(line.words) >= _SHORTEST_RULER and all(map(_RULER_WORD.fullmatch, line.words))


def is_title(line: Line) -> bool:
    """Passing over a line cannot lose a card unnoticed, because the whole deck must turn up."""
    mark, words = _split_mark(line)
    board_words = sum(bool(_CARD_LIKE.fullmatch(word)) or is_home(word) or _is_empty(word) for word in words)
    return bool(words) and not (mark and not mark[2]) and 2 * board_words <= len(words)


def _read_heading(board: BoardLines, line: Line) -> bool:
    """Takes the cells or the foundations from the line, and says whether it held them."""
    if (label := _LABEL.match(line.text)) and not label[2]:
        words = _card_words(line.text[label.end() :])
        if label[1]:
            board.add_foundations(line.number, words)
        else:
            board.add_cells(line.number, list(map(_read_place, words)))
        return True
    if line.words and all(map(is_home, line.words)):
        board.add_foundations(line.number, line.words)
        return True
    return False


def _read_card_line(board: BoardLines, line: Line, *, is_first: bool) -> CardLine:
    mark, words = _split_mark(line)
    if is_first and (label := _LABEL.match(line.text)):
        board.is_deck, words = True, _card_words(line.text[label.end() :])
    while words and _is_empty(words[-1]):
        words.pop()
    if any(map(_is_empty, words)):
        raise PositionError(f"a gap among cards means that they are in rows: {MARK_THE_COLUMNS}")
    number = int(mark[2]) if mark and mark[2] else None
    is_column = mark is not None and (number is None or (mark[1] or "").lower().startswith("col"))
    return CardLine(line, f"line {line.number}", tuple(map(parse_card, words)), is_column, number)


def _split_mark(line: Line) -> tuple[re.Match[str] | None, list[str]]:
    """The colon or number that starts the line, and the words after it."""
    words = _card_words(line.text)
    mark = None if words and _CARD_LIKE.fullmatch(words[0]) else _MARK.match(line.text)
    return mark, _card_words(line.text[mark.end() :]) if mark else words


def _card_words(text: str) -> list[str]:
    """A suit symbol ends a card, whatever the spacing around it."""
    return split_words(text if text.isascii() else _LOOSE_SUIT.sub(r"\1 ", text))


def _is_empty(word: str) -> bool:
    return word.lower() in _EMPTY_PLACES


def _read_place(word: str) -> Card | None:
    return None if _is_empty(word) else parse_card(word)


def _read_home(word: str) -> Card | None:
    if home := _HOME.fullmatch(word):
        return None if home[2] == "0" else parse_card(home[2] + home[1])
    if find_card(word) is None and not _is_empty(word):
        raise PositionError(
            f"{quote(word)} is not a foundation: write its suit and top rank, as in H-5 or H-0"
        )
    return _read_place(word)


def _check_first(what: str, earlier_line: int) -> None:
    if earlier_line:
        raise PositionError(f"the {what} were already given on line {earlier_line}: give one board at a time")
