"""Moves as text: a source, a destination and perhaps a count, such as `3a`, `7h` or `26v4`.

A move from the foundation may name its card, as in `h3:5H`.

Nothing checks a list of moves the way the deck checks a board, so whatever might be a move is never skipped.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, product

from freecell_service.game.cards import KING, parse_card
from freecell_service.game.errors import NotationError, quote
from freecell_service.game.moves import CELLS, COLUMNS, FOUNDATION, MOST_UNDASHED_COLUMNS, Move, Pile
from freecell_service.game.text.lines import LOST, RANK, SUIT, Line, plain, read_lines, split_words
from freecell_service.game.variants import STANDARD_SETUP, Setup

MOST_LINES, MOST_TITLES = 20_000, 200

_PILE = "|".join(sorted((pile.symbol for pile in Pile), key=len, reverse=True))
_MOVE = re.compile(rf"({_PILE})(?:-|->|>|→)?({_PILE})(?:v(?:([0-9]{{1,2}})|([a-f])))?(?::(\S{{2,4}}))?")
_TWO_READINGS = re.compile(r"11[1-3](?![0-9])")
_ORDINAL = re.compile(r"([0-9]{1,5})[.):]")
_LABELS = ("move:", "moves:", "solution:")
_DEAL_NUMBER = re.compile(r"\b(?:deal|game|freecell|number|no)\b[ .:,;\t]{0,4}-?[0-9]+\b", re.I)
_PROSE = re.compile(rf"\b(?![a-hv]+\b)[^\W\d_]{{4}}|{LOST}{{4}}", re.I)
_MOVE_LIKE = re.compile(r"[1-8a-h][1-8a-h]?(?:v\w\w?)?\W?|[0-9][a-z]\w?|[a-z][0-9]\w?", re.I)
_ADVICE = (
    (_PROSE.pattern, "start a remark with #"),
    (r"[1-8a-h]$", "write the source and the destination together, such as 3a"),
    (r"-?[0-9]{3,}\W?$", "if it is the deal's number, put it on a line of its own after a #"),
    (r"[1-8a-h]{2}.", "separate moves with spaces, and write a count as in 26v4"),
    ("", "write a source and a destination, each a column 1-{}, a cell's letter, or h for the foundation"),
)

# Unless asked for standard notation, fc-solve writes a sentence for each move, counting piles from 0.
_SENTENCE = re.compile(
    r"Move (?:a card|([1-9][0-9]?) cards) from (\w+ 1?[0-9]) to (\w+ 1?[0-9]|the foundations)"
)
_NAMES = {"the foundations": FOUNDATION} | {
    f"{kind} {index}": pile
    for kind, piles in (("stack", COLUMNS), ("freecell", CELLS))
    for index, pile in enumerate(piles)
}
# It can also show the board after each move.
_FC_SOLVE_BANNER = "-=-=-=-="
_BOARD_WORD = re.compile(rf"{RANK}{SUIT}|{SUIT}-(?:0|{RANK})|Foundations:|Freecells:|:|--")
_COURT_CARD = re.compile(rf"\b[JQK]{SUIT}(?!\w)", re.I)
_TELLING_COURT_CARDS = 4


def format_move(move: Move, columns: int, *, to_empty_column: bool) -> str:
    """The count is written only where the rules could read the move in more than one way."""
    return move.text(columns, with_count=to_empty_column and move.source in COLUMNS)


def parse_move(text: str, setup: Setup = STANDARD_SETUP) -> Move:
    """Reads text that holds exactly one move."""
    if move := _written_moves(setup.columns).get(text):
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
    # Programs send what we wrote, which needs none of the care for people's texts.
    if len(text) < MOST_LINES:
        with suppress(KeyError):
            words = text.replace("\n", " ").split(" ")
            return iter(list(map(_written_moves(setup.columns).__getitem__, words)))
    return _read_any_text(text, setup)


def _read_any_text(text: str, setup: Setup) -> Iterator[Move]:
    lines = (line for line in read_lines(plain(text), MOST_LINES) if line.words)
    if has_steps := _FC_SOLVE_BANNER in text and re.search(r"Move\b", text):
        lines = (line for line in lines if not all(map(_BOARD_WORD.fullmatch, line.words)))
    try:
        yield from _read_lines(_after_titles(lines, setup), setup)
    except NotationError as error:
        if has_steps or len(set(_COURT_CARD.findall(text))) < _TELLING_COURT_CARDS:
            raise
        advice = "run fc-solve with -m" if _FC_SOLVE_BANNER in text else "give it and the moves apart"
        raise NotationError(f"there is a board where moves should be: {advice} ({error})") from None


@cache
def _plain_moves(setup: Setup) -> dict[str, Move]:
    """Later columns, and cells from `k` on, are piles only in a game that has them.

    Any other cell is the rules' to refuse.
    """
    piles: set[Pile] = {*setup.piles, *(cell for cell in CELLS if cell < Pile.CELL_K)}
    return {
        text: Move(one, other)
        for one, other, dash in product(piles, piles, ("", "-"))
        if not _TWO_READINGS.match(text := one.symbol + dash + other.symbol)
    }


@cache
def _written_moves(columns: int) -> dict[str, Move]:
    """Nearly every move that `format_move` writes, in a game of so many columns."""
    runs = (
        Move(one, other, count)
        for one, other in product(COLUMNS[:columns], repeat=2)
        for count in range(1, KING + 1)
    )
    return _plain_moves(Setup.of(columns=columns)) | {
        move.text(columns, with_count=True): move for move in runs
    }


def _after_titles(lines: Iterator[Line], setup: Setup) -> Iterator[Line]:
    titles: list[Line] = []
    for line in lines:
        words = split_words(_DEAL_NUMBER.sub(" ", line.text.lower())) if _PROSE.search(line.text) else None
        has_move = words is None or any(map(_MOVE_LIKE.fullmatch, words))
        if has_move or len(titles) == MOST_TITLES or _plain_moves(setup).keys() & (words or ()):
            return chain([line], lines)
        titles.append(line)
    return iter(titles)  # with no moves after it, a title is more likely a mistake


def _read_lines(lines: Iterator[Line], setup: Setup) -> Iterator[Move]:
    known, moves, ordinals = _plain_moves(setup), 0, 0
    for line in lines:
        words = line.words[line.words[0].lower() in _LABELS :]
        for word in [_from_sentence(line)] if words[:1] == ["Move"] else words:
            # "12." is also a move with a stray full stop, so a list must be numbered from its start.
            ordinal = _ORDINAL.fullmatch(word) if ordinals or not moves else None
            if ordinal and int(ordinal[1]) in (ordinals + 1, moves + 1):
                ordinals += 1
            else:
                moves += 1
                yield known.get(word) or _read_word(word, line, setup)


def _read_word(word: str, line: Line, setup: Setup) -> Move:
    match = _MOVE.fullmatch(word.lower())
    if setup.columns > MOST_UNDASHED_COLUMNS and _TWO_READINGS.match(word):
        readings = f"1-{word[1:3]} or 11-{word[2]}"
        raise NotationError(f"line {line.number}: {quote(word)} could be two moves: write {readings}")
    if not (match and (move := _plain_moves(setup).get(f"{match[1]}-{match[2]}"))):
        advice = next(advice for pattern, advice in _ADVICE if re.match(pattern, word.lower()))
        if match:  # but with a pile that only other games have
            advice += "; if the moves are another game's, set it (variant, or --variant)"
        raise NotationError(
            f"line {line.number}: {quote(word)} is not a move: {advice.format(setup.columns)}"
        )
    if match[3] and not int(match[3]):
        raise NotationError(f"line {line.number}: a move takes at least one card, not 0")
    if match[5] and move.source is not FOUNDATION:
        raise NotationError(
            f"line {line.number}: only a move from the foundation names its card, as in h3:5H"
        )
    try:
        card = parse_card(match[5]) if match[5] else None
    except NotationError as error:
        raise NotationError(f"line {line.number}: {error}") from None
    return Move(move.source, move.destination, int(match[3]) if match[3] else int(match[4] or "0", 16), card)


def _from_sentence(line: Line) -> str:
    match = _SENTENCE.fullmatch(" ".join(line.words))
    if not (match and match[2] in _NAMES and match[3] in _NAMES):
        raise NotationError(f"line {line.number}: {quote(line.text.strip())} is not one of fc-solve's moves")
    return f"{_NAMES[match[2]].symbol}-{_NAMES[match[3]].symbol}v{match[1] or 1}"
