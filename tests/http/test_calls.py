"""Every RPC over HTTP, in each protocol. The browser's tests call it with Connect's own client."""

import json
import struct

import pytest
from google.protobuf import json_format
from openapi_spec_validator import validate

from freecell.v1 import service_pb2 as pb
from freecell_service.core import METHODS
from tests.http.calls import JSON, PREFIX, connect, fetch, post
from tests.rpc.calls import AMPLE, HARD_GAME, LAST_DEAL, call
from tests.servers import server_process, wait_until

GAME = {"game": {"deal_number": 617}}
HARD = json_format.MessageToDict(pb.SolveRequest(game=HARD_GAME, budget=AMPLE))
REQUESTS = {
    "GetDeal": {"number": 617},
    "PickDeal": {"key": "a day"},
    "ValidateMove": GAME | {"move_text": "12"},
    **dict.fromkeys(["ValidateGame", "ListLegalMoves", "Solve", "GetHint"], GAME),
    "AnalyzeMoves": {"game": {"deal_number": 1}},
}


@pytest.fixture
def address(server):
    return server.http_address


def enveloped(message):
    data = message.SerializeToString()
    return struct.pack(">BI", 0, len(data)) + data


def envelopes(body):
    while body:
        flags, length = struct.unpack_from(">BI", body)
        yield flags, body[5 : 5 + length]
        body = body[5 + length :]


@pytest.mark.parametrize("rpc", REQUESTS)
def test_every_protocol_gives_grpcs_answer(server, address, rpc):
    expected, request = call(server.stub, rpc, **REQUESTS[rpc]), METHODS[rpc].request_type(**REQUESTS[rpc])
    assert json_format.Parse(post(address, rpc, REQUESTS[rpc]).body, type(expected)()) == expected
    binary = post(address, rpc, request.SerializeToString(), {"content-type": "application/proto"})
    assert expected.FromString(binary.body) == expected
    web = post(address, rpc, enveloped(request), {"content-type": "application/grpc-web+proto"})
    assert list(envelopes(web.body)) == [(0, binary.body), (0x80, b"grpc-status: 0\r\n")]


def test_json_takes_either_spelling_and_writes_every_field(address):
    reply = post(
        address, "ValidateGame", b'\xef\xbb\xbf{"game": {"dealNumber": "617", "moves_text": "12"}}'
    ).json()
    assert (reply["legal"], reply["movesPlayed"]) == (False, 0)


def test_a_stream_is_a_chunk_a_line_or_an_envelope(address):
    lines = post(address, "SolveDeals", {"first": 1, "last": 300}).body.splitlines()
    assert [int(each["number"]) for line in lines for each in json.loads(line)["results"]] == list(
        range(1, 301)
    )
    request = enveloped(pb.StreamDealsRequest(first=1, last=5))
    *chunks, end = envelopes(
        post(address, "StreamDeals", request, {"content-type": "application/connect+proto"}).body
    )
    assert [deal.number for _, data in chunks for deal in pb.StreamDealsResponse.FromString(data).deals] == [
        1,
        2,
        3,
        4,
        5,
    ]
    assert end == (2, b"{}")


def test_a_stream_that_fails_later_ends_in_an_error_line(address):
    reply = post(address, "StreamDeals", {"first": 1, "last": LAST_DEAL}, {"connect-timeout-ms": "1000"})
    assert json.loads(reply.body.splitlines()[-1])["error"]["code"] == "deadline_exceeded"


def test_the_largest_requests_fit_in_json(address):
    back_and_forth = [{"source": f"PILE_CELL_{a}", "destination": f"PILE_CELL_{b}"} for a, b in ("AB", "BA")]
    moves = [{"source": 1, "destination": 101}, *back_and_forth * 5000][:10_000]
    moves = [move | {"count": 1, "card": "6S", "notation": "ab"} for move in moves]
    assert (
        post(address, "ValidateGame", {"game": {"dealNumber": 1, "moves": moves}}).json()["movesPlayed"]
        == 10_000
    )
    refused = post(address, "SolveDeals", {"numbers": [str(LAST_DEAL)] * 99_999 + [0]})
    assert refused.reason == "INVALID_DEAL_NUMBER"


