from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given

from freecell_service.game import (
    EmptyColumnMove,
    Game,
    IllegalMoveError,
    Move,
    Position,
    ViolationReason,
    parse_moves,
)
from tests.game.positions import games, notate, seeded, table

ENDGAME = table("QS KS", "", "", "", "", "", "", "KH", home=(13, 13, 12, 11))


def test_an_illegal_move_is_reported_with_its_index():
    with pytest.raises(IllegalMoveError, match=r"^move 2 is illegal: Cell a already holds") as refusal:
        Game.replay(Position.deal(1), parse_moves("1a 2a 3b"))
    assert refusal.value.index == 1


def test_the_legal_part_ends_before_the_illegal_move():
    game, violation = Game.replay_legal_part(Position.deal(1), parse_moves("1a 2a 3b"))
    assert game == Game.replay(Position.deal(1), parse_moves("1a"))
    assert violation.reason is ViolationReason.CELL_OCCUPIED


def test_notation_has_a_count_only_from_a_column_to_an_empty_column():
    position = table("KS QH JS TH 9S 8H 7S 6H 5S 4H 3S 2H", "", "", "", "KC", "AD", "AH", "AS")
    moves = parse_moves("12v12 25v11 8a a1 13 6h")
    assert notate(Game.replay(position, moves)) == ["12vc", "25", "8a", "a1", "13v1", "6h"]


@seeded
@given(games())
def test_notation_reads_the_same_whatever_goes_to_an_empty_column(game):
    text = " ".join(notate(game))
    for option in EmptyColumnMove:
        rules = replace(game.rules, empty_column_move=option)
        assert Game.replay(game.start, parse_moves(text, game.start.setup), rules).moves == game.moves


@seeded
@given(games())
def test_a_replay_equals_playing_move_by_move(game):
    positions = [game.start]
    for move in game.moves:
        positions.append(positions[-1].play(move, game.rules))
    assert game.position == positions[-1]
    assert list(game.positions_after(range(0, len(positions), 3))) == positions[::3]


@seeded
@given(games())
def test_a_replay_judges_every_move_as_play_does(game):
    position, rules, piles = game.position, game.rules, game.position.setup.piles
    first_column = position.columns[0]
    for source, destination, (count, card) in product(piles, piles, [(0, None), (1, (0, *first_column)[-1])]):
        move = Move(source, destination, count, card)
        try:
            expected = position.play(move, rules), None
        except IllegalMoveError as error:
            expected = position, error.violation
        replayed, violation = Game.replay_legal_part(position, [move], rules)
        assert (replayed.position, violation) == expected
