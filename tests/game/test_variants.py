"""What differs between the games of the family."""

import pickle

import pytest

from freecell_service.game import (
    AutoPlay,
    GameError,
    GameState,
    IllegalMoveError,
    Move,
    NotationError,
    Pile,
    Position,
    PositionError,
    Rules,
    Setup,
    Supermove,
    Variant,
)
from tests.game.positions import table

COLUMNS = ("KS QS JS TS", "9S", "9C", "", "", "QD JC", "KC", "2H")


def violation(position, move, rules=None):
    with pytest.raises(IllegalMoveError) as refusal:
        position.play(move, rules or Rules())
    return refusal.value.violation


@pytest.mark.parametrize(
    ("variant", "move", "reason", "words"),
    [
        ("BAKERS_GAME", "31", "WRONG_SUIT", "needs the 10 of clubs"),
        ("BAKERS_GAME", "27", "WRONG_RANK", "needs the 10 of spades"),
        ("BAKERS_GAME", "64v2", "NOT_A_RUN", "in one suit"),
        ("FORECELL", "21", "WRONG_COLOR", "both are black"),
        ("FORECELL", "24", "KINGS_ONLY", "only a king"),
        ("FORECELL", "14v2", "NOT_A_RUN", "alternating"),
        ("EIGHT_OFF", "14v3", "KINGS_ONLY", "queen of spades"),
        ("EIGHT_OFF", "14v4", "TOO_MANY_CARDS", "only 2"),
    ],
)
def test_each_game_names_its_own_rule(variant, move, reason, words):
    found = violation(table(*COLUMNS, cells="-", variant=Variant[variant]), move)
    assert found.reason.name == reason
    assert words in found.message


@pytest.mark.parametrize("supermove", [Supermove.STANDARD, Supermove.WINDOWS_XP])
def test_empty_columns_carry_nothing_where_only_kings_fill_them(supermove):
    columns, rules = ("QS JS TS", "KS", "", "", "AC", "AD", "AH", "KH"), Rules(supermove)
    assert not table(*columns, cells="-", variant=Variant.BAKERS_GAME).play("12", rules).columns[0]
    kings_only = table(*columns, cells="-", variant=Variant.BAKERS_GAME_KINGS_ONLY)
    assert violation(kings_only, "12", rules).max_cards == 2


def test_an_empty_column_is_no_way_out_without_a_king():
    columns = ("", "9C", "9D", "9H", "9S", "5C", "5D", "5H")
    assert table(*columns, cells="").state() is GameState.PLAYING
    assert table(*columns, cells="", variant=Variant.FORECELL).state() is GameState.STUCK


@pytest.mark.parametrize("variant", [Variant.BAKERS_GAME, Variant.FORECELL])
def test_by_suit_auto_play_sends_every_card_that_can_go(variant):
    position = table("5H", "KC", "KD", "KH", "QC", "QD", "QH", "KS", home=(0, 0, 4, 0), variant=variant)
    turn = position.turn(Move(Pile.COLUMN_2, Pile.CELL_A), Rules(auto_play=AutoPlay.MICROSOFT))
    assert bool(turn.automatic_moves) == (variant is Variant.BAKERS_GAME)


def test_a_column_that_the_game_lacks_is_no_move_at_all():
    assert Position.deal(1, columns=9).play(Move(Pile.COLUMN_9, Pile.CELL_A)).cells[0] is not None
    with pytest.raises(NotationError, match="no column 9: this game has 8"):
        Position.deal(1).play(Move(Pile.COLUMN_9, Pile.CELL_A))


@pytest.mark.parametrize("name", ["seahaven", "SEAHAVEN_TOWERS", "Seahaven Towers", "seahaven-towers"])
def test_a_variant_has_our_name_and_fc_solve_s(name):
    assert Setup.of(name) == Setup(Variant.SEAHAVEN_TOWERS, 10, 4)


@pytest.mark.parametrize("variant", Variant)
def test_a_variant_is_found_by_its_title(variant):
    assert Variant.named(variant.title) is variant


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ({"variant": "klondike"}, "no variant 'klondike': choose from freecell, "),
        ({"variant": 2}, "no variant '2'"),
        ({"columns": 3}, "from 4 to 13, not 3"),
        ({"columns": "8"}, "from 4 to 13, not '8'"),
        ({"columns": 8.0}, "from 4 to 13, not 8.0"),
        ({"variant": "eight_off", "columns": 9}, "must be 8 in Eight Off"),
    ],
)
def test_a_game_that_does_not_exist_is_refused(game, message):
    with pytest.raises(GameError, match=message):
        Position.deal(1, **game)


@pytest.mark.parametrize(
    ("board", "game", "advice"),
    [
        (Setup.of("seahaven"), Setup.of(), "columns to 10 or the variant to seahaven_towers"),
        (Setup.of(columns=6), Setup.of("bakers_game"), "set columns to 6$"),
        (Setup.of(columns=6), Setup.of("forecell"), "set the variant to freecell and columns to 6$"),
        (Setup.of(), Setup.of("seahaven"), "set the variant to freecell$"),
        (Setup.of("eight_off"), Setup.of(), "the variant to eight_off"),
    ],
)
def test_a_board_of_another_game_is_refused_with_what_it_would_fit(board, game, advice):
    with pytest.raises(PositionError, match=advice):
        Position.from_names(*Position.from_deal(1, board).names(), game)


@pytest.mark.parametrize("variant", Variant)
def test_a_position_keeps_its_game_through_play_and_pickling(variant):
    position = Position.deal(1, variant=variant, free_cells=8)
    after = pickle.loads(pickle.dumps(position.play(position.legal_moves()[0])))
    assert after.setup == Setup.of(variant, free_cells=8)


def test_the_same_cards_in_another_game_are_another_position():
    assert (
        len({Position.deal(1), Position.deal(1, variant="bakers_game"), Position.deal(1, free_cells=3)}) == 3
    )