@pytest.mark.parametrize(
    ("body", "reason", "named"),
    [
        ('{"game": {"deal_number": 0}}', "INVALID_DEAL_NUMBER", "game.deal_number"),
        ('{"game": {"deal_number": 1, "rules": {"freecells": 0}}}', "INVALID_REQUEST", "freecells"),
        ('{"game": {"deal_number": 1, "rules": {"supermove": "MINE"}}}', "INVALID_REQUEST", "MINE"),
        ('{"game": {"deal_number": 1, "dealNumber": 2}}', "INVALID_REQUEST", "twice"),
        ('{"game": {"deal_number": 1.5}}', "INVALID_REQUEST", "1.5"),
        ('{"game": {"deal_number": 1e999}}', "INVALID_REQUEST", "SolveRequest"),
        ('{"game": {"board_text": "\\ud800"}}', "INVALID_REQUEST", "SolveRequest"),
        ('{"game": {"\\ud800": 1}}', "INVALID_REQUEST", "SolveRequest"),
        (
            '{"game": {"dealNumber": 1, "rules": {"autoPlay": true}}}',
            "INVALID_REQUEST",
            "AUTO_PLAY_MICROSOFT",
        ),
        ('{"game": {"moves": [{"source": 1.5}]}}', "INVALID_REQUEST", "source must be a name"),
        ('{"game": {"dealNumber": 1, "rules": []}}', "INVALID_REQUEST", "rules must be an object"),
        ('{"game": 617}', "INVALID_REQUEST", "SolveRequest"),
        ('{"game": [], "budget": {"timeLimit": 5}}', "INVALID_REQUEST", "SolveRequest"),
        (b"\xff", "INVALID_REQUEST", "utf-8"),
        ("", "INVALID_REQUEST", "Expecting value"),
        ("[]", "INVALID_REQUEST", "object"),
        ("[" * 100_000, "INVALID_REQUEST", "nested"),
        ('"\\' * 500_000, "INVALID_REQUEST", "SolveRequest"),
        ('{"game": {"moves": [' + "{}," * 50_000 + "{}]}}", "TOO_LARGE", "12,000 objects"),
        ("[]" * 50_000, "TOO_LARGE", "12,000 objects"),
        (" " * 3 * 2**20, "TOO_LARGE", "2,097,152 bytes"),
    ],
    ids=lambda value: repr(value[:60]),
)
def test_bad_json_is_refused_with_its_cause(address, body, reason, named):
    reply = post(address, "Solve", body)
    assert (reply.status, reply.reason, reply.json()["code"]) == (400, reason, "invalid_argument")
    assert named in reply.json()["message"]
    assert len(reply.json()["message"]) < 300


def test_an_error_travels_in_each_protocols_own_way(address):
    request = enveloped(pb.StreamDealsRequest())
    [(_, trailers)] = envelopes(
        post(address, "StreamDeals", request, {"content-type": "application/grpc-web"}).body
    )
    assert {b"grpc-status: 3", b"freecell-error-field: first"} <= set(trailers.splitlines())
    [(_, end)] = envelopes(
        post(address, "StreamDeals", request[:-1], {"content-type": "application/connect+proto"}).body
    )
    assert json.loads(end)["metadata"] == {"freecell-error-reason": ["INVALID_REQUEST"]}


@pytest.mark.parametrize(
    ("body", "code", "number"),
    [
        (b"", "unimplemented", 12),
        (enveloped(pb.StreamDealsRequest(first=1, last=1)) * 2, "unimplemented", 12),
        (b"\1\0\0\0\0", "internal", 13),
        (b"\0\0", "invalid_argument", 3),
    ],
    ids=["no message", "two messages", "unannounced compression", "half an envelope"],
)
def test_wrong_framing_gets_the_codes_of_connects_conformance_cases(address, body, code, number):
    [(_, end)] = envelopes(
        post(address, "StreamDeals", body, {"content-type": "application/connect+proto"}).body
    )
    assert json.loads(end)["error"]["code"] == code
    [(_, trailers)] = envelopes(post(address, "GetDeal", body, {"content-type": "application/grpc-web"}).body)
    assert b"grpc-status: %d" % number in trailers.splitlines()


def test_every_answer_has_a_date(address):
    for reply in (
        post(address, "GetDeal", {}),
        post(address, "StreamDeals", {"first": 1, "last": 1}),
        fetch(address, "/"),
    ):
        assert reply.headers["date"].endswith(" GMT")


def test_a_request_of_the_wrong_form_is_told_the_right_one(address):
    form = post(address, "GetDeal", "{}", {"content-type": "application/x-www-form-urlencoded"})
    assert (form.status, fetch(address, PREFIX + "GetDeal").status) == (415, 405)
    assert "curl --json" in form.json()["message"]
    assert "timeout" in post(address, "GetDeal", "{}", {"connect-timeout-ms": "soon"}).json()["message"]
    for path in (PREFIX + "Nothing", "/../settings.py", "/%2e%2e/settings.py", "/%00"):
        assert fetch(address, path).status == 404


def test_a_search_answers_before_the_deadline(address):
    reply = post(address, "Solve", HARD, {"connect-timeout-ms": "2000"})
    assert reply.json()["stopReason"] == "STOP_REASON_DEADLINE"


def test_leaving_stops_the_search(server, address):
    with connect(address) as connection:
        connection.request("POST", PREFIX + "Solve", json.dumps(HARD), JSON)
        wait_until(lambda: server.metric("freecell_searches") == 1)
    wait_until(lambda: server.metric("freecell_searches") == 0, seconds=10)


def test_a_drain_ends_streams_and_waits_for_unary_calls():
    with (
        server_process() as server,
        connect(server.http_address) as unary,
        connect(server.http_address) as stream,
    ):
        unary.request("POST", PREFIX + "Solve", json.dumps(HARD | {"budget": {"timeLimit": "2s"}}), JSON)
        stream.request("POST", PREFIX + "StreamDeals", json.dumps({"first": 1, "last": LAST_DEAL}), JSON)
        lines = stream.getresponse()
        wait_until(lambda: server.metric("freecell_searches") == 1)
        server.process.terminate()
        assert json.loads(lines.readlines()[-1])["error"]["code"] == "unavailable"
        assert json.load(unary.getresponse())["verdict"] == "VERDICT_UNKNOWN"
        assert server.process.wait(timeout=30) == 0
        assert "Traceback" not in server.log()


def test_openapi_is_valid_and_has_every_rpc_with_its_comment(address):
    document = fetch(address, "/openapi.json").json()
    validate(document)
    assert list(document["paths"]) == [PREFIX + name for name in METHODS]
    assert document["paths"][PREFIX + "GetDeal"]["post"]["description"].startswith("Lays out a numbered deal")
    assert fetch(address, "/ready").status == 200
