"""Whatever the bytes, each parser either refuses them briefly or gives something that reads back the same."""

import contextlib
import sys
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from freecell_service.game import (
    STANDARD_SETUP,
    Game,
    GameError,
    NotationError,
    Position,
    parse_moves,
    read_moves,
)
from tests.game.positions import seeded

BOARD = str(Position.deal(617))
FRAGMENTS = [
    *"\n\r\t ,;|:#-*\"'?.)0123789vVhH♠\ufe0f\ufeff\0\x1b\u2028ß²[]{}\ufffd",
    *[
        "10",
        "AS",
        "3a",
        "26v",
        "H-",
        "FC:",
        "Deck:",
        "Founds:",
        "Game",
        "Move",
        "Move:",
        "-=-=-=-=",
        "--- ---",
    ],
    " --  --  --  --  --  --  --  --",
    "Move a card from stack 1 to ",
]
noise = st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join)
many = settings(seeded, max_examples=300)


def read_or_refuse(read, data):
    try:
        return read(data.decode(errors="replace"))
    except GameError as error:
        message = str(error)
    assert len(message.encode()) < 1000
    return None


@many
@given(noise, st.integers(0, len(BOARD)))
def test_boards(insertion, at):
    if position := read_or_refuse(Position.parse, (BOARD[:at] + insertion + BOARD[at:]).encode()):
        assert Position.parse(str(position)) == position


@many
@given(st.binary(max_size=20) | noise.map(str.encode))
def test_moves(data):
    if moves := read_or_refuse(parse_moves, data):
        words = [f"{move.source.symbol}{move.destination.symbol}v{move.count}" for move in moves]
        assert parse_moves(" ".join(word.removesuffix("v0") for word in words)) == moves


@pytest.mark.parametrize(
    "text", ["abc" * 200_000, "a" + "\u0301" * 300_000 + "\u0316" * 300_000], ids=["letters", "accents"]
)
def test_one_enormous_word_costs_no_more_than_its_length(text):
    """At quadratic cost, this would run for many minutes."""
    with pytest.raises(NotationError, match="is not a move"):
        parse_moves(text)


def calls_made(work):
    count = 0

    def note(frame, event, argument):
        nonlocal count
        count += event in ("call", "c_call")

    sys.setprofile(note)
    try:
        with contextlib.suppress(GameError):
            work()
    finally:
        sys.setprofile(None)
    return count


@pytest.fixture(scope="module")
def longest_replay():
    return calls_made(lambda: Game.replay(Position.deal(1), parse_moves("1-a\n" + "a-b\nb-a\n" * 4999)))


@pytest.mark.parametrize(
    "unit",
    ["\n", "#\n", ":\n", "---\n", "Title\n", "1", "1-", "1a ", "1-a\n", "AS ", "[[]", "\ufdfa", "\u0301"],
)
def test_no_text_takes_many_more_steps_than_the_longest_game(unit, longest_replay):
    def filled(size):
        return "-=-=-=-= # Move\n" + unit * (size // len(unit.encode()))

    assert (
        calls_made(lambda: [*islice(read_moves(filled(2**17), STANDARD_SETUP), 10_001)]) < 2 * longest_replay
    )
    assert calls_made(lambda: Position.parse(filled(2**14))) < 2 * longest_replay
