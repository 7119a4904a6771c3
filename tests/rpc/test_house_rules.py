"""House rules, long numbers, reviews and rated layouts on the wire."""

import pytest

import freecell
from freecell import Rules
from tests.analysis.test_picking import candidates
from tests.rpc.calls import call, refusal

PYSOLFC = {"numbering": "NUMBERING_PYSOLFC"}


@pytest.fixture
def client(server_address):
    with freecell.Client(server_address) as client:
        yield client


def test_a_deal_names_every_rule(client):
    deal = client.get_deal(2, rules=Rules(app="APP_KPATIENCE", take_back=True))
    assert {field.name for field, _ in deal.rules.ListFields()} == set(Rules.DESCRIPTOR.fields_by_name) - {
        "app",
        "goal",
    }
    assert not any(deal.position.foundations)
    assert any(client.validate_game(deal).position.foundations)
    assert len(client.get_deal(2).rules.ListFields()) == len(deal.rules.ListFields())


def test_only_a_number_beyond_int64_is_sent_as_text(server, client):
    assert call(server.stub, "GetDeal", long_number="#11,982").deal == client.get_deal(11982)
    deal = client.get_deal(10**20, rules=Rules(**PYSOLFC))
    assert (deal.number, deal.long_number) == (0, str(10**20))
    assert client.validate_game(deal).position == deal.position
    assert client.rate_deal(deal) == client.rate_deal(deal.text)


def test_a_range_follows_the_numbering(client):
    numbers = range(2**63 - 40, 2**63)
    results = client.solve_deals(numbers[0], numbers[-1], rules=Rules(app="APP_PYSOLFC"), concurrency=2)
    assert [each.number for each in results] == list(numbers)


def test_a_pick_is_won_under_the_callers_rules(client):
    rules = Rules(auto_play="AUTO_PLAY_ALL", auto_play_at_start=True)
    key = next(key for key in map(str, range(50_000)) if next(candidates(key, 2000)) == 1941)
    for terms in ({}, {"min_score": 1}):
        assert client.pick_deal(key, max_number=2000, **terms).number == 1941
        assert client.pick_deal(key, max_number=2000, rules=rules, **terms).number != 1941


def test_a_review_stops_at_an_illegal_move(client):
    review = client.review_game(1, "3a 6d 1a")
    assert [each.move.notation for each in review.moves] == ["3a", "6d"]
    assert review.violation.reason == freecell.ViolationReason.VIOLATION_REASON_CELL_OCCUPIED


@pytest.mark.parametrize(
    ("rpc", "fields", "reason"),
    [
        ("GetDeal", {"number": 1, "long_number": "1"}, "INVALID_REQUEST"),
        ("GetDeal", {"long_number": str(10**19)}, "INVALID_DEAL_NUMBER"),
        ("GetDeal", {"long_number": "9" * 100_000, "rules": PYSOLFC}, "INVALID_DEAL_NUMBER"),
        ("GetDeal", {"number": -1, "rules": PYSOLFC}, "INVALID_DEAL_NUMBER"),
        ("GetDeal", {"number": 1, "rules": {"app": 99}}, "INVALID_REQUEST"),
        ("GetDeal", {"number": 1, "rules": {"unlimited_runs": True, "supermove": 2}}, "INVALID_REQUEST"),
        ("PickDeal", {"max_number": 2**31, "rules": {"app": "APP_KPATIENCE"}}, "INVALID_DEAL_NUMBER"),
        ("Solve", {"game": {"long_deal_number": ""}}, "INVALID_DEAL_NUMBER"),
        ("RateDeal", {"number": 1, "game": {"deal_number": 1}}, "INVALID_REQUEST"),
        ("RateDeal", {"game": {"deal_number": 1, "moves_text": "1a"}}, "INVALID_REQUEST"),
        ("RateDeal", {"game": {"deal_number": 1, "rules": {"free_cells": 3}}}, "INVALID_REQUEST"),
    ],
    ids=range(11),
)
def test_what_is_refused(server, rpc, fields, reason):
    assert refusal(server.stub, rpc, **fields).reason == reason
