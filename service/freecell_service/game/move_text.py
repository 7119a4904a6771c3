"""Moves as text: a source, a destination and perhaps a count, such as `3a`, `7h` or `26v4`."""

import re

from freecell_service.game.errors import NotationError, quote
from freecell_service.game.moves import COLUMNS, SYMBOLS, Move

_PILES = {symbol: pile for pile, symbol in SYMBOLS.items()}
_MOVE = re.compile(r"([1-8a-h])([1-8a-h])(?:v(?:([0-9]{1,2})|([a-f])))?")


def format_move(move: Move, *, to_empty_column: bool) -> str:
    """The count is written only where the rules could read the move in more than one way."""
    text = SYMBOLS[move.source] + SYMBOLS[move.destination]
    return f"{text}v{move.count:x}" if to_empty_column and move.source in COLUMNS else text


def parse_move(text: str) -> Move:
    """Reads text that holds exactly one move."""
    moves = parse_moves(text)
    if len(moves) != 1:
        raise NotationError(f"expected one move, such as 3a, but found {len(moves)}")
    return moves[0]


def parse_moves(text: str) -> list[Move]:
    lines = (line.partition("#")[0] for line in text.lstrip("\ufeff").splitlines())
    return [_read_move(word) for line in lines for word in line.replace(",", " ").split()]


def _read_move(word: str) -> Move:
    match = _MOVE.fullmatch(word.lower())
    if not match:
        raise NotationError(f"{quote(word)} is not a move")
    source, destination, decimal, hexadecimal = match.groups()
    if decimal and not int(decimal):
        raise NotationError(f"{quote(word)} moves no cards")
    return Move(_PILES[source], _PILES[destination], int(decimal) if decimal else int(hexadecimal or "0", 16))
