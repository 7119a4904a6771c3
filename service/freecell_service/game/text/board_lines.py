"""What each line of a board says. How the lines make columns is left to `board_shape`."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from freecell_service.game.cards import SUIT_SYMBOLS, Card, find_card, parse_card
from freecell_service.game.errors import PositionError, quote
from freecell_service.game.layout import NO_FOUNDATIONS, Foundations, foundations_under
from freecell_service.game.text.lines import Line, on_line, split_words

_LABEL = re.compile(r"[\s,;|]*(?:(foundations?|founds?)|free ?cells|cells|fc)\b *:?", re.IGNORECASE)
_MARK = re.compile(r"[\s,;|]*(?::|(?:col(?:umn)? ?|row ?)?([0-9])(?: *[:.)]|(?![^\s,;|])))", re.IGNORECASE)
_HOME = re.compile(rf"([CDHS{SUIT_SYMBOLS}])-(10|[0A2-9TJQK])", re.IGNORECASE)
_LOOSE_SUIT = re.compile(rf"(?<=[0-9ATJQK]) ?([{SUIT_SYMBOLS}])(?!-) ?", re.IGNORECASE)
_EMPTY_PLACES = ("-", "--", "*", "empty", "(empty)")


class CardLine(NamedTuple):
    line: Line
    place: str
    """Where a person would look for these cards."""
    cards: tuple[Card, ...]
    is_column: bool = False
    """Whether it starts with the colon that marks a column."""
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

    @property
    def card_lines(self) -> list[CardLine]:
        return [line for line in self.body if line]

    def add_cells(self, number: int, cells: list[Card | None]) -> None:
        _check_first("free cells", self.cells_line)
        self.cells, self.cells_line = cells, number

    def add_foundations(self, number: int, words: list[str]) -> None:
        _check_first("foundations", self.foundations_line)
        self.foundations, self.foundations_line = foundations_under(map(_read_home, words)), number


def sort_lines(lines: list[Line]) -> BoardLines:
    board, has_cards, is_closed = BoardLines(), False, False
    for line in lines:
        if not line.words:
            board.body += [] if is_closed else [None]
            continue
        with on_line(line.number):
            is_heading = _read_heading(board, line) or (not has_cards and _is_title(line))
            card_line = None if is_heading else _read_card_line(line)
        # A blank line is among the columns only if no heading parts it from them.
        is_closed = has_cards and is_heading
        if card_line:
            board.body.append(card_line)
            has_cards = True
        elif not has_cards:
            board.body.clear()
    return board


def is_home(word: str) -> bool:
    """Whether the word is a foundation as fc-solve writes it, such as `H-5`."""
    return _HOME.fullmatch(word) is not None


def _read_heading(board: BoardLines, line: Line) -> bool:
    """Takes the cells or the foundations from the line, and says whether it held them."""
    if label := _LABEL.match(line.text):
        words = _card_words(line.text[label.end() :])
        if label[1]:
            board.add_foundations(line.number, words)
        else:
            board.add_cells(line.number, list(map(_read_place, words)))
        return True
    if all(map(is_home, line.words)):
        board.add_foundations(line.number, line.words)
        return True
    return False


def _is_title(line: Line) -> bool:
    """Passing over a line cannot lose a card unnoticed, because the whole deck must turn up."""
    _, words = _split_mark(line)
    board_words = sum(_is_card_like(word) or is_home(word) or _is_empty_place(word) for word in words)
    return bool(words) and not line.text.lstrip().startswith(":") and 2 * board_words <= len(words)


def _is_card_like(word: str) -> bool:
    """Also true of a card whose suit symbol was lost in saving, so that its line gets the right error."""
    return find_card(word) is not None or (word[-1] == "?" and find_card(word.rstrip("?") + "S") is not None)


def _read_card_line(line: Line) -> CardLine:
    mark, words = _split_mark(line)
    cards = () if len(words) == 1 and _is_empty_place(words[0]) else tuple(map(parse_card, words))
    label = int(mark[1]) if mark and mark[1] else None
    return CardLine(line, f"line {line.number}", cards, is_column=bool(mark) and label is None, label=label)


def _split_mark(line: Line) -> tuple[re.Match[str] | None, list[str]]:
    """The colon or number that starts the line, and the words after it."""
    words = _card_words(line.text)
    mark = None if _is_card_like(words[0]) else _MARK.match(line.text)
    return mark, _card_words(line.text[mark.end() :]) if mark else words


def _card_words(text: str) -> list[str]:
    """A suit symbol ends a card, whatever the spacing around it."""
    return split_words(text if text.isascii() else _LOOSE_SUIT.sub(r"\1 ", text))


def _is_empty_place(word: str) -> bool:
    return word.lower() in _EMPTY_PLACES


def _read_place(word: str) -> Card | None:
    return None if _is_empty_place(word) else parse_card(word)


def _read_home(word: str) -> Card | None:
    if home := _HOME.fullmatch(word):
        return None if home[2] == "0" else parse_card(home[2] + home[1])
    if find_card(word) is None and not _is_empty_place(word):
        raise PositionError(
            f"{quote(word)} is not a foundation: write its suit and top rank, as in H-5 or H-0"
        )
    return _read_place(word)


def _check_first(what: str, earlier_line: int) -> None:
    if earlier_line:
        raise PositionError(f"the {what} were already given on line {earlier_line}: give one board at a time")
