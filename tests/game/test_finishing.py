import random

import pytest

from freecell_service.game import STANDARD_SETUP, Move, Pile, Position
from tests.game.positions import endgame

EMPTY = ":\n" * 6


def home_moves(position):
    return [move for move in position.legal_moves() if move.destination is Pile.FOUNDATION]


def wins_by_home_moves(position, rng):
    while moves := home_moves(position):
        position = position.play(rng.choice(moves))
    return position.is_won


def test_it_can_finish_just_where_moves_home_win():
    rng, seen = random.Random(1), []
    for _ in range(300):
        position = endgame(rng, STANDARD_SETUP, rng.randint(6, 12))
        if parkings := [move for move in position.legal_moves() if move.destination is Pile.CELL_B]:
            position = position.play(rng.choice(parkings))
        assert position.can_finish == wins_by_home_moves(position, rng)
        seen.append(position.can_finish)
    assert 30 < sum(seen) < 270


@pytest.mark.parametrize(
    ("columns", "can_finish"),
    [
        (": KC QC\n: KD QD\n", True),
        (": QD QC KD\n: KC\n", False),
        (": QC KD\n: KC QD\n", True),  # a king on a queen need not be in the way
        (": QC KD\n: QD KC\n", False),  # each king is in the other's, though neither is a blocker
    ],
)
def test_only_a_card_that_cannot_leave_is_in_the_way(columns, can_finish):
    position = Position.parse(f"Foundations: C-J D-J H-K S-K\n{columns}{EMPTY}")
    assert position.can_finish is can_finish


def test_a_won_game_has_nothing_to_finish():
    last = Position.parse(f"Foundations: C-Q D-K H-K S-K\n: KC\n:\n{EMPTY}")
    assert last.can_finish
    assert not last.play(Move(Pile.COLUMN_1, Pile.FOUNDATION)).can_finish
