"""Positions from real games, written in every shape, are read right or refused. They are never misread."""

import random
import re
from itertools import product, zip_longest

import pytest

import freecell
from freecell_service.cli.boards import draw
from freecell_service.game import (
    STANDARD_RULES,
    Game,
    Position,
    PositionError,
    Setup,
    Variant,
    format_deal,
)
from freecell_service.solver import Limits, MemoryBudget, Solver
from tests.game.positions import read_as

STANDARD = Setup.of(free_cells=4)
OTHERS = [Setup.of(variant) for variant in list(Variant)[1:]] + [
    Setup.of(columns=columns, free_cells=cells)
    for columns, cells in ((4, 8), (6, 6), (7, 4), (9, 2), (10, 0), (13, 10))
]
each_game = pytest.mark.parametrize(
    "setup", [STANDARD, *OTHERS], ids=lambda each: f"{each.variant.name}-{each.columns}"
)


def deal_names(number, setup):
    return Position.from_deal(number, setup).names()[:2]


@pytest.fixture(scope="module")
def along_wins():
    solver = Solver(MemoryBudget(1 << 28))

    def positions(setup, wins):
        rng = random.Random(1)
        while wins:
            start = Position.from_deal(rng.randint(1, 32000), setup)
            if moves := solver.solve(start, STANDARD_RULES, Limits(20_000)).moves:
                wins -= 1
                yield from Game.replay(start, moves).positions_after(range(1, len(moves) + 1))

    return positions


def read(text, setup):
    try:
        return read_as(text, setup)
    except PositionError:
        return None


def in_rows(columns, start=""):
    return "".join(start + " ".join(row) + "\n" for row in zip_longest(*columns, fillvalue="  "))


def without_spacing(text):
    return re.sub(r"(?m)^ +| +(?= |$)", "", text)


def screens(position):
    columns, cells, foundations = position.names()
    labels = "".join(str(position).splitlines(keepends=True)[:2])
    top_line = " ".join(card or "  " for card in cells + foundations) + "\n"
    ends = ["\n"] if any(cells + foundations) else []  # else the top line is blank like them
    for top, spacing, end in product([labels, top_line], [str, without_spacing], ["", *ends]):
        yield spacing(top + in_rows(columns) + end)
    if max(map(len, columns)) != len(columns):  # else it is the very format of a board in columns
        yield without_spacing(labels + in_rows(columns, ": ") + "\n")


def drawn(position, *, symbols):
    columns, cells, foundations = position.names()
    message = freecell.Position(
        columns=[{"cards": each} for each in columns], cells=cells, foundations=foundations
    )
    return str(draw(message, symbols=symbols))


def assert_read_right_or_refused_as_rows(text, position):
    """The text holds the whole deck, so only its shape may be faulted."""
    try:
        outcome = read_as(text, position.setup).columns
    except PositionError as error:
        outcome = re.search("rows|columns, not|is not a column|are missing|is missing", str(error))
    assert isinstance(outcome, re.Match) or outcome == position.columns, text


@each_game
def test_rows_are_never_misread(along_wins, setup):
    start = Position.from_deal(1, setup)
    assert read(next(screens(start)), setup) == start
    for position in along_wins(setup, 4) if setup is STANDARD else [*along_wins(setup, 1)][::3]:
        for text in screens(position):
            assert_read_right_or_refused_as_rows(text, position)


def test_rows_after_any_first_move_are_never_misread():
    for start in map(Position.deal, range(1, 12)):
        assert read(in_rows(start.names().columns), STANDARD) == start
        for position in [
            start.play(move) for move in start.legal_moves() if move.destination.symbol in "12345678ah"
        ]:
            assert not any(read(text, STANDARD) for text in screens(position)), position


def test_columns_are_read_with_colons_and_nearly_always_without(along_wins):
    results = []
    for position in along_wins(STANDARD, 20):
        assert read(str(position), STANDARD) == position
        if sum(position.foundations) <= 44:
            results.append(read(re.sub(r"(?m)^: ?", "", str(position)), STANDARD))
            assert results[-1] in (None, position)
    assert results.count(None) < len(results) / 100


@each_game
def test_what_we_write_or_draw_reads_back_at_any_point(along_wins, setup):
    for index, position in enumerate([*along_wins(setup, 1)][::-3]):
        assert Position.parse(str(position)) == position
        screen = f"Deal 1\n\n{drawn(position, symbols=index % 2)}\n\nThe game is stuck.\nmove 12> "
        assert read_as(screen, setup) == position
        assert read(without_spacing(screen), setup) in (None, position)


@each_game
def test_a_fresh_deal_reads_in_columns_in_rows_and_as_a_deck(setup):
    for number in range(1, 12):
        columns, cells, homes = Position.from_deal(number, setup).names()
        heading = format_deal([], cells, homes).lstrip()
        deck = " ".join(["Deck:", *in_rows(columns).split(), *cells, *homes])
        for text in (format_deal(columns, cells, homes), heading + in_rows(columns), deck):
            assert read(text, setup) == Position.from_deal(number, setup), text


@pytest.mark.parametrize("given", [{}, {"free_cells": 4}, {"variant": "bakers_game"}])
def test_eight_off_as_pysol_cards_writes_it_is_known_by_its_cells(given):
    text = format_deal(*deal_names(1, Setup.of("eight_off", free_cells=7)))
    assert Position.parse(text, variant="eight_off") == Position.deal(1, variant="eight_off")
    with pytest.raises(PositionError, match="variant to eight_off"):
        Position.parse(text, **given)


@pytest.mark.parametrize("end", ["", "\n\n\n\n"])
@pytest.mark.parametrize(
    ("setup", "advice"),
    [
        *((Setup.of(columns=count), f"set columns to {count}") for count in (4, 5, 6, 7, 9, 10)),
        (Setup.of("seahaven"), "variant to seahaven_towers"),
        (Setup.of("eight_off"), "variant to eight_off"),
    ],
)
def test_another_game_s_board_is_refused_with_the_game_that_it_fits(setup, advice, end):
    for number in range(1, 8):
        with pytest.raises(PositionError, match=advice):
            Position.parse(format_deal(*deal_names(number, setup)) + end)
