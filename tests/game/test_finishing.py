import random

import pytest

from freecell_service.game import STANDARD_SETUP, Move, Pile, Position
from freecell_service.game.finishing import finishing_order
from tests.game.positions import cards, endgame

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
    ("columns", "order"),
    [
        (": KC QC\n: KD QD\n", "QC QD KC KD"),
        (": QD QC KD\n: KC\n", ""),
        (": QC KD\n: KC QD\n", "QD KD QC KC"),  # a king on a queen need not be in the way
        (": QC KD\n: QD KC\n", ""),  # each king is in the other's, though neither is a blocker
    ],
)
def test_the_lowest_card_that_can_go_goes_first(columns, order):
    position = Position.parse(f"Foundations: C-J D-J H-K S-K\n{columns}{EMPTY}")
    assert finishing_order((position.columns, position.cells, position.foundations)) == list(cards(order))


def test_a_won_game_has_nothing_to_finish():
    last = Position.parse(f"Foundations: C-Q D-K H-K S-K\n: KC\n:\n{EMPTY}")
    assert last.can_finish
    assert not last.play(Move(Pile.COLUMN_1, Pile.FOUNDATION)).can_finish
