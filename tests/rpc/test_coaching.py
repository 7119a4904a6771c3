"""Finishing, reasons and scores, as they come over the wire."""

import pytest

import freecell
from freecell.v1.search_pb2 import HintPurpose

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
