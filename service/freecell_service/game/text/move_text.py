"""Moves as text: a source, a destination and perhaps a count, such as `3a`, `7h` or `26v4`.

Nothing checks a list of moves the way the deck checks a board, so whatever might be a move is never skipped.
"""

import re
from itertools import dropwhile

from freecell_service.game.errors import NotationError, quote
from freecell_service.game.moves import CELLS, COLUMNS, FOUNDATION, SYMBOLS, Move, Pile
from freecell_service.game.text.lines import Line, read_lines, split_words

_PILES = {symbol: pile for pile, symbol in SYMBOLS.items() if symbol not in ("9", "10", "k")}
_PLAIN_MOVES = {one + other: Move(_PILES[one], _PILES[other]) for one in _PILES for other in _PILES}
_MOVE = re.compile(r"([1-8a-h])(?:-|->|>|→)?([1-8a-h])(?:v(?:([0-9]{1,2})|([a-f])))?")
_ORDINAL = re.compile(r"([0-9]{1,5})[.):]")

_LABELS = ("move:", "moves:", "solution:")
_DEAL_NUMBER = re.compile(r"\b(?:deal|game|freecell|number|no)\b[ .:,;\t]{0,4}-?[0-9]+\b", re.IGNORECASE)
_PROSE = re.compile(r"\b(?![a-hv]+\b)[^\W\d_]{4}", re.IGNORECASE)
_MOVE_LIKE = re.compile(r"[1-8a-h][1-8a-h]?(?:v\w\w?)?\W?|[0-9][a-z]\w?|[a-z][0-9]\w?", re.IGNORECASE)

# Unless asked for standard notation, fc-solve writes a sentence for each move, counting piles from 0.
_SENTENCE = re.compile(
    r"Move (?:a card|([0-9]{1,2}) cards) from (stack|freecell) ([0-9]) "
    r"to (?:the foundations|(stack|freecell) ([0-9]))"
)
# It can also show the board after each move.
_FC_SOLVE_BANNER = "-=-=-=-="
_BOARD_WORD = re.compile(r"(?:10|[A2-9TJQK])[CDHS]|[CDHS]-(?:10|[0A2-9TJQK])|Foundations:|Freecells:|:|--")


def format_move(move: Move, *, to_empty_column: bool) -> str:
    """The count is written only where the rules could read the move in more than one way."""
    text = SYMBOLS[move.source] + SYMBOLS[move.destination]
    return f"{text}v{move.count:x}" if to_empty_column and move.source in COLUMNS else text


def parse_move(text: str) -> Move:
    """Reads text that holds exactly one move."""
    moves = [_PLAIN_MOVES[text]] if text in _PLAIN_MOVES else parse_moves(text)
    if len(moves) != 1:
        raise NotationError(f"expected one move, such as 3a, but found {len(moves)}")
    return moves[0]


def parse_moves(text: str) -> list[Move]:
    """Reads a list of moves, or fc-solve's output. Raises `NotationError` with the line and the cause."""
    lines = [line for line in read_lines(text) if line.words]
    # With no moves after it, a title is more likely a mistake.
    lines = list(dropwhile(_is_title, lines)) or lines
    if _FC_SOLVE_BANNER in text and any(line.words[0] in ("Move", "Move:") for line in lines):
        lines = [line for line in lines if not all(map(_BOARD_WORD.fullmatch, line.words))]
    return _read_lines(lines)


def _is_title(line: Line) -> bool:
    words = split_words(_DEAL_NUMBER.sub(" ", line.text))
    return bool(_PROSE.search(line.text)) and not any(map(_MOVE_LIKE.fullmatch, words))


def _read_lines(lines: list[Line]) -> list[Move]:
    moves: list[Move] = []
    ordinals = 0
    for line in lines:
        if line.words[0] == "Move":
            moves.append(_read_sentence(line))
            continue
        for word in line.words[1:] if line.words[0].lower() in _LABELS else line.words:
            if move := _PLAIN_MOVES.get(word):
                moves.append(move)
            # "12." is also a move with a stray full stop, so a list must be numbered from its start.
            elif (ordinals or not moves) and _is_ordinal(word, ordinals + 1, len(moves) + 1):
                ordinals += 1
            else:
                moves.append(_read_word(word, line))
    return moves


def _is_ordinal(word: str, *expected: int) -> bool:
    match = _ORDINAL.fullmatch(word)
    return match is not None and int(match[1]) in expected


def _read_word(word: str, line: Line) -> Move:
    match = _MOVE.fullmatch(word.lower())
    if not match:
        raise NotationError(f"line {line.number}: {quote(word)} is not a move: {_advice(word)}")
    source, destination, decimal, hexadecimal = match.groups()
    count = _read_count(decimal, line) if decimal else int(hexadecimal or "0", 16)
    return Move(_PILES[source], _PILES[destination], count)


def _read_count(digits: str, line: Line) -> int:
    if not int(digits):
        raise NotationError(f"line {line.number}: a move takes at least one card, not 0")
    return int(digits)


def _advice(word: str) -> str:
    if _PROSE.match(word):
        return "start a remark with #"
    if word.lower() in _PILES:
        return "write the source and the destination together, such as 3a"
    if _MOVE.match(word.lower()):
        return "separate moves with spaces, and write a count as in 26v4"
    return "write a source and a destination, each a column 1-8, a cell a-g, or h for the foundation"


def _read_sentence(line: Line) -> Move:
    match = _SENTENCE.fullmatch(" ".join(line.words))
    if not match:
        raise NotationError(f"line {line.number}: {quote(line.text.strip())} is not one of fc-solve's moves")
    count, source_kind, source, destination_kind, destination = match.groups()
    return Move(
        _numbered_pile(source_kind, int(source), line),
        _numbered_pile(destination_kind, int(destination), line) if destination else FOUNDATION,
        _read_count(count or "1", line),
    )


def _numbered_pile(kind: str, index: int, line: Line) -> Pile:
    piles = COLUMNS[:8] if kind == "stack" else CELLS[:7]
    if index >= len(piles):
        raise NotationError(f"line {line.number}: there is no {kind} {index}: the last is {len(piles) - 1}")
    return piles[index]
