import grpc
import pytest
from google.rpc import error_details_pb2, status_pb2

from freecell.v1 import error_reason_pb2, game_pb2, service_pb2
from freecell.v1.service_pb2_grpc import FreeCellServiceStub
from freecell_service.core import SERVICE
from freecell_service.core.calls.errors import Reason
from freecell_service.game import GameError, Position
from freecell_service.solver import Solver
from tests.local_server import local_server
from tests.rpc.calls import LAST_DEAL, Refusal, call, refusal
from tests.servers import DIRECT

GAME = {"deal_number": 1}
MOVE = {"source": "PILE_COLUMN_1", "destination": "PILE_CELL_A"}
BACK_AND_FORTH = [{"source": 101, "destination": 102}, {"source": 102, "destination": 101}]
BOARD = str(Position.deal(1))
GAME_RPCS = [
    "ValidateMove",
    "ListLegalMoves",
    "Solve",
    "GetHint",
    "AnalyzeMoves",
    "FindLosingMove",
    "ProveLoss",
]


def game(**fields):
    return {"game": GAME | fields}


def position(first_card="JD", **fields):
    columns = Position.deal(1).names().columns
    columns[0][0] = first_card
    return {"columns": [{"cards": cards} for cards in columns]} | fields


def with_unknown_field(message):
    message.MergeFromString(b"\xf8\x07\x01")  # field 127
    return message


def padded(text, size):
    return text + " " * (size - len(text))


# The RPC, its request, and what the message must name.
REFUSALS = {
    "INVALID_DEAL_NUMBER": [
        ("GetDeal", {}, "number"),
        ("GetDeal", {"number": -3}, "-3"),
        ("RateDeal", {"number": LAST_DEAL + 1}, "number"),
        ("Solve", game(deal_number=0), "game.deal_number"),
        ("StreamDeals", {"first": -1, "last": 5}, "first"),
        ("SolveDeals", {"first": 1, "last": LAST_DEAL + 1}, "last"),
        ("SolveDeals", {"first": 1}, "last"),
        ("SolveDeals", {"numbers": [1] * 5000 + [-7]}, "-7"),
        ("PickDeal", {"max_number": 0}, "max_number"),
    ],
    "INVALID_POSITION": [
        ("Solve", {"game": {"position": position("9C")}}, "JD"),
        ("Solve", {"game": {"position": position("Z" * 100_000)}}, "ZZ"),
        ("Solve", {"game": {"position": position(cells=["", ""])}}, "game.position"),
        ("ValidateGame", {"game": {"position": {}}}, "columns"),
        ("ValidateGame", {"game": {"position": {"columns": [{"cards": [""] * 5000}]}}}, "far more"),
        ("ValidateGame", {"game": {"board_text": ""}}, "game.board_text"),
        ("IdentifyDeal", {"board_text": BOARD.replace("JD", "9C")}, "9C"),
    ],
    "INVALID_MOVE": [
        ("ValidateMove", game() | {"move_text": "9z"}, "9z"),
        ("ValidateMove", game() | {"move_text": ""}, "move_text"),
        ("ValidateMove", game() | {"move_text": "1a 2b"}, "move_text"),
        ("ValidateMove", game() | {"move_text": "12v0"}, "move_text"),
        ("ValidateMove", game() | {"move": {"source": 1}}, "destination"),
        ("ValidateMove", game() | {"move": MOVE | {"count": -1}}, "count"),
        ("ValidateMove", game() | {"move": MOVE | {"card": "ZZ"}}, "ZZ"),
        ("ValidateGame", game(moves=[MOVE, {"destination": 1}]), "game.moves[1]"),
        ("ValidateGame", game(moves_text="1a 1a " + "é" * 9000), "game.moves_text"),
    ],
    "ILLEGAL_MOVE": [(rpc, game(moves_text="1a 2a"), "game.moves_text") for rpc in GAME_RPCS],
    "TOO_LARGE": [
        ("ValidateGame", game(moves=[MOVE] * 10_001), "10,000"),
        ("ValidateGame", game(moves_text="1a " * 10_001), "10,000"),
        ("Solve", game(moves_text="#" + "é" * 64 * 1024), "game.moves_text"),
        ("ValidateMove", game() | {"move_text": padded("1a", 128 * 1024 + 1)}, "move_text"),
        ("Solve", {"game": {"board_text": padded(BOARD, 16 * 1024 + 1)}}, "game.board_text"),
        ("IdentifyDeal", {"board_text": padded(BOARD, 16 * 1024 + 1)}, "board_text"),
        ("SolveDeals", {"numbers": [1] * 100_001}, "numbers"),
        ("PickDeal", {"key": "é" * 129}, "key"),
        ("ValidateGame", game(moves_text="1" * 2**21), "2,097,152 bytes"),
    ],
    "INVALID_REQUEST": [
        *((rpc, {}, "deal_number") for rpc in [*GAME_RPCS, "ValidateGame"]),
        ("ValidateMove", game(), "move_text"),
        ("IdentifyDeal", {}, "board_text"),
        ("Solve", game(moves=[MOVE], moves_text="2b"), "not both"),
        ("StreamDeals", {"first": 2, "last": 1}, "first"),
        ("SolveDeals", {}, "numbers"),
        ("SolveDeals", {"first": 1, "last": 2, "numbers": [3]}, "numbers"),
        ("SolveDeals", {"numbers": [1], "rules": {"free_cells": -1}}, "free_cells"),
        ("Solve", game(rules={"free_cells": 11}), "free_cells"),
        ("Solve", game() | {"budget": {"max_states": 0}}, "budget.max_states"),
        ("GetHint", game() | {"budget": {"time_limit": {}}}, "budget.time_limit"),
        ("RateDeal", {"number": 1, "budget": {"time_limit": {"seconds": 1, "nanos": -1}}}, "time_limit"),
        *(
            ("Solve", game(rules={name: 99}), name)
            for name in ("supermove", "auto_play", "empty_column_move")
        ),
        ("Solve", game() | {"solution_kind": 99}, "solution_kind"),
        ("ValidateMove", game() | {"move": MOVE | {"source": 14}}, "source"),
        ("PickDeal", {"difficulty": 99}, "difficulty"),
        ("PickDeal", {"difficulty": "DIFFICULTY_IMPOSSIBLE"}, "IMPOSSIBLE"),
        ("Solve", {"game": with_unknown_field(game_pb2.Game(**GAME))}, "127"),
        ("Solve", game(rules=with_unknown_field(game_pb2.Rules())), "game.rules"),
        ("SolveDeals", {"numbers": [1], "rules": with_unknown_field(game_pb2.Rules())}, "127"),
    ],
}


