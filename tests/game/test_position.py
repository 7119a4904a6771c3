import pytest
from hypothesis import given

from freecell_service.game import DECK, Position, PositionError, Setup, parse_card, parse_move
from tests.game.positions import games, seeded

COLUMNS = Position.deal(1).names().columns
PLAYED = Position.deal(1).play(parse_move("1c"))


@seeded
@given(games())
def test_play_conserves_the_cards(game):
    position = game.position
    in_play = [card for pile in (*position.columns, position.cells) for card in pile if card is not None]
    at_home = [suit + 4 * rank for suit, top in enumerate(position.foundations) for rank in range(top)]
    assert sorted(in_play + at_home) == list(DECK)


@seeded
@given(games())
def test_text_names_and_repr_give_the_position_back(game):
    position, setup = game.position, game.position.setup
    assert Position.parse(str(position)) == position
    assert Position.from_names(*position.names(), setup) == position
    assert hash(eval(repr(position))) == hash(position)


def test_names_may_be_spelt_as_people_do_and_foundations_come_in_any_order():
    position = Position.from_names(
        [["k♣", "10h"], ["J♥\ufe0f", " qh "], ["KH"], *[[]] * 5], [], ["KS", "", "9H", "KD", "QC"]
    )
    assert position.names() == (
        [["KC", "TH"], ["JH", "QH"], ["KH"], *[[]] * 5],
        [""] * 4,
        ["QC", "KD", "9H", "KS"],
    )


@pytest.mark.parametrize(
    ("cells", "free_cells", "expected"),
    [(["", "", "6S", ""], None, 4), (["", "", "6S"], 7, 7), (["", "", "6S", "", "", "", "", "", ""], 3, 3)],
)
def test_empty_cells_may_be_missing_or_spare_once_their_number_is_given(cells, free_cells, expected):
    position = Position.from_names(PLAYED.names().columns, cells, [], Setup.of(free_cells=free_cells))
    assert (len(position.cells), position.cells[2]) == (expected, parse_card("6S"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((COLUMNS[:7],), "8 columns, not 7"),
        (([*COLUMNS, []],), "8 columns, not 9"),
        ((PLAYED.names().columns,), "^6S is missing$"),
        (
            (PLAYED.names().columns, ["9C", "", "", ""]),
            r"^9C \(column 2, cell a\) is repeated, and 6S is missing$",
        ),
        ((COLUMNS, [], ["AC"]), r"AC \(column 6, the foundations\) is repeated"),
        ((COLUMNS, [], ["AC", "2C"]), "clubs have two foundations"),
        ((COLUMNS, ["", ""]), "2 cells are listed"),
        ((*PLAYED.names(), Setup.of(free_cells=2)), "6S is in cell number 3, but the game has 2"),
        (([["ZZ"], *COLUMNS[1:]],), "column 1: 'ZZ' is not a card"),
        (([[""], *COLUMNS[1:]],), "column 1: '' is not a card"),
        ((COLUMNS, ["Z" * 5000]), r"cells: 'Z{12}\.\.\.' is not a card"),
        (([[]] * 8,), "^AC, AD, AH, AS, 2C, 2D, 2H, 2S and 44 more are missing$"),
        (([["AS"] * 5000, *COLUMNS[1:]],), r"AS \(column 1, column 1, column 1 and 4998 more\)"),
    ],
)
def test_a_wrong_position_is_refused_with_its_cause(arguments, message):
    with pytest.raises(PositionError, match=message):
        Position.from_names(*arguments)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cells": (None,) * 11}, "at most 10 cells"),
        ({"cells": (52,)}, "52 is not a card"),
        ({"foundations": (0, 0, 0)}, "4 ranks"),
        ({"foundations": (0, 0, 0, -1)}, "4 ranks"),
    ],
)
def test_the_constructor_checks_too(changes, message):
    with pytest.raises(PositionError, match=message):
        Position(Position.deal(1).columns, **changes)
