"""The other games of the family, through both clients and a real server."""

import pytest

import freecell
from freecell import Move, Pile, Rules, Verdict, ViolationReason

SEAHAVEN, EIGHT_OFF = Rules(variant="VARIANT_SEAHAVEN_TOWERS"), Rules(variant="VARIANT_EIGHT_OFF")
GAMES = [SEAHAVEN, EIGHT_OFF, Rules(variant="VARIANT_BAKERS_GAME", columns=9), Rules(columns=6, free_cells=8)]


@pytest.mark.parametrize("rules", GAMES)
def test_a_deal_brings_its_rules_to_every_call(client, rules):
    deal = client.pick_deal("key", rules=rules)
    assert [deal] == [client.get_deal(deal.number, rules=rules)]
    assert [deal] == list(client.stream_deals(deal.number, deal.number, rules=rules))
    assert (deal.rules.columns, deal.rules.free_cells) == (
        len(deal.position.columns),
        len(deal.position.cells),
    )
    assert deal.text.startswith("Freecells:") == any(deal.position.cells)
    solution = client.solve(deal).solution
    assert client.validate_game(deal, solution.moves).won
    assert client.validate_game(deal.text, solution.text, rules=rules).won
    assert client.validate_game(deal.position, solution.text, rules=deal.rules).won
    assert client.get_hint(deal).move in client.list_legal_moves(deal).moves
    [verdict] = client.solve_deals(numbers=[deal.number], rules=rules)
    assert verdict.verdict == Verdict.VERDICT_SOLVABLE


def test_rules_override_a_deal_s_one_field_at_a_time(client):
    deal = client.get_deal(1, rules=SEAHAVEN)
    position = client.validate_game(deal, rules=Rules(free_cells=6)).position
    assert (len(position.columns), list(position.cells)) == (10, [*deal.position.cells, "", ""])
    assert deal.rules.free_cells == 4


def test_unlimited_runs_replace_a_deal_s_limit(client):
    deal = client.get_deal(1, rules=Rules(variant="VARIANT_BELEAGUERED_CASTLE"))
    assert client.validate_game(deal, rules=Rules(unlimited_runs=True)).rules.unlimited_runs


@pytest.mark.parametrize("variant", freecell.Variant.values()[1:])
def test_a_deal_played_as_another_variant_keeps_only_its_unusual_ways_of_play(client, variant):
    def ways(rules):
        return rules.build, rules.fill, rules.supermove

    deal = client.get_deal(1, rules=Rules(variant=variant))
    for other in (Rules(variant="VARIANT_BAKERS_GAME"), Rules(variant="VARIANT_STREETS_AND_ALLEYS")):
        usual = client.get_deal(1, rules=other).rules
        assert ways(client.validate_game(deal, rules=other).rules) == ways(usual)
    unusual = Rules(build="BUILD_ANY_SUIT", fill="FILL_NONE", supermove="SUPERMOVE_WINDOWS_XP")
    as_variant = Rules(variant=variant, columns=deal.rules.columns, free_cells=deal.rules.free_cells)
    replay = client.validate_game(client.get_deal(1, rules=unusual), rules=as_variant)
    assert ways(replay.rules) == ways(unusual)


def test_the_new_piles_and_violations(client):
    assert client.validate_move(1, "10a", rules=SEAHAVEN).move.source == Pile.PILE_COLUMN_10
    assert client.validate_move(1, "1k", rules=EIGHT_OFF).move.destination == Pile.PILE_CELL_K
    board = "Foundations: C-K D-K H-9 S-T\n: KS JH\n: KH QS\n: QH JS TH\n" + ":\n" * 5
    turns = [client.validate_move(board, move, rules=EIGHT_OFF) for move in ("12", "14")]
    assert [turn.violation.reason for turn in turns] == [
        ViolationReason.VIOLATION_REASON_WRONG_SUIT,
        ViolationReason.VIOLATION_REASON_KINGS_ONLY,
    ]


