"""Whatever the bytes, each parser either refuses them briefly or gives something that reads back the same."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from freecell_service.game import GameError, NotationError, Position, decode_text, parse_moves
from tests.game.positions import seeded

BOARD = str(Position.deal(617))
FRAGMENTS = [
    *"\n\r\t ,;|:#-*\"'?.)0123789vVhH♠\ufe0f\ufeff\0\x1b\u2028ß²",
    *["10", "AS", "3a", "26v", "H-", "FC:", "Founds:", "Game", "Move", "Move:", "-=-=-=-=", "--- ---"],
    " --  --  --  --  --  --  --  --",
    "Move a card from stack 1 to ",
]
noise = st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join)
many = settings(seeded, max_examples=300)


def read_or_refuse(read, data):
    try:
        return read(decode_text(data))
    except GameError as error:
        message = str(error)
    assert len(message.encode()) < 1000
    return None


@many
@given(noise, st.integers(0, len(BOARD)))
def test_boards(insertion, at):
    if position := read_or_refuse(Position.from_text, (BOARD[:at] + insertion + BOARD[at:]).encode()):
        assert Position.from_text(str(position)) == position


@many
@given(st.binary(max_size=20) | noise.map(str.encode))
def test_moves(data):
    if moves := read_or_refuse(parse_moves, data):
        words = [f"{move.source.symbol}{move.destination.symbol}v{move.count}" for move in moves]
        assert parse_moves(" ".join(word.removesuffix("v0") for word in words)) == moves


def test_one_enormous_word_does_not_make_a_pattern_backtrack():
    """At quadratic cost, this would run for hours."""
    with pytest.raises(NotationError, match="is not a move"):
        parse_moves("abc" * 500_000)
