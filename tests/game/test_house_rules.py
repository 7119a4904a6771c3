"""Taking back, unlimited runs, and each auto-play rule."""

import itertools
import random
from contextlib import suppress

import pytest

from freecell_service.game import (
    App,
    AutoPlay,
    Game,
    GameError,
    IllegalMoveError,
    Move,
    NotationError,
    Pile,
    Position,
    Rules,
    Setup,
    Supermove,
    Variant,
    ViolationReason,
    parse_move,
    parse_moves,
)
from tests.game.positions import endgame, notate, table, wander

TAKE_BACK = Rules(take_back=True)
LATE = table("6S", "6C", "", "KD", "KH", "KS", "KC", "QD", cells="QH - - -", home=(4, 5, 5, 3))


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("h1", ViolationReason.WRONG_CARD),  # either red five
        ("h4", ViolationReason.WRONG_CARD),  # none
        ("h1:4D", ViolationReason.WRONG_CARD),
        ("ha:5D", ViolationReason.CELL_OCCUPIED),
        ("h1:4C", ViolationReason.WRONG_RANK),
        ("h1v2:5D", ViolationReason.TOO_MANY_CARDS),
        ("hh", ViolationReason.SAME_PILE),
        ("he:5D", ViolationReason.NO_SUCH_CELL),
    ],
)
def test_a_wrong_take_back_names_its_rule(move, reason):
    with pytest.raises(IllegalMoveError) as refused:
        LATE.play(move, TAKE_BACK)
    assert refused.value.violation.reason is reason


def test_a_card_comes_back_only_if_the_rules_allow_and_one_is_home():
    won = Position(((),) * 8, foundations=(13,) * 4)
    for position, rules, reason in (
        (LATE, Rules(), "FROM_FOUNDATION"),
        (Position.deal(1), TAKE_BACK, "SOURCE_EMPTY"),
        (won, TAKE_BACK, "GAME_ALREADY_WON"),
    ):
        with pytest.raises(IllegalMoveError) as refused:
            position.play("hb", rules)
        assert refused.value.violation.reason.name == reason
    assert not won.legal_moves(TAKE_BACK)


def test_the_card_may_be_left_out_where_only_one_fits_and_is_always_written():
    game = Game.replay(LATE, parse_moves("H1:5♥ h2"), TAKE_BACK)
    assert notate(game) == list(map(str, game.moves)) == ["h1:5H", "h2:5D"]
    with pytest.raises(NotationError, match="only a move from the foundation"):
        parse_move("1a:6S")


def test_no_automatic_move_follows_a_take_back():
    rules = Rules(auto_play=AutoPlay.ALL, take_back=True)
    back = LATE.play("h1:5H", rules)
    assert back.foundations == (4, 5, 4, 3)
    assert back.play("ab", rules).foundations == LATE.foundations


@pytest.mark.parametrize(
    ("home", "rules_that_send_it"),
    [
        ((4, 4, 4, 0), {"MICROSOFT", "SAFE", "ALL"}),
        ((4, 3, 3, 2), {"RAYMOND", "SAFE", "ALL"}),
        ((4, 4, 4, 2), {"MICROSOFT", "RAYMOND", "SAFE", "ALL"}),
        ((4, 3, 3, 1), {"ALL"}),
    ],
)
def test_which_rules_send_the_five_of_clubs_home(home, rules_that_send_it):
    position = table("5C", "KD", "KH", "KS", "KC", "QD", "QH", "QS", home=home)
    sending = {
        rule.name for rule in AutoPlay if position.play("2a", Rules(auto_play=rule)).foundations[0] == 5
    }
    assert sending == rules_that_send_it


def test_auto_play_at_the_start_runs_once():
    rules = Rules(auto_play=AutoPlay.SAFE, auto_play_at_start=True, take_back=True)
    assert sum(Game.replay(Position.deal(2), (), rules).position.foundations) == 1
    game = Game.replay(Position.deal(2), parse_moves("ha"), rules)
    assert Game.replay(game.position, (), game.rules).position.foundations == (0, 0, 0, 0)


def test_an_unlimited_run_needs_no_room():
    position = table("9H 8S 7D 6C", "TS", "KD", "KH", "KS", "KC", "QD", "QH", cells="")
    assert "12" in position.legal_moves(Rules(unlimited_runs=True))
    assert "12" not in position.legal_moves()
    with pytest.raises(GameError, match="only one of the two"):
        Rules(Supermove.SINGLE_CARD, unlimited_runs=True)


@pytest.mark.parametrize("variant", Variant)
def test_the_listed_moves_are_those_that_the_table_accepts(variant):
    rng, rules = random.Random(variant.name), Rules(take_back=True, unlimited_runs=True)
    game = wander(endgame(rng, Setup.of(variant, free_cells=2)), rules, rng, 6)
    for position in game.positions_after(range(7)):
        accepted = set()
        for source, destination, card in itertools.product(
            position.setup.piles, position.setup.piles, range(52)
        ):
            with suppress(IllegalMoveError):
                accepted.add(position.table(rules).move(Move(source, destination, 0, card)))
        assert set(position.legal_moves(rules)) == accepted
    assert any(move.source is Pile.FOUNDATION for move in accepted)
    written = parse_moves(" ".join(notate(game)), game.start.setup)
    assert Game.replay(game.start, written, rules).moves == game.moves


def test_the_profiles():
    assert App.PYSOLFC.rules() == App.AISLERIOT.rules("seahaven") == TAKE_BACK
    assert App.AISLERIOT.rules() == Rules(auto_play=AutoPlay.RAYMOND)
    assert App.KPATIENCE.rules() == Rules(auto_play=AutoPlay.SAFE, auto_play_at_start=True)
    assert [app.numbering.name for app in App] == ["PYSOLFC", "KPATIENCE", "MICROSOFT"]