@pytest.mark.parametrize(
    ("reason", "rpc", "fields", "named"),
    [(reason, *case) for reason in REFUSALS for case in REFUSALS[reason]],
)
def test_a_bad_request_is_refused_with_its_cause(stub, reason, rpc, fields, named):
    refused = refusal(stub, rpc, **fields)
    assert (refused.code, refused.reason) == (grpc.StatusCode.INVALID_ARGUMENT, reason)
    assert named in refused.message
    assert len(refused.message) < 300


def test_requests_at_the_limits_are_served(stub):
    moves = [MOVE, *BACK_AND_FORTH * 5000][:10_000]
    assert call(stub, "ValidateGame", **game(moves=moves)).moves_played == 10_000
    assert call(stub, "ValidateGame", **game(moves_text=padded("1a", 128 * 1024))).moves_played == 1
    assert call(stub, "IdentifyDeal", board_text=padded(BOARD, 16 * 1024)).numbers == [1]
    assert call(stub, "PickDeal", key="é" * 128, max_number=1).deal.number == 1
    chunks = stub.SolveDeals(service_pb2.SolveDealsRequest(numbers=[LAST_DEAL] * 100_000))
    assert next(chunks).results[0].number == LAST_DEAL
    chunks.cancel()


def test_an_error_travels_as_error_info_and_as_plain_trailers(stub):
    refused = refusal(stub, "Solve", **game(moves_text="1a 2a"))
    status = status_pb2.Status.FromString(refused.trailers.pop("grpc-status-details-bin"))
    info = error_details_pb2.ErrorInfo()
    assert status.details[0].Unpack(info)
    assert (status.code, status.message) == (refused.code.value[0], refused.message)
    assert (info.reason, dict(info.metadata)) == (
        "ILLEGAL_MOVE",
        {"index": "1", "violation": "CELL_OCCUPIED", "field": "game.moves_text"},
    )
    assert refused.trailers == {
        "freecell-error-reason": "ILLEGAL_MOVE",
        "freecell-error-index": "1",
        "freecell-error-violation": "CELL_OCCUPIED",
        "freecell-error-field": "game.moves_text",
    }


def test_the_reasons_are_those_of_the_contract():
    assert [f"ERROR_REASON_{reason.name}" for reason in Reason] == error_reason_pb2.ErrorReason.keys()[1:]


def send_bytes(server, rpc, data):
    with pytest.raises(grpc.RpcError) as caught:
        list(server.channel.unary_stream(f"/{SERVICE.full_name}/{rpc}")(data, timeout=60))
    return Refusal.of(caught.value)


@pytest.mark.parametrize("rpc", SERVICE.methods_by_name)
def test_malformed_bytes_are_refused(server, rpc):
    refused = send_bytes(server, rpc, b"\xff\xff\xff")
    assert (refused.code, refused.reason) == (grpc.StatusCode.INVALID_ARGUMENT, "INVALID_REQUEST")
    assert f"{rpc}Request" in refused.message


def test_text_that_is_not_utf8_is_refused(server):
    assert send_bytes(server, "PickDeal", b"\x0a\x01\xff").reason == "INVALID_REQUEST"


def test_an_oversized_message_is_refused_and_the_server_carries_on(server):
    refused = refusal(server.stub, "PickDeal", key="k" * 5 * 2**20)
    assert (refused.code, refused.reason) == (grpc.StatusCode.RESOURCE_EXHAUSTED, None)
    assert "larger than max" in refused.message
    assert server.is_serving()
    assert "Traceback" not in server.log()


@pytest.mark.parametrize(
    ("rpc", "fields", "method"),
    [("Solve", game(), "solve"), ("SolveDeals", {"first": 1, "last": 9}, "solve_deals")],
)
def test_a_bug_is_told_to_the_log_and_not_to_the_caller(monkeypatch, caplog, rpc, fields, method):
    def fail(*_):
        raise GameError("the moves do not win the game")

    with local_server(warm=False) as address, grpc.insecure_channel(address, DIRECT) as channel:
        monkeypatch.setattr(Solver, method, fail)
        stub = FreeCellServiceStub(channel)
        refused = refusal(stub, rpc, **fields)
        assert call(stub, "GetDeal", number=1).deal.number == 1
    assert (refused.code, refused.reason) == (grpc.StatusCode.INTERNAL, "INTERNAL")
    assert "do not win" not in refused.message
    assert "do not win" in caplog.text