@pytest.mark.parametrize("move", ["7a", Move(source=Pile.PILE_COLUMN_7, destination=Pile.PILE_CELL_A)])
def test_a_column_that_the_game_lacks_is_no_move(client, move):
    with pytest.raises(freecell.InvalidMoveError, match="6"):
        client.validate_move(1, move, rules=Rules(columns=6))
    with pytest.raises(freecell.InvalidMoveError) as refusal:
        client.validate_game(1, [move], rules=Rules(columns=6))
    assert refusal.value.field in ("game.moves_text", "game.moves[0]")


def test_a_position_or_a_text_that_is_passed_back_is_the_same_game(client):
    for rules in (SEAHAVEN, Rules(free_cells=0), Rules(variant="VARIANT_BAKERS_GAME", columns=7)):
        deal = client.get_deal(1, rules=rules)
        for start in (deal, deal.position, deal.text):
            replay = client.validate_game(start)
            assert (replay.position, replay.rules) == (deal.position, deal.rules)
        assert (
            client.validate_game(deal.position, rules=Rules(free_cells=5)).rules.variant == deal.rules.variant
        )
    assert not client.get_deal(1, rules=Rules(take_back=True)).position.HasField("rules")


def test_an_app_gives_a_deal_its_rules_but_no_other_cards(client):
    deal = client.get_deal(100_000)
    replay = client.validate_game(deal, rules=Rules(app="APP_PYSOLFC"))
    assert (replay.position, replay.rules.take_back) == (deal.position, True)


@pytest.mark.parametrize(
    "call",
    [
        lambda client, text: client.validate_game(1, text),
        lambda client, text: client.validate_game(1, ["1a", text]),
        lambda client, text: client.validate_move(1, text),
        lambda client, text: client.solve(text),
        lambda client, text: [*client.solve_many([text])],
        lambda client, text: client.identify_deal(text),
        lambda client, text: client.pick_deal(text),
    ],
)
def test_a_lone_surrogate_is_an_invalid_request(client, call):
    with pytest.raises(freecell.InvalidRequestError, match="not valid Unicode"):
        call(client, "1a \ud800")


def without_rules(deal):
    deal.position.ClearField("rules")
    return deal.position


@pytest.mark.parametrize(
    ("reason", "cause", "call"),
    [
        ("INVALID_REQUEST", "4 to 13", lambda c: c.get_deal(1, rules=Rules(columns=14))),
        ("INVALID_REQUEST", "10 in Seahaven", lambda c: c.solve(1, rules=Rules(variant=5, columns=8))),
        ("INVALID_REQUEST", "no value 99", lambda c: c.get_deal(1, rules=Rules(variant=99))),
        ("INVALID_REQUEST", "cell g", lambda c: c.pick_deal(rules=Rules(variant=4, free_cells=6))),
        ("INVALID_REQUEST", "cell g", lambda c: [*c.solve_deals(1, 2, rules=Rules(variant=4, free_cells=6))]),
        (
            "INVALID_REQUEST",
            "difficulty",
            lambda c: c.pick_deal(difficulty="easy", rules=Rules(free_cells=3)),
        ),
        ("INVALID_DEAL_NUMBER", "not shuffled", lambda c: c.get_deal(-1, rules=EIGHT_OFF)),
        ("INVALID_DEAL_NUMBER", "not shuffled", lambda c: [*c.solve_deals(numbers=[-2], rules=SEAHAVEN)]),
        ("INVALID_POSITION", "seahaven", lambda c: c.solve(without_rules(c.get_deal(1, rules=SEAHAVEN)))),
        ("INVALID_POSITION", "eight_off", lambda c: c.solve(without_rules(c.get_deal(1, rules=EIGHT_OFF)))),
    ],
)
def test_what_does_not_fit_the_game_is_refused(client, reason, cause, call):
    with pytest.raises(freecell.InvalidRequestError, match=cause) as refusal:
        call(client)
    assert refusal.value.reason == reason
