"""The other games of the family, through both clients and a real server."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

import freecell
from freecell import Move, Pile, Rules, Verdict, ViolationReason
from freecell.v1 import service_pb2, service_pb2_grpc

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


@pytest.mark.parametrize(
    ("reason", "cause", "call"),
    [
        ("INVALID_REQUEST", "4 to 10", lambda c: c.get_deal(1, rules=Rules(columns=11))),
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
        ("INVALID_POSITION", "seahaven", lambda c: c.solve(c.get_deal(1, rules=SEAHAVEN).position)),
        ("INVALID_POSITION", "eight_off", lambda c: c.solve(c.get_deal(1, rules=EIGHT_OFF).position)),
    ],
)
def test_what_does_not_fit_the_game_is_refused(client, reason, cause, call):
    with pytest.raises(freecell.InvalidRequestError, match=cause) as refusal:
        call(client)
    assert refusal.value.reason == reason


class Older(service_pb2_grpc.FreeCellServiceServicer):
    """Like a server from before variants: it ignores a deal's rules, and refuses a game's new ones."""

    def GetDeal(self, request, context):
        return service_pb2.GetDealResponse(deal={"number": request.number})

    def PickDeal(self, request, context):
        return service_pb2.PickDealResponse(deal={"number": 1})

    def StreamDeals(self, request, context):
        yield service_pb2.StreamDealsResponse(deals=[{"number": request.first}])

    def ValidateGame(self, request, context):
        rules = request.game.rules
        return service_pb2.ValidateGameResponse(legal=not (rules.variant or rules.HasField("columns")))


@pytest.fixture(scope="module")
def older():
    server = grpc.server(ThreadPoolExecutor(1))
    service_pb2_grpc.add_FreeCellServiceServicer_to_server(Older(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    with freecell.Client(f"127.0.0.1:{port}") as client:
        yield client
    server.stop(None)


@pytest.mark.parametrize("rules", [*GAMES, Rules(free_cells=2)])
def test_an_older_server_s_standard_deal_is_never_taken_for_another_game_s(older, rules):
    for call in (
        older.get_deal,
        older.pick_deal,
        lambda one, rules: [*older.stream_deals(one, 1, rules=rules)],
    ):
        with pytest.raises(freecell.InvalidRequestError, match="too old"):
            call("key" if call == older.pick_deal else 1, rules=rules)


def test_an_older_server_s_pick_is_never_taken_for_one_by_score(older):
    with pytest.raises(freecell.InvalidRequestError, match="too old"):
        older.pick_deal(min_score=90)


def test_the_standard_game_still_works_across_releases(older, server_address):
    assert older.get_deal(7, rules=Rules(variant="VARIANT_FREECELL", columns=8, auto_play=2)).number == 7
    with freecell.Client(server_address) as newer:
        assert older.validate_game(newer.get_deal(7)).legal
