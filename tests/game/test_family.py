"""Building by rank, columns that stay empty and wide tables."""

from dataclasses import replace

import pytest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game as PySolGame
from pysol_cards.random_base import RandomBase

from freecell_service.game import (
    App,
    AutoPlay,
    Build,
    Fill,
    GameError,
    IllegalMoveError,
    NotationError,
    Pile,
    Position,
    PositionError,
    Rules,
    Setup,
    Supermove,
    Variant,
    ViolationReason,
    format_deal,
    options,
    parse_move,
    parse_moves,
)
from tests.game.positions import table

BY_RANK = [each for each in Variant if each.build is Build.ANY_SUIT]
WIDEST = Setup.of(columns=13, free_cells=10)


def board_of(variant, number, numbering=RandomBase.DEALS_MS):
    return PySolGame(variant.peer_name, number, numbering).calc_layout_string(CardRenderer(True))


@pytest.mark.parametrize("variant", BY_RANK)
def test_deals_are_those_of_pysol_cards(variant):
    for numbering, theirs in (("microsoft", RandomBase.DEALS_MS), ("pysolfc", RandomBase.DEALS_PYSOLFC)):
        for number in range(32_001, 32_030):
            dealt = Position.deal(number, variant=variant, numbering=numbering)
            assert Position.parse(board_of(variant, number, theirs), variant=variant) == dealt


def test_building_and_filling_never_change_the_deal():
    position = Position.deal(1, build="any-suit", fill=Fill.NONE)
    assert position.columns == Position.deal(1).columns
    assert position.key != Position.deal(1).key
    assert str(position).endswith("\nRules: build=any-suit fill=none\n")
    assert Position.parse(str(position.play("1a"))).setup == Setup.of(build=Build.ANY_SUIT, fill="none")


@pytest.mark.parametrize(
    ("move", "reason", "words"),
    [
        ("13v1", ViolationReason.COLUMN_STAYS_EMPTY, "stays empty"),
        ("16", ViolationReason.WRONG_RANK, "needs any 8"),
        ("15", ViolationReason.TOO_MANY_CARDS, "only 2 can move"),
        ("65v2", ViolationReason.NOT_A_RUN, "go down in rank"),
    ],
)
def test_violations(move, reason, words):
    position = table("9H 8H 7D", "9D", "", "", "TH", "2C 5C", "KC", "KS", cells="-")
    position = replace(position, build=Build.ANY_SUIT, fill=Fill.NONE)
    assert "12" in position.legal_moves()
    with pytest.raises(IllegalMoveError, match=words) as caught:
        position.play(move)
    assert caught.value.violation.reason is reason


def test_one_card_moves_at_a_time_unless_the_rules_say_otherwise():
    position = table(
        "8H 7D", "9D", "", "", "TH", "5C", "KC", "KS", cells="", variant=Variant.STREETS_AND_ALLEYS
    )
    assert "12" not in position.legal_moves()
    assert "12" not in position.legal_moves(Rules(take_back=True, auto_play_at_start=True).after(1))
    assert "12" in position.legal_moves(Rules(Supermove.STANDARD))
    assert "12" in position.legal_moves(Rules(unlimited_runs=True))
    assert Position.parse_with_rules(str(position))[1] == Rules(Supermove.SINGLE_CARD)
    assert Position.parse_with_rules(str(position).rstrip() + " unlimited-runs")[1] == Rules(
        unlimited_runs=True
    )


def test_by_rank_every_auto_play_rule_is_stated():
    text = Position.deal(1, build="any_suit").text(Rules(auto_play=AutoPlay.RAYMOND))
    assert text.endswith("\nRules: auto-play=raymond build=any-suit\n")


def test_every_move_of_the_widest_table_reads_back():
    position = Position.from_deal(1, WIDEST)
    texts = {position.notation(move): move[:2] for move in position.legal_moves()}
    assert {"1l", "10-a", "13-m"} < texts.keys()
    assert [move[:2] for move in parse_moves(" ".join(texts), WIDEST)] == list(texts.values())
    assert Position.deal(1, columns=10).notation(parse_move("10a", WIDEST)) == "10a"


