import itertools

import pytest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game
from pysol_cards.random_base import RandomBase

from freecell.v1 import game_pb2 as pb
from freecell_service.game import Position, Variant, format_deal
from tests.rpc.calls import LAST_DEAL, call

DEAL_1 = {"deal_number": 1}
LAST_KING = {"columns": [{"cards": ["KS"]}] + [{}] * 7, "foundations": ["KC", "KD", "KH", "QS"]}


def columns_of(position):
    return [list(column.cards) for column in position.columns]


@pytest.mark.parametrize("number", [1, 617, 2**31, LAST_DEAL])
def test_a_deal_has_the_published_layout(stub, number):
    text = Game("freecell", number, RandomBase.DEALS_MS).calc_layout_string(CardRenderer(True))
    deal = call(stub, "GetDeal", number=number).deal
    assert (deal.number, deal.text) == (number, text)
    assert columns_of(deal.position) == [line.split() for line in text.splitlines()]
    assert deal.position.cells == deal.position.foundations == [""] * 4


@pytest.mark.parametrize("variant", Variant)
def test_every_game_s_deal_is_sent_as_the_rules_lay_it_out(stub, variant):
    fewest_cells = max(variant.dealt_cells, default=-1) + 1
    for columns, cells in itertools.product(variant.column_counts, range(fewest_cells, 11, 2)):
        rules = pb.Rules(variant=f"VARIANT_{variant.name}", columns=columns, free_cells=cells)
        deal = call(stub, "GetDeal", number=617, rules=rules).deal
        names = Position.deal(617, variant=variant, columns=columns, free_cells=cells).names()
        assert (columns_of(deal.position), deal.position.cells, deal.position.foundations) == names
        assert deal.text.partition("Rules:")[0] == format_deal(*names)
        assert Position.parse(deal.text) == Position.deal(
            617, variant=variant, columns=columns, free_cells=cells
        )
        assert (deal.rules.variant, deal.rules.columns, deal.rules.free_cells) == (
            rules.variant,
            columns,
            cells,
        )


@pytest.mark.parametrize(("first", "last"), [(1, 1), (1, 250), (7, 600), (LAST_DEAL - 2, LAST_DEAL)])
def test_a_stream_has_each_deal_once_in_order(stub, first, last):
    deals = [deal for chunk in call(stub, "StreamDeals", first=first, last=last) for deal in chunk.deals]
    assert [deal.number for deal in deals] == list(range(first, last + 1))
    assert deals[-1] == call(stub, "GetDeal", number=last).deal


@pytest.mark.parametrize(
    "candidate",
    [
        {"move_text": "1A"},
        {"move": {"source": "PILE_COLUMN_1", "destination": "PILE_CELL_A"}},
        {"move": {"source": "PILE_COLUMN_1", "destination": "PILE_CELL_A", "card": "6♠", "notation": "junk"}},
    ],
)
def test_a_legal_move_comes_back_resolved(stub, candidate):
    reply = call(stub, "ValidateMove", game=DEAL_1, **candidate)
    assert reply.legal
    assert not reply.HasField("violation")
    assert reply.move == pb.Move(source=1, destination=101, count=1, card="6S", notation="1a")
    assert reply.position.cells == ["6S", "", "", ""]
    assert reply.state == pb.GAME_STATE_PLAYING


def test_an_illegal_move_is_an_answer_and_changes_nothing(stub):
    reply = call(stub, "ValidateMove", game=DEAL_1, move_text="1av2")
    assert not reply.legal
    assert (reply.violation.reason, reply.violation.max_cards) == (pb.VIOLATION_REASON_TOO_MANY_CARDS, 1)
    assert reply.violation.message
    assert reply.position == call(stub, "GetDeal", number=1).deal.position


def test_automatic_moves_are_listed(stub):
    game = {"position": LAST_KING, "rules": {"auto_play": "AUTO_PLAY_MICROSOFT"}}
    reply = call(stub, "ValidateMove", game=game, move_text="12")
    assert reply.move.notation == "12v1"
    assert [(move.notation, move.card) for move in reply.automatic_moves] == [("2h", "KS")]
    assert reply.position.foundations == ["KC", "KD", "KH", "KS"]
    assert reply.state == pb.GAME_STATE_WON


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        ({}, 1),
        ({"empty_column_move": "EMPTY_COLUMN_MOVE_LONGEST_RUN"}, 2),
        ({"empty_column_move": "EMPTY_COLUMN_MOVE_WINDOWS"}, 2),
        ({"empty_column_move": "EMPTY_COLUMN_MOVE_WINDOWS", "free_cells": 0}, 1),
        ({"empty_column_move": "EMPTY_COLUMN_MOVE_LONGEST_RUN", "supermove": "SUPERMOVE_SINGLE_CARD"}, 1),
    ],
)
def test_the_rules_reach_the_game(stub, rules, count):
    columns = [{"cards": ["KH", "KS", "QH"]}] + [{}] * 7
    game = {"position": {"columns": columns, "foundations": ["QS", "JH", "KC", "KD"]}, "rules": rules}
    assert call(stub, "ValidateMove", game=game, move_text="12").move.count == count


def test_the_three_kinds_of_start_are_one_game(stub):
    deal = call(stub, "GetDeal", number=617).deal
    starts = [{"deal_number": 617}, {"position": deal.position}, {"board_text": deal.text}]
    rest = {"moves_text": "1a 2b", "rules": {"free_cells": 2}}
    first, *others = (call(stub, "ValidateGame", game=start | rest) for start in starts)
    assert others == [first, first]
    assert (first.moves_played, len(first.position.cells)) == (2, 2)


@pytest.mark.parametrize(
    ("moves", "won", "legal", "played", "state"),
    [
        ("1a", False, True, 1, pb.GAME_STATE_PLAYING),
        ("1a ah", True, True, 2, pb.GAME_STATE_WON),
        ("1a 1h ah", False, False, 1, pb.GAME_STATE_PLAYING),
        ("1h 1h", False, False, 1, pb.GAME_STATE_WON),
    ],
)
def test_a_game_is_replayed_to_its_first_fault(stub, moves, won, legal, played, state):
    reply = call(stub, "ValidateGame", game={"position": LAST_KING, "moves_text": moves})
    assert (reply.won, reply.legal, reply.moves_played, reply.state) == (won, legal, played, state)
    assert reply.HasField("violation") != legal


def test_legal_moves_are_listed(stub):
    reply = call(stub, "ListLegalMoves", game={"position": LAST_KING, "rules": {"free_cells": 1}})
    assert sorted(move.notation for move in reply.moves) == [f"1{to}v1" for to in "2345678"] + ["1a", "1h"]
    assert reply.state == pb.GAME_STATE_PLAYING


def test_a_stuck_game_has_no_moves(stub):
    reply = call(stub, "ListLegalMoves", game={"deal_number": 1, "rules": {"free_cells": 0}})
    assert (list(reply.moves), reply.state) == ([], pb.GAME_STATE_STUCK)
