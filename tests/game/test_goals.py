"""Goals and limits in the plain rules, and how they are written."""

import json
import pickle
import random
from collections import Counter
from dataclasses import replace

import pytest

from freecell_service.game import (
    DECK,
    AutoPlay,
    Build,
    Game,
    GameError,
    GameState,
    Goal,
    IllegalMoveError,
    Pile,
    Position,
    PositionError,
    Rules,
    Setup,
    Supermove,
    ViolationReason,
    parse_moves,
)
from freecell_service.game.text.goal_text import read_goal, write_goal
from tests.game.positions import endgame, table

DEAL = Position.deal(1)
NINES = "9C 9D 9H 9S"
TO_AN_ACE = parse_moves("6a 6b 6h")


def test_a_goal_is_a_value():
    goal = Goal(NINES, 3, 40)
    assert goal == Goal(["9s", "9♥", "9D", 32], 3, 40) == pickle.loads(pickle.dumps(goal)) == eval(repr(goal))
    assert Goal() == Goal(DECK, 52) == Rules().goal
    assert [goal.is_met(each) for each in ((9, 9, 8, 13), (9, 8, 8, 13))] == [True, False]


@pytest.mark.parametrize(
    ("goal", "is_whole"),
    [(Goal(), True), (Goal("KC KD KH KS 2C"), True), (Goal(count=51), False), (Goal("KC KD KH"), False)],
)
def test_a_whole_win_is_met_by_nothing_less(goal, is_whole):
    assert goal.is_whole_win is is_whole is not goal.is_met((13, 13, 13, 12))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("AC", 2), "from 1 to its 1 cards, not 2"),
        (("AC", 0), "not 0"),
        (("AC ac",), "AC twice"),
        (("1Z",), "'1Z' is not a card"),
        (([52],), "52 is not a card"),
        (([],), "at least one card"),
        ((DECK, None, -1), "max_moves must be from 0"),
    ],
)
def test_a_goal_that_makes_no_sense_is_refused(arguments, cause):
    with pytest.raises(GameError, match=cause):
        Goal(*arguments)


@pytest.mark.parametrize(
    ("goal", "played", "reason", "state"),
    [
        (Goal("AC AD", 1, 3), 3, ViolationReason.GAME_ALREADY_WON, GameState.WON),
        (Goal("AC AD", 1, 2), 2, ViolationReason.OUT_OF_MOVES, GameState.OUT_OF_MOVES),
        (Goal(max_moves=0), 0, ViolationReason.OUT_OF_MOVES, GameState.OUT_OF_MOVES),
    ],
)
def test_no_move_follows_the_end(goal, played, reason, state):
    game, violation = Game.replay_legal_part(DEAL, [*TO_AN_ACE, *parse_moves("1c")], Rules(goal=goal))
    assert (len(game.moves), violation.reason, game.is_won) == (played, reason, state is GameState.WON)
    assert (game.position.state(game.rules_now), game.position.legal_moves(game.rules_now)) == (state, [])
    with pytest.raises(IllegalMoveError):
        game.position.play("1c", game.rules_now)


def test_automatic_moves_are_free_and_go_on_past_the_goal():
    rules = Rules(auto_play=AutoPlay.ALL, goal=Goal("AC", max_moves=2))
    game = Game.replay(DEAL, TO_AN_ACE[:2], rules)
    assert game.is_won
    assert game.position == Game.replay(DEAL, TO_AN_ACE[:2], replace(rules, goal=Goal())).position
    assert sum(game.position.foundations) > 1
    assert [game.rules_at(count).goal.max_moves for count in range(3)] == [2, 1, 0]


def fewest_moves_home(position, rules):
    level, count = {position}, 0
    while level and not any(rules.goal.is_met(each.foundations) for each in level):
        moves = ((each, move) for each in level for move in each.legal_moves(rules))
        level = {each.play(move, rules) for each, move in moves if move.destination is Pile.FOUNDATION}
        count += 1
    return count if level else None


