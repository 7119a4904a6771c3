"""Moves as text: a source, a destination and perhaps a count, such as `3a`, `7h` or `26v4`.

Nothing checks a list of moves the way the deck checks a board, so whatever might be a move is never skipped.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from freecell_service.game.errors import NotationError, quote
from freecell_service.game.moves import CELLS, COLUMNS, FOUNDATION, SYMBOLS, Move, Pile
from freecell_service.game.text.board_lines import BOARD_WORD
from freecell_service.game.text.lines import LOST, Line, read_lines, split_words
from freecell_service.game.variants import STANDARD_SETUP, Setup

MOST_LINES = 20_000
MOST_TITLES = 200

_ORDINAL = re.compile(r"([0-9]{1,5})[.):]")
_LABELS = ("move:", "moves:", "solution:")
_DEAL_NUMBER = re.compile(r"\b(?:deal|game|freecell|number|no)\b[ .:,;\t]{0,4}-?[0-9]+\b", re.IGNORECASE)
_PROSE = re.compile(rf"\b(?![a-hv]+\b)[^\W\d_]{{4}}|{LOST}{{4}}", re.IGNORECASE)

# Unless asked for standard notation, fc-solve writes a sentence for each move, counting piles from 0.
_SENTENCE = re.compile(
    r"Move (?:a card|([0-9]{1,2}) cards) from (stack|freecell) ([0-9]) "
    r"to (?:the foundations|(stack|freecell) ([0-9]))"
)
_FC_SOLVE_BANNER = "-=-=-=-="
_NO_MOVE_BUT_A_CARD = re.compile(r"\b(?:(?:10|[TJQK])[CDHS]\b|[A2-9TJQK][S♣♦♥♠](?!\w))", re.IGNORECASE)
_TELLING_CARDS = 4


def format_move(move: Move, *, to_empty_column: bool) -> str:
    """The count is written only where the rules could read the move in more than one way."""
    text = SYMBOLS[move.source] + SYMBOLS[move.destination]
    return f"{text}v{move.count:x}" if to_empty_column and move.source in COLUMNS else text


def parse_move(text: str, setup: Setup = STANDARD_SETUP) -> Move:
    """Reads text that holds exactly one move."""
    if move := _notation(setup).plain_moves.get(text):
        return move
    moves = read_moves(text, setup)
    if (move := next(moves, None)) is None or next(moves, None):
        raise NotationError(f"expected one move, such as 3a, but found {'more' if move else 'none'}")
    return move


def parse_moves(text: str, setup: Setup = STANDARD_SETUP) -> list[Move]:
    """Reads a list of moves, or fc-solve's output. Raises `NotationError` with the line and the cause."""
    return list(read_moves(text, setup))


def read_moves(text: str, setup: Setup) -> Iterator[Move]:
    """Like `parse_moves`, for a caller that stops when it has had too many."""
    lines = (line for line in read_lines(text, MOST_LINES) if line.words)
    if _FC_SOLVE_BANNER in text and re.search(r"\bMove\b", text):  # it can show the board after each move
        lines = (line for line in lines if not all(map(BOARD_WORD.fullmatch, line.words)))
    try:
        yield from _notation(setup).read(lines)
    except NotationError as error:
        if len(set(_NO_MOVE_BUT_A_CARD.findall(text))) < _TELLING_CARDS or "Move " in text:
            raise
        if _FC_SOLVE_BANNER in text:
            raise NotationError(
                "this is fc-solve's output with boards and no moves: run it with -m"
            ) from None
        raise NotationError(f"there is a board here: give it and the moves apart ({error})") from None


