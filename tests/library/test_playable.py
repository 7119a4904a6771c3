"""Whatever a search returns can be played from the position that it was given, and is about its rules."""

import random

import pytest
from google.protobuf import json_format

import freecell
from freecell_service import (
    App,
    AutoPlay,
    EmptyColumnMove,
    Position,
    Rules,
    Supermove,
    Variant,
    Verdict,
    analyze_moves,
    decide_deals,
    hint,
    prove,
    review,
    solve,
    verify,
)
from freecell_service.game import Pile, Setup
from tests.game.positions import endgame

FROM_START = Rules(auto_play=AutoPlay.ALL, auto_play_at_start=True)


def random_rules(rng):
    unlimited = rng.random() < 0.25
    return Rules(
        Supermove.STANDARD if unlimited else rng.choice(list(Supermove)),
        rng.choice(list(AutoPlay)),
        rng.choice(list(EmptyColumnMove)),
        take_back=rng.random() < 0.6,
        unlimited_runs=unlimited,
        auto_play_at_start=rng.random() < 0.7,
    )


def positions_of_a_game(rng, rules):
    """A start, before and after its auto-play, and what a card taken back or any other move makes of it."""
    variant = rng.choice([Variant.FREECELL, Variant.FREECELL, *Variant])
    start = endgame(rng, Setup.of(variant, free_cells=rng.randint(1, 3)))
    moves = start.legal_moves(rules)
    backs = [move for move in moves if move.source is Pile.FOUNDATION]
    return [start, start.begin(rules), *(start.play(move, rules) for move in [*backs[:1], *moves[:1]])]


def ends_in(position, moves, rules):
    for move in moves:
        position = position.play(move, rules)
    return position.begin(rules)


@pytest.mark.parametrize("seed", range(4))
def test_every_answer_replays_from_its_position(seed):
    rng, wins = random.Random(seed), 0
    for rules in (random_rules(rng) for _ in range(12)):
        for position in positions_of_a_game(rng, rules):
            answer = solve(position, rng.choice(["any", "short", "shortest"]), rules=rules, max_states=20_000)
            if answer.verdict is not Verdict.SOLVABLE:
                continue
            assert ends_in(position, answer.moves, rules).is_won, (position, rules)
            assert decide_deals([position], rules=rules)["verdict"][0] == "solvable"
            if answer.moves:
                wins += 1
                legal = position.legal_moves(rules)
                assert hint(position, [], rules=rules).move in legal
                analysis = analyze_moves(position, rules=rules, max_states=2000)
                assert {each.move for each in analysis.moves} == set(legal)
                assert review(position, answer.moves, rules=rules, max_states=200).won
    assert wins > 15


def test_a_deal_gets_its_opening_auto_play_once_whoever_asks_for_it():
    rules, deal = App.KPATIENCE.rules(), Position.deal(3)
    moves = solve(deal, rules=rules).moves
    assert deal.begin(rules) != deal
    assert ends_in(deal, moves, rules).is_won
    assert ends_in(deal.begin(rules), moves, rules).is_won


def test_a_game_that_the_opening_auto_play_wins_has_no_shorter_win():
    position = Position.parse("Foundations: C-J D-K H-K S-K\n: KC QC" + "\n:" * 7)
    answer = solve(position, "shortest", rules=FROM_START)
    assert (answer.verdict, answer.moves, answer.shortest) == (Verdict.SOLVABLE, (), True)


def test_a_certificate_holds_only_for_rules_that_allow_no_more_than_its_own():
    by_auto_play = prove(Position.deal(98714), rules=FROM_START).certificate
    assert verify(by_auto_play, rules=FROM_START).rules == Rules(auto_play=AutoPlay.ALL)
    assert verify(by_auto_play, rules=FROM_START)
    assert verify(by_auto_play).holds is False
    assert not verify(by_auto_play, rules=Rules(auto_play=AutoPlay.ALL, take_back=True))
    standard = prove(Position.deal(1, free_cells=0)).certificate
    assert verify(standard, rules=FROM_START)
    assert not verify(standard, rules=Rules(unlimited_runs=True))
    assert not verify(standard, rules=Rules(take_back=True))


def test_the_client_s_types_are_refused_with_the_way_to_convert_them(server_address):
    with freecell.Client(server_address) as client:
        message = client.get_deal(10, rules=freecell.Rules(variant="VARIANT_BAKERS_GAME")).position
        with pytest.raises(TypeError, match="MessageToJson"):
            solve(message)
        position = Position.parse(json_format.MessageToJson(message))
        assert position == Position.deal(10, variant="bakers-game")
        with pytest.raises(TypeError, match=r"str\(position\)"):
            client.solve(position)
        assert client.validate_game(str(position)).position == message
        for call in (solve, hint, prove, Position.legal_moves):
            with pytest.raises(TypeError, match="convert the client's"):
                call(position, rules=freecell.Rules())
        for call in (client.solve, client.get_deal):
            with pytest.raises(TypeError, match="convert the library's"):
                call(1, rules=Rules())
