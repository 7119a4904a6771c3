"""Finishing, reasons and scores, as they come over the wire."""

import pytest

import freecell
from freecell import HintPurpose, StopReason

ENDING = "Foundations: C-J D-Q H-K S-K\n: QC KC\n: KD\n" + ":\n" * 6


@pytest.fixture
def client(server_address):
    with freecell.Client(server_address) as client:
        yield client


@pytest.mark.parametrize(("moves", "can_finish"), [("", False), ("1a", True), ("1a 1h ah 2h", False)])
def test_every_answer_about_a_position_says_whether_it_can_finish(client, moves, can_finish):
    assert client.validate_game(ENDING, moves).can_finish is can_finish
    assert client.list_legal_moves(ENDING, moves).can_finish is can_finish
    assert client.validate_move(ENDING, "dh", moves=moves).can_finish is can_finish


def test_a_legal_move_is_followed_by_what_holds_after_it(client):
    assert client.validate_move(ENDING, "1a").can_finish


def test_a_violation_names_its_cards(client):
    for violation in (client.validate_move(617, "12").violation, client.validate_game(617, "12").violation):
        assert (violation.card, violation.target) == ("JD", "KS")
    violation = client.validate_move(617, "ab").violation
    assert (violation.card, violation.target) == ("", "")


def test_a_hint_has_a_reason_just_when_it_has_a_move(client):
    hint = client.get_hint(ENDING, "1a")
    assert (hint.moves_to_win, hint.purpose) == (3, HintPurpose.HINT_PURPOSE_FINISH)
    assert hint.purpose_card == hint.move.card
    assert hint.explanation.endswith("can go straight there.")
    assert [field.name for field, _ in client.get_hint(11982).ListFields()] == ["verdict"]


def test_a_score_is_set_only_for_a_deal_that_is_proved_winnable(client):
    for rating, score_stopped in [
        (client.rate_deal(11982), StopReason.STOP_REASON_UNSPECIFIED),
        (client.rate_deal(617, max_states=5), StopReason.STOP_REASON_STATE_LIMIT),
    ]:
        assert (rating.HasField("score"), rating.score_stopped) == (False, score_stopped)
    assert 1 <= client.rate_deal(617).score <= 100


def test_a_score_does_not_wait_for_the_proofs_about_cells(client):
    rating = client.rate_deal(1, max_states=1000)
    assert not rating.exact
    assert rating.score == client.rate_deal(1).score > 0


@pytest.mark.parametrize(("low", "high"), [(95, 0), (0, 5), (30, 31)])
def test_a_pick_keeps_to_its_bounds(client, low, high):
    deal = client.pick_deal("key", min_score=low, max_score=high)
    assert low <= deal.score == client.rate_deal(deal.number).score <= (high or 100)


def test_a_pick_without_bounds_is_not_scored(client):
    assert not client.pick_deal("key").HasField("score")


@pytest.mark.parametrize(
    ("terms", "field"),
    [
        ({"min_score": -1}, "min_score"),
        ({"max_score": 101}, "max_score"),
        ({"min_score": 60, "max_score": 40}, "min_score"),
        ({"max_score": 100, "rules": freecell.Rules(columns=9)}, "max_score"),
    ],
)
def test_bad_bounds_are_refused(client, terms, field):
    with pytest.raises(freecell.InvalidRequestError) as caught:
        client.pick_deal(**terms)
    assert (caught.value.reason, caught.value.field) == ("INVALID_REQUEST", field)
