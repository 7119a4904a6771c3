"""A board carries its game: in its `Rules:` line, in JSON and in its title."""

import json
from dataclasses import replace
from itertools import product

import pytest

from freecell_service.game import (
    STANDARD_RULES,
    STANDARD_SETUP,
    App,
    AutoPlay,
    GameError,
    Position,
    PositionError,
    Rules,
    Setup,
    Supermove,
    Variant,
    format_deal,
    options,
)
from freecell_service.solver import Shortcut, ruleset_of

DEAL = Position.deal(10)
COLUMNS = DEAL.names().columns
TEXT = format_deal(COLUMNS)
BAKERS = Position.deal(10, variant="bakers-game", free_cells=2)
HOUSE_RULES = [
    Rules(limit, auto_play, take_back=take_back, unlimited_runs=unlimited, auto_play_at_start=at_start)
    for (limit, unlimited), auto_play, take_back, at_start in product(
        [(Supermove.STANDARD, True), *product(Supermove, [False])], AutoPlay, [False, True], [False, True]
    )
]


def test_the_table_has_the_defaults_and_every_field():
    assert options.resolve({}) == (STANDARD_SETUP, STANDARD_RULES)
    assert {each.name for each in options.OPTIONS} == {*options.values_of(*options.resolve({})), "app"}


@pytest.mark.parametrize("variant", Variant)
def test_a_board_states_just_the_rules_that_can_change_a_verdict(variant):
    position = Position.deal(1, variant=variant)
    for rules in HOUSE_RULES if variant in (Variant.FREECELL, Variant.EIGHT_OFF) else HOUSE_RULES[::9]:
        is_harmless = Shortcut.IGNORE_AUTO_PLAY in ruleset_of(position.setup, rules).shortcuts
        loosely = {"variant": variant, "take_back": rules.take_back, "unlimited_runs": rules.unlimited_runs}
        kept = options.resolve(loosely)[1] if is_harmless else rules
        assert Position.parse_with_rules(position.text(rules)) == (position, kept)


def test_the_line_comes_last_and_only_where_it_is_needed():
    assert "Rules" not in DEAL.text(App.KPATIENCE.rules())
    assert BAKERS.text(Rules(take_back=True)).endswith("\nRules: variant=bakers-game cells=2 take-back\n")
    from_start = Rules(auto_play=AutoPlay.ALL, auto_play_at_start=True)
    assert DEAL.text(from_start).endswith("\nRules: auto-play=all auto-play-at-start\n")
    assert DEAL.play("1a").text(from_start).endswith("\nRules: auto-play=all\n")


def test_a_position_alone_never_drops_a_house_rule():
    with pytest.raises(PositionError, match=r"house rules \(unlimited-runs\).*parse_with_rules"):
        Position.parse(TEXT + "Rules: unlimited-runs")


def test_the_request_wins_over_the_board_and_so_does_its_app():
    text = TEXT + "Rules: variant=bakers-game cells=2 take-back unlimited-runs"
    stated = Rules(take_back=True, unlimited_runs=True)
    assert Position.read(text, {"free_cells": 3})[1:] == (Setup.of("bakers-game", free_cells=3), stated)
    assert Position.read(text, {"variant": Variant.FREECELL})[1:] == (Setup.of(free_cells=2), stated)
    assert Position.read(text, {"take_back": False})[2] == Rules(unlimited_runs=True)
    assert Position.read(text, {"app": App.AISLERIOT})[2] == replace(
        App.AISLERIOT.rules(), unlimited_runs=True
    )


@pytest.mark.parametrize(
    "text",
    [
        TEXT + "RULES: VARIANT=BAKERS-GAME CELLS=2",
        TEXT + "\nrules : free_cells = 2, variant=bakers_game, no-take-back # mine\n\n",
        TEXT + '"Rules:";"variant=bakers\u2013game";"cells=2";;;\r\n',
        "Rules: variant=bakers-game cells=2\n" + TEXT,
        f"Baker's Game #10, two cells\n{TEXT}Rules: variant=bakers-game cells=2",
        json.dumps(COLUMNS) + "\nRules: variant=bakers-game cells=2",
        json.dumps({"columns": COLUMNS, "variant": "Baker's Game", "free_cells": 2}),
        json.dumps({"columns": COLUMNS, "rules": {"variant": "VARIANT_BAKERS_GAME", "freeCells": 2}}),
        json.dumps(
            {"deal": {"position": {"columns": COLUMNS}, "rules": {"variant": "bakers_game", "cells": 2}}}
        ),
        str({"columns": COLUMNS, "free_cells": [None, None], "rules": "variant=bakers-game cells=2"}),
    ],
)
def test_ways_to_state_the_rules(text):
    assert Position.parse(text) == BAKERS