class _Notation:
    """The moves of one game. `9`, `10` and `k` are piles only if it has them, so they can stand in titles."""

    def __init__(self, setup: Setup) -> None:
        self._numbered = {
            "stack": COLUMNS[: setup.columns],
            "freecell": CELLS if Pile.CELL_K in setup.piles else CELLS[:-1],
        }
        piles = (*self._numbered["stack"], *self._numbered["freecell"], FOUNDATION)
        self._piles = {pile.symbol: pile for pile in piles}
        self.plain_moves = {one.symbol + other.symbol: Move(one, other) for one in piles for other in piles}
        pile = "|".join(sorted(self._piles, reverse=True))
        self._move = re.compile(rf"({pile})(?:-|->|>|→)?({pile})(?:v(?:([0-9]{{1,2}})|([a-f])))?")
        self._move_like = re.compile(rf"(?:{pile}){{1,2}}(?:v\w\w?)?\W?|[0-9][a-z]\w?|[a-z][0-9]\w?", re.I)

    def read(self, lines: Iterator[Line]) -> Iterator[Move]:
        moves = ordinals = 0
        for line in self._after_titles(lines):
            if line.words[0] == "Move":
                moves += 1
                yield self._read_sentence(line)
                continue
            for word in line.words[1:] if line.words[0].lower() in _LABELS else line.words:
                move = self.plain_moves.get(word)
                # "12." is also a move with a stray full stop, so a list must be numbered from its start.
                if not move and (ordinals or not moves) and _is_ordinal(word, ordinals + 1, moves + 1):
                    ordinals += 1
                    continue
                yield move or self._read_word(word, line, is_first=not moves)
                moves += 1

    def _after_titles(self, lines: Iterator[Line]) -> Iterator[Line]:
        titles: list[Line] = []
        for line in lines:
            if len(titles) == MOST_TITLES or not self._is_title(line):
                return chain([line], lines)
            titles.append(line)
        return iter(titles)  # with no moves after it, a title is more likely a mistake

    def _is_title(self, line: Line) -> bool:
        return bool(_PROSE.search(line.text)) and not any(
            map(self._move_like.fullmatch, split_words(_DEAL_NUMBER.sub(" ", line.text)))
        )

    def _read_word(self, word: str, line: Line, *, is_first: bool) -> Move:
        match = self._move.fullmatch(word.lower())
        if not match:
            advice = self._advice(word.lower(), is_first)
            raise NotationError(f"line {line.number}: {quote(word)} is not a move: {advice}")
        source, destination, decimal, hexadecimal = match.groups()
        count = _read_count(decimal, line) if decimal else int(hexadecimal or "0", 16)
        return Move(self._piles[source], self._piles[destination], count)

    def _advice(self, word: str, is_first: bool) -> str:
        if _PROSE.match(word):
            return "start a remark with #"
        if word in self._piles:
            return "write the source and the destination together, such as 3a"
        if is_first and re.fullmatch(r"-?[0-9]{2,}\W?", word):
            return "put a deal number before the moves on a line of its own, after a #"
        if self._move.match(word):
            return "separate moves with spaces, and write a count as in 26v4"
        columns = len(self._numbered["stack"])
        return f"write a source and a destination, each a column 1-{columns}, a cell's letter, or h for home"

    def _read_sentence(self, line: Line) -> Move:
        match = _SENTENCE.fullmatch(" ".join(line.words))
        if not match:
            raise NotationError(
                f"line {line.number}: {quote(line.text.strip())} is not one of fc-solve's moves"
            )
        count, source_kind, source, destination_kind, destination = match.groups()
        return Move(
            self._numbered_pile(source_kind, int(source), line),
            self._numbered_pile(destination_kind, int(destination), line) if destination else FOUNDATION,
            _read_count(count or "1", line),
        )

    def _numbered_pile(self, kind: str, index: int, line: Line) -> Pile:
        if index >= len(self._numbered[kind]):
            raise NotationError(f"line {line.number}: there is no {kind} {index} in this game")
        return self._numbered[kind][index]


_notation = cache(_Notation)


def _is_ordinal(word: str, *expected: int) -> bool:
    match = _ORDINAL.fullmatch(word)
    return match is not None and int(match[1]) in expected


def _read_count(digits: str, line: Line) -> int:
    if not int(digits):
        raise NotationError(f"line {line.number}: a move takes at least one card, not 0")
    return int(digits)
