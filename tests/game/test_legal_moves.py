"""The move generator against the judge of single moves, and against a naive reading of the rules."""

import itertools
from collections import Counter

import pytest
from hypothesis import given

from freecell_service.game import (
    CELLS,
    COLUMNS,
    GameState,
    IllegalMoveError,
    Move,
    Pile,
    Position,
    Rules,
    Supermove,
    is_red,
    rank_of,
    suit_of,
)
from tests.game.positions import games, seeded, table

RUNS = table("KS QH JS TH 9S", "KC", "", "", "QD JC", "AD", "2D", "TD", cells="3D -")
FULL_CELLS = table("9H 8S 7D", "TS", "TC", "8C", "6S", "AH", "2H", "KS", cells="QH 5D 5H 9D")


def perft(position, rules, depth, moves_of):
    moves = moves_of(position, rules)
    if depth == 1:
        return len(moves)
    return sum(perft(position.play(move, rules), rules, depth - 1, moves_of) for move in moves)


def naive_moves(position, rules):
    """The rules with standard supermoves, read word for word and sharing no code with the table."""

    build, fill = position.build.name, position.fill.name

    def fits(card, parent):
        suits_fit = (
            suit_of(card) == suit_of(parent) if build == "SAME_SUIT" else is_red(card) != is_red(parent)
        )
        return rank_of(card) == rank_of(parent) - 1 and (suits_fit or build == "ANY_SUIT")

    def takes(pile, card):
        if pile in CELLS:
            return not piles[pile]
        return (
            fits(card, piles[pile][-1])
            if piles[pile]
            else fill == "ANY_CARD" or (fill, rank_of(card)) == ("KING", 13)
        )

    piles = dict(zip(COLUMNS, position.columns, strict=False))
    piles |= {
        cell: () if card is None else (card,) for cell, card in zip(CELLS, position.cells, strict=False)
    }
    moves = []
    for source, origin in piles.items():
        if origin and position.foundations[suit_of(origin[-1])] == rank_of(origin[-1]) - 1:
            moves.append(Move(source, Pile.FOUNDATION, 1, origin[-1]))
        for count in range(1, len(origin) + 1):
            run = origin[-count:]
            if not all(map(fits, run[1:], run)):
                break
            for destination in piles:
                spare = sum(
                    not piles[column] for column in COLUMNS[: len(position.columns)] if column != destination
                )
                room = (
                    1
                    if destination in CELLS
                    else (position.cells.count(None) + 1) * 2 ** (spare if fill == "ANY_CARD" else 0)
                )
                if count <= room and takes(destination, run[0]):
                    moves.append(Move(source, destination, count, run[0]))
    return moves


@pytest.mark.parametrize(
    ("position", "counts"),
    [
        (Position.deal(1), [32, 888, 19812]),
        (Position.deal(617, free_cells=1), [11, 54, 170]),
        (RUNS, [35, 1109, 33287]),
        (FULL_CELLS, [8, 137, 2770]),
    ],
    ids=["fresh deal", "one cell", "runs and empty columns", "full cells"],
)
def test_perft(position, counts):
    """The numbers of games of 1, 2 and 3 moves, as `naive_moves` counts them."""
    for moves_of in (naive_moves, Position.legal_moves):
        assert [perft(position, Rules(), depth, moves_of) for depth in (1, 2, 3)] == counts


@seeded
@given(games())
def test_legal_moves_are_the_naive_ones(game):
    rules = Rules(Supermove.STANDARD)
    assert Counter(game.position.legal_moves(rules)) == Counter(naive_moves(game.position, rules))


@seeded
@given(games())
def test_legal_moves_are_exactly_those_that_can_be_played(game):
    playable, piles = [], game.position.setup.piles
    for source, destination, count in itertools.product(piles, piles, range(1, 8)):
        try:
            playable.append(game.position.table(game.rules).move(Move(source, destination, count)))
        except IllegalMoveError:
            continue
    assert sorted(move for move in game.position.legal_moves(game.rules) if move.count < 8) == playable
    assert (game.position.state(game.rules) is GameState.PLAYING) == bool(playable)