@pytest.mark.parametrize(
    "title",
    [
        *(f"{name} #10" for each in list(Variant)[1:] for name in (each.title, each.peer_name)),
        *[
            "bakers game deal 10",
            "Baker\u2019s Game 10",
            "# BAKER'S GAME",
            "8-off 10",
            "Sea Haven",
            "Penguin",
        ],
        *["Relaxed FreeCell 10", "Two-cell FreeCell", "Game 10, with 3 free cells", "Beleaguered Castle"],
    ],
)
def test_a_title_of_another_game_is_never_passed_over(title):
    for board in (TEXT, json.dumps(COLUMNS)):
        with pytest.raises(PositionError, match=r"line 1: .* names another game"):
            Position.parse(f"{title}\n{board}")


@pytest.mark.parametrize("title", ["Deal 8 of FreeCell", "Game 7 Free Cell", "Daily challenge by J. Baker"])
def test_other_titles_are_only_titles(title):
    assert Position.parse(f"{title}\n{TEXT}") == DEAL


def test_json_is_read_with_its_escapes():
    symbols = str.maketrans("CDHS", "♣♦♥♠")
    assert (
        Position.parse(json.dumps([[card.translate(symbols) for card in each] for each in COLUMNS])) == DEAL
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT + "Rules: jokers-wild", "line 9: 'jokers-wild' is not a rule"),
        (TEXT + "Rules: cells=11", "line 9: cells must be from 0 to"),
        (TEXT + "Rules: cells", "line 9: cells must be from 0 to"),
        (TEXT + "Rules: take-back=maybe", "line 9: write take-back or no-take-back"),
        (TEXT + "Rules: cells=1 cells=2", "cells is given twice"),
        (TEXT + "Rules: cells=1\nRules: take-back", "line 10: the rules were already given on line 9"),
        (TEXT + "Rules: variant=forecell columns=7", "the board's rules: columns must be 8"),
        (f"Eight Off\n{TEXT}Rules: variant=bakers-game", "names another game"),
        (json.dumps({"columns": COLUMNS, "rules": {"jokers": 2}}), "'jokers' is not a rule"),
        (json.dumps({"columns": COLUMNS, "moves_text": "1a"}), "has moves"),
        (json.dumps(COLUMNS).replace("KS", "KX"), r"^array \d: 'KX' is not a card"),
        (json.dumps(COLUMNS, indent=1)[:-20], r"line 6\d: this is not valid JSON"),
        (json.dumps(COLUMNS) * 2, "several positions"),
        ('{"a": [' * 2000, "nested too deeply|not valid JSON"),
        ('{"name": "x", "tags": []}', "not a board in a form that we read"),
        (
            "(define (problem one) (:domain freecell)\n(:init (on c3 ca)))",
            "not a board in a form that we read",
        ),
        (
            "(define (problem one)\n(:objects c3 ca sa c2)\n" + "(value c3 n3)\n" * 300,
            "not a board in a form",
        ),
        ('{"panels": [{"id": 1}]}', "not a board in a form that we read"),
        (": 2C AC\n: 2D AD\n: 2H AH\n: 2S AS", "smaller deck.*'Foundations: C-J D-J H-J S-J'"),
    ],
)
def test_what_cannot_be_read_is_named(text, message):
    with pytest.raises(PositionError, match=message):
        Position.parse(text)


@pytest.mark.parametrize(("variant", "cells"), [("eight-off", 7), ("seahaven", 3), ("forecell", 5)])
def test_kpatience_deals_to_cells_only_in_its_presets(variant, cells):
    with pytest.raises(GameError, match=r"KPatience deals .* only with"):
        Position.deal(1, variant=variant, free_cells=cells, numbering="kpatience")