def test_it_can_finish_just_where_few_enough_moves_home_meet_the_goal():
    rng, seen = random.Random(1), Counter()
    for _ in range(120):
        position = endgame(rng, Setup.of(build=rng.choice(list(Build))))
        cards = rng.sample(DECK[32:], rng.randint(1, 12))
        rules = Rules(auto_play=rng.choice(list(AutoPlay)), goal=Goal(cards, rng.randint(1, len(cards))))
        fewest = fewest_moves_home(position, rules)
        assert position.can_finish_under(rules) is bool(fewest)
        for limit in (fewest - 1, fewest) if fewest else ():
            limited = replace(rules, goal=rules.goal.within(limit))
            assert position.can_finish_under(limited) is (limit == fewest), position.text(limited)
        seen[min(fewest, 3) if fewest else fewest] += 1
    assert seen.keys() == {None, 0, 1, 2, 3}


def test_distinct_moves_reach_each_other_position_once():
    position = table("KS QH", "KC", "", "", "QD JC", "AD", "2D", "TD", cells="3D - -")
    every, distinct = (
        [position.play(move).key for move in position.legal_moves(distinct=each)] for each in (False, True)
    )
    assert len(distinct) == len(set(distinct)) < len(every)
    assert set(distinct) == set(every) - {position.key} != set(every)


@pytest.mark.parametrize(
    ("goal", "spellings"),
    [
        (Goal("AC AD AH AS"), ["4-aces", "aces", "Four Aces", "4xA", "AC,AD,AH,AS"]),
        (Goal(NINES, 3), ["3-nines", "three nines", "3x9", "3 of 9c 9d 9h 9s"]),
        (Goal(count=30), ["30-cards"]),
        (Goal(DECK[2::4], 5), ["5-hearts"]),
        (Goal("TH KS"), ["TH+KS", "10♥ ks"]),
        (Goal("2C QH", 1), ["1-of-2C+QH"]),
        (Goal(), ["52-cards", "all"]),
    ],
)
def test_a_goal_s_spellings(goal, spellings):
    assert write_goal(goal) == spellings[0]
    assert set(map(read_goal, spellings)) == {goal}


@pytest.mark.parametrize(
    "text", ["", "9", "30", "5-aces", "0-aces", "AC+AC", "jokers", "3-of-", "2 of hearts"]
)
def test_what_is_no_goal_is_refused(text):
    with pytest.raises(GameError, match="goal"):
        read_goal(text)


def test_under_a_limit_a_board_states_auto_play_and_runs_too():
    rules = Rules(Supermove.SINGLE_CARD, AutoPlay.RAYMOND, goal=Goal("2C TH KS", 2))
    assert DEAL.text(rules).endswith("\nRules: goal=2-of-2C+TH+KS\n")
    limited = replace(rules, auto_play_at_start=True, goal=rules.goal.within(0))
    assert Position.parse_with_rules(DEAL.text(limited)) == (DEAL, limited)
    with pytest.raises(PositionError, match="within=5"):
        Position.parse(DEAL.text(Rules(goal=Goal(max_moves=5))))


def test_an_answer_in_json_has_the_moves_that_are_left():
    def read(goal, **answer):
        position = {"columns": DEAL.names().columns}
        return Position.parse_with_rules(
            json.dumps({"position": position, "rules": {"goal": goal}, **answer})
        )[1].goal

    goal = {"cards": NINES.split(), "count": 3, "maxMoves": 40}
    assert read(goal) == Goal(NINES, 3, 40)
    for played in (15, "15", 15.0):
        assert read(goal, state="GAME_STATE_PLAYING", movesPlayed=played) == Goal(NINES, 3, 25)
    with pytest.raises(PositionError, match="moves-played must be from 0 to 40"):
        read(goal, state="GAME_STATE_PLAYING", moves_played=None)
    assert read({"cards": [], "count": 0, "max_moves": 0}) == Goal(max_moves=0)
    with pytest.raises(PositionError, match="'seconds' is not a rule"):
        read({"seconds": 60})
