"""gzip, as Connect's own Python client sends and reads it by default."""

import gzip
import json

import pytest
from connectrpc.client import ConnectClientSync
from connectrpc.compat import google_protobuf_binary_codec, google_protobuf_json_codec
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.protocol import ProtocolType

from freecell_service.core import METHODS, SERVICE
from tests.http.calls import post

GZIP = {"content-encoding": "gzip"}


def call(client, rpc, **fields):
    method = METHODS[rpc]
    info = MethodInfo(
        name=rpc,
        service_name=SERVICE.full_name,
        input=method.request_type,
        output=method.response_type,
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if method.is_stream else StreamType.UNARY,
    )
    execute = client.execute_server_stream if method.is_stream else client.execute_unary
    return execute(request=method.request_type(**fields), method=info)


@pytest.mark.parametrize("codec", [google_protobuf_binary_codec, google_protobuf_json_codec])
@pytest.mark.parametrize("protocol", [ProtocolType.CONNECT, ProtocolType.GRPC_WEB])
def test_connects_python_client_works_with_its_defaults(server, monkeypatch, protocol, codec):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with ConnectClientSync(f"http://{server.http_address}", codec=codec(), protocol=protocol) as client:
        assert call(client, "GetDeal", number=617).deal.number == 617
        assert call(client, "Solve", game={"deal_number": 1}).solution
        chunks = call(client, "StreamDeals", first=1, last=2000)
        assert [deal.number for chunk in chunks for deal in chunk.deals] == list(range(1, 2001))
        with pytest.raises(ConnectError, match="no deal 0"):
            call(client, "GetDeal", number=0)


@pytest.mark.parametrize(
    ("rpc", "fields", "accepted", "is_compressed"),
    [
        ("Solve", {"game": {"dealNumber": 1}}, "br, gzip;q=0.5", True),
        ("Solve", {"game": {"dealNumber": 1}}, "gzip;q=0, br", False),
        ("GetDeal", {"number": 1}, "gzip", False),
        ("StreamDeals", {"first": 1, "last": 1}, "gzip", True),
    ],
)
def test_large_answers_are_compressed_for_those_who_ask(server, rpc, fields, accepted, is_compressed):
    reply = post(server.http_address, rpc, fields, {"accept-encoding": accepted})
    assert (reply.headers["content-encoding"] == "gzip") == is_compressed
    plain = post(server.http_address, rpc, fields).json()
    assert json.loads(gzip.decompress(reply.body) if is_compressed else reply.body) == plain


@pytest.mark.parametrize(
    ("body", "headers", "status", "reason"),
    [
        (gzip.compress(b'{"number": 1}' + b" " * 100_000), GZIP, 200, None),
        (gzip.compress(b'{"number"') + gzip.compress(b": 1}"), GZIP, 200, None),
        (gzip.compress(b"") * 100_000, GZIP, 400, "INVALID_REQUEST"),
        (gzip.compress(b" " * 50_000_000), GZIP, 400, "TOO_LARGE"),
        (gzip.compress(b'{"number": 1}')[:-4], GZIP, 400, "INVALID_REQUEST"),
        (b'{"number": 1}', GZIP, 400, "INVALID_REQUEST"),
        (b'{"number": 1}', {"content-encoding": "br"}, 501, "INVALID_REQUEST"),
    ],
    ids=["large", "two members", "endless members", "too large", "cut short", "not gzip", "another encoding"],
)
def test_a_request_is_judged_by_what_it_expands_to(server, body, headers, status, reason):
    reply = post(server.http_address, "GetDeal", body, headers)
    assert (reply.status, reply.reason) == (status, reason)