@pytest.mark.parametrize(
    ("text", "piles"),
    [
        ("1-12", (1, 12)),
        ("11-2", (11, 2)),
        ("12", (1, 2)),
        ("110", (1, 10)),
        ("121", (12, 1)),
        ("1112", (11, 12)),
        ("13H", (13, Pile.FOUNDATION)),
        ("11->3v2", (11, 3)),
        ("Move a card from stack 12 to freecell 9", (13, Pile.CELL_M)),
    ],
)
def test_moves_with_one_reading(text, piles):
    assert parse_move(text, WIDEST)[:2] == piles


@pytest.mark.parametrize("text", ["111", "112", "113v2"])
@pytest.mark.parametrize("columns", [11, 13])
def test_a_move_with_two_readings_is_refused(text, columns):
    with pytest.raises(NotationError, match=f"write 1-{text[1:3]} or 11-{text[2]}"):
        parse_move(text, Setup.of(columns=columns))


def test_a_wide_board_may_number_its_columns_and_hides_no_moves():
    position = Position.deal(1, variant="bakers_dozen")
    for label in ("{}.", "Column {}:"):
        lines = [" ".join([label.format(at), *cards]) for at, cards in enumerate(position.names().columns, 1)]
        assert Position.parse("\n".join(lines), variant="bakers_dozen") == position
    with pytest.raises(PositionError, match="these are moves"):
        Position.parse(f"1-12 11-2 13-h\n{position}")


def test_the_new_games_boards_are_not_taken_for_freecell():
    castle = board_of(Variant.BELEAGUERED_CASTLE, 1)
    for given in ({}, {"free_cells": 0}):
        with pytest.raises(PositionError, match="variant=beleaguered-castle"):
            Position.parse(castle, **given)
    assert Position.parse(f"{castle}Rules: variant=freecell").setup == Setup.of()
    with pytest.raises(PositionError, match="variant to bakers_dozen"):
        Position.parse(board_of(Variant.BAKERS_DOZEN, 1))
    with pytest.raises(PositionError, match="variant=streets-and-alleys"):
        Position.parse("Streets & Alleys #1\n" + board_of(Variant.STREETS_AND_ALLEYS, 1))


def test_unlimited_runs_in_the_request_replace_a_board_s_limit():
    board = options.values_of(*options.resolve({"variant": Variant.BELEAGUERED_CASTLE}))
    assert options.resolve({"unlimited_runs": True}, board)[1] == Rules(unlimited_runs=True)


def test_another_variant_in_the_request_brings_its_own_ways_of_play():
    board = options.values_of(*options.resolve({"variant": Variant.BAKERS_GAME, "fill": Fill.NONE}))
    assert options.resolve({"variant": Variant.FREECELL}, board)[0] == Setup.of(fill=Fill.NONE)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("der_katz", "two decks"),
        ("Double FreeCell", "two decks"),
        ("penguin", "wrap"),
        ("fan", "18 columns"),
        ("relaxed_freecell", "unlimited_runs"),
        *(
            (name, "is not played")
            for name in ("citadel", "cruel", "die_schlange", "good_measure", "simple_simon")
        ),
    ],
)
def test_other_relatives_are_refused_by_name(name, cause):
    with pytest.raises(GameError, match=cause):
        Variant.named(name)


@pytest.mark.parametrize("variant", BY_RANK)
def test_no_app_has_the_games_built_by_rank(variant):
    for app in App:
        with pytest.raises(GameError, match=variant.title):
            options.resolve({"variant": variant, "app": app})


@pytest.mark.parametrize("variant", BY_RANK)
def test_a_deal_s_text_reads_back_at_every_width(variant):
    for columns in variant.column_counts:
        position = Position.deal(1, variant=variant, columns=columns)
        assert Position.parse(format_deal(*position.names()), variant=variant, columns=columns) == position


def test_a_deal_whose_rows_have_the_shape_of_its_columns_needs_its_colons():
    game = {"variant": Variant.BELEAGUERED_CASTLE, "columns": 7}
    with pytest.raises(PositionError, match="columns or its rows"):
        Position.parse(format_deal(*Position.deal(1, **game).names()).replace("\n: ", "\n"), **game)
