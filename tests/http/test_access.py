"""Who may call: keys, other sites, and mutual TLS."""

import asyncio
import ssl

import grpc
import pytest
import trustme
from click.testing import CliRunner

from freecell import AsyncClient, Client, UnauthenticatedError
from freecell_service.cli import main
from freecell_service.core import METHODS
from tests.http.calls import PREFIX, fetch, post
from tests.rpc.calls import refusal
from tests.servers import failed_start, server_process

KEY, OTHER_KEY = "first-key-0123456789", "second-key-0123456789"
ORIGIN = "https://game.example"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    keys = tmp_path_factory.mktemp("keys") / "keys.txt"
    keys.write_bytes(f"\ufeff{KEY}\r\n\r\n# retired\r\n#old-key\r\n {OTHER_KEY} ".encode())
    flags = "--api-keys-file", keys, "--cors-origin", f"{ORIGIN.upper()}/", "--log-level", "debug"
    with server_process(*flags) as server:
        yield server
        assert "key-0123" not in server.log()


@pytest.mark.parametrize("rpc", METHODS)
def test_every_rpc_needs_a_key_on_both_ports(guarded, rpc):
    assert refusal(guarded.stub, rpc)[:2] == (grpc.StatusCode.UNAUTHENTICATED, "UNAUTHENTICATED")
    reply = post(guarded.http_address, rpc, {})
    assert (reply.status, reply.reason) == (401, "UNAUTHENTICATED")


def test_a_strangers_large_body_is_not_waited_for(guarded):
    reply = post(guarded.http_address, "ValidateGame", b" " * 20_000, {"content-length": "2000000"})
    assert (reply.status, reply.reason) == (401, "UNAUTHENTICATED")


def test_only_a_whole_key_is_taken(guarded):
    def status(authorization):
        return post(guarded.http_address, "GetDeal", {"number": 1}, {"authorization": authorization}).status

    assert {status(each) for each in (f"Bearer {KEY}", f"bearer {OTHER_KEY}")} == {200}
    wrong = [
        "Bearer",
        "Bearer ",
        "Bearer #old-key",
        f"Bearer {KEY[:-1]}",
        f"Bearer {KEY}é",
        f"Basic {KEY}",
        KEY,
    ]
    assert {status(each) for each in wrong} == {401}


def test_health_and_files_need_no_key(guarded):
    assert guarded.is_serving()
    assert {fetch(guarded.http_address, path).status for path in ("/ready", "/openapi.json")} == {200}


def test_both_clients_and_the_command_send_a_key(guarded):
    async def with_asyncio():
        async with AsyncClient(guarded.address, api_key=KEY) as client:
            return [deal.number async for deal in client.stream_deals(1, 2)]

    assert asyncio.run(with_asyncio()) == [1, 2]
    with Client(guarded.address, api_key=f"{KEY}\n") as client:
        assert len([*client.solve_many([1, 2]), client.solve(3)]) == 3
    with Client(guarded.address, api_key="wrong") as client, pytest.raises(UnauthenticatedError):
        client.get_deal(1)
    command = ["deal", "1", "--server", guarded.address]
    assert CliRunner().invoke(main, [*command, "--api-key", KEY]).exit_code == 0
    assert "--api-key" in CliRunner().invoke(main, command).stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"\n# none\n", "0 keys"), (b"one-key-0123456789\nmy secret\n", "line 2")],
)
def test_a_bad_key_file_stops_the_start(tmp_path, content, cause):
    if content:
        (tmp_path / "keys").write_bytes(content)
    line = failed_start("--api-keys-file", tmp_path / "keys")
    assert cause in line
    assert "secret" not in line


def test_only_the_named_sites_may_call(server, guarded):
    def allowed(server, origin):
        asking = {"origin": origin, "access-control-request-method": "POST"}
        return fetch(server.http_address, PREFIX + "GetDeal", "OPTIONS", headers=asking).headers[
            "access-control-allow-origin"
        ]

    assert allowed(guarded, ORIGIN) == ORIGIN
    assert allowed(guarded, "https://other.example") is allowed(server, ORIGIN) is None
    refused = post(guarded.http_address, "GetDeal", {}, {"origin": ORIGIN})
    exposed = set(refused.headers["access-control-expose-headers"].split(", "))
    assert {"freecell-error-reason", "connect-content-encoding", "grpc-encoding"} <= exposed


def test_mutual_tls_covers_the_http_port(tmp_path):
    ours, clients = trustme.CA(), trustme.CA()
    identity = ours.issue_cert("127.0.0.1")
    (tmp_path / "cert").write_bytes(identity.cert_chain_pems[0].bytes() + ours.cert_pem.bytes())
    identity.private_key_pem.write_to_path(tmp_path / "key")
    clients.cert_pem.write_to_path(tmp_path / "client-ca")

    def certified_by(authority):
        context = ssl.create_default_context(cadata=ours.cert_pem.bytes().decode())
        if authority:
            authority.issue_cert("client.example").configure_cert(context)
        return context

    with server_process(
        *(f"--tls-{name}={tmp_path / name}" for name in ("cert", "key", "client-ca"))
    ) as server:
        assert post(server.http_address, "GetDeal", {"number": 1}, tls=certified_by(clients)).status == 200
        for tls in (None, certified_by(None), certified_by(trustme.CA()), certified_by(ours)):
            with pytest.raises((ssl.SSLError, ConnectionError)):
                post(server.http_address, "GetDeal", {"number": 1}, tls=tls)
        assert server.metric("freecell_calls_total") == 1
