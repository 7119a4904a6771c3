"""Goals and the ways to build and fill, as they come over the wire."""

import pytest

import freecell
from freecell import GameState, Goal, Rules, Verdict, ViolationReason


@pytest.fixture
def client(server_address):
    with freecell.Client(server_address) as client:
        yield client


def an_ace(max_moves):
    return Rules(goal=Goal(cards=["AC", "AD"], count=1, max_moves=max_moves))


@pytest.mark.parametrize(
    ("limit", "state", "reason"),
    [
        (3, GameState.GAME_STATE_PLAYING, 0),
        (2, GameState.GAME_STATE_OUT_OF_MOVES, ViolationReason.VIOLATION_REASON_OUT_OF_MOVES),
    ],
)
def test_every_call_counts_the_moves_that_are_left(client, limit, state, reason):
    rules, can_finish = an_ace(limit), not reason
    listed = client.list_legal_moves(1, "6a 6b", rules=rules)
    for answer in (
        listed,
        client.validate_game(1, "6a 6b", rules=rules),
        client.validate_move(1, "6b", moves="6a", rules=rules),
    ):
        assert (answer.state, answer.can_finish) == (state, can_finish)
    assert bool(listed.moves) is can_finish
    replay = client.validate_game(1, "6a 6b 6h", rules=rules)
    assert (replay.won, replay.violation.reason, replay.rules.goal) == (can_finish, reason, rules.goal)


def test_solve_has_only_the_moves_that_are_left(client):
    assert client.solve(1, "6a", rules=an_ace(3)).verdict == Verdict.VERDICT_SOLVABLE
    assert client.solve(1, "1a", rules=an_ace(3)).verdict == Verdict.VERDICT_UNSOLVABLE


@pytest.mark.parametrize(
    "goal",
    [
        Goal(cards=["AC"], count=2),
        Goal(cards=["AC", "AC"]),
        Goal(cards=["1Z"]),
        Goal(count=-1),
        Goal(max_moves=-1),
    ],
)
def test_a_bad_goal_is_an_invalid_request(client, goal):
    with pytest.raises(freecell.InvalidRequestError) as caught:
        client.validate_game(1, rules=Rules(goal=goal))
    assert (type(caught.value), caught.value.field) == (freecell.InvalidRequestError, "game.rules.goal")


def test_calls_refuse_what_they_do_not_cover(client):
    with pytest.raises(freecell.InvalidRequestError, match="no certificate"):
        client.prove_loss(1, rules=an_ace(1))
    for rules in (an_ace(None), Rules(build="BUILD_ANY_SUIT"), Rules(fill="FILL_NONE")):
        with pytest.raises(freecell.InvalidRequestError, match="is rated"):
            client.rate_deal(1, rules=rules)
    for variant in ("VARIANT_BELEAGUERED_CASTLE", "VARIANT_BAKERS_DOZEN"):
        with pytest.raises(freecell.InvalidRequestError, match="are identified"):
            client.identify_deal(client.get_deal(1, rules=Rules(variant=variant)).text)


def test_a_deal_brings_its_goal_and_play_until_they_are_replaced(client):
    deal = client.get_deal(1, rules=Rules(fill="FILL_KING", goal=an_ace(5).goal))
    for start in (deal, deal.text):
        assert client.validate_game(start).rules == deal.rules
        assert client.validate_game(start, rules=Rules(goal=Goal(cards=["KS"]))).rules.goal == Goal(
            cards=["KS"], count=1
        )
        assert not client.validate_game(start, rules=Rules(goal=Goal())).rules.HasField("goal")
        assert (
            client.validate_game(start, rules=Rules(variant="VARIANT_BAKERS_GAME")).rules.build
            == freecell.Build.BUILD_SAME_SUIT
        )
    assert client.validate_game(deal.position).rules.fill == freecell.Fill.FILL_KING
