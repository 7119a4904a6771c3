"""Keys with names and rates, and reading them and the certificates again."""

import signal
import ssl
from collections import Counter

import pytest
import trustme

from freecell import TLS, Client, UnavailableError
from tests.http.calls import post
from tests.rpc.calls import HARD_SOLVE
from tests.servers import failed_start, server_process, wait_until

KEYS = "plain-secret\nshop-secret name=shop rate=5\nlab-secret rate=1000000 name=lab\nlab-secret-2 name=lab\n"


@pytest.fixture
def keys(tmp_path):
    (path := tmp_path / "keys").write_text(KEYS)
    return path


def ask(server, key):
    return post(server.http_address, "GetDeal", {"number": 1}, {"authorization": f"Bearer {key}"})


def reload(server):
    before = len(server.events("reloaded"))
    server.process.send_signal(signal.SIGHUP)
    wait_until(lambda: len(server.events("reloaded")) > before)


def test_a_key_is_limited_counted_and_logged_by_its_name(keys):
    with server_process("--api-keys-file", keys, "--log-level", "debug") as server:
        replies = [ask(server, "shop-secret") for _ in range(40)]
        assert [reply.status for reply in replies[:5]] == [200] * 5
        refused = next(reply for reply in replies if reply.status == 429)
        assert (refused.reason, refused.headers["retry-after"]) == ("RATE_LIMITED", "1")
        with Client(server.address, api_key="shop-secret") as client:
            assert [client.solve(number).verdict for number in (1, 2, 3)] == [1] * 3  # It waits.
        assert Counter(
            ask(server, key).status for key in ["lab-secret", "lab-secret-2", "plain-secret"] * 10
        ) == {200: 30}
        assert server.metric("freecell_caller_calls_total", caller="lab") == 20
        assert server.metric("freecell_caller_calls_total", caller="unnamed") == 10
        assert server.metric("freecell_caller_search_seconds_total", caller="shop") > 0
        assert {event["caller"] for event in server.events("call")} == {"shop", "lab", "unnamed"}
        assert "secret" not in server.log() + server.get("/metrics")


def test_a_flood_of_hard_searches_takes_no_other_callers_place(keys):
    with server_process("--api-keys-file", keys, "--max-queue", 1) as server:
        flood = [
            server.stub.Solve.future(HARD_SOLVE, metadata=[("authorization", "Bearer lab-secret")])
            for _ in range(20)
        ]
        wait_until(lambda: server.metric("freecell_caller_calls_total", reason="SOLVER_BUSY") == 17)
        request = {"game": {"dealNumber": 384243, "rules": {"freeCells": 2}}}
        reply = post(server.http_address, "GetHint", request, {"authorization": "Bearer plain-secret"})
        assert reply.json()["verdict"] == "VERDICT_UNSOLVABLE"
        assert any(call.cancel() for call in flood)


def test_sighup_reads_the_keys_again_unless_they_are_wrong(keys):
    with server_process("--api-keys-file", keys) as server:
        for text in ("new-secret name=new", "", "other-secret rate=0"):
            keys.write_text(text)
            reload(server)
            assert [ask(server, key).status for key in ("new-secret", "plain-secret", "other-secret")] == [
                200,
                401,
                401,
            ]
        assert len(server.events("reload failed")) == 2
        assert "secret" not in server.log()


@pytest.mark.parametrize(
    "line",
    [
        "secret words",
        "secret name=a name=b",
        "secret rate=0.0",
        "secret rate=-1",
        "secret name=secret",
        "name=a secret",
        "secret\nsecret rate=1",
    ],
)
def test_a_wrong_line_stops_the_start_without_being_quoted(keys, line):
    keys.write_text(line)
    message = failed_start("--api-keys-file", keys).partition(f"{keys}: ")[2]
    assert message.startswith("line ")
    assert "secret" not in message


def test_sighup_renews_the_certificate_on_both_ports(tmp_path):
    def issue():
        certificate = (authority := trustme.CA()).issue_cert("127.0.0.1")
        certificate.private_key_pem.write_to_path(tmp_path / "key")
        certificate.cert_chain_pems[0].write_to_path(tmp_path / "cert")
        authority.cert_pem.write_to_path(path := tmp_path / f"authority-{len(list(tmp_path.iterdir()))}")
        return path

    def deal_over_grpc(authority, timeout):
        with Client(server.address, tls=TLS(ca=authority), timeout=timeout) as client:
            return client.get_deal(1).number

    old = issue()
    with server_process("--tls-cert", tmp_path / "cert", "--tls-key", tmp_path / "key") as server:
        assert deal_over_grpc(old, 30) == 1
        new = issue()
        reload(server)
        (tmp_path / "key").write_text("half a file")
        reload(server)
        assert deal_over_grpc(new, 30) == 1
        assert (
            post(
                server.http_address, "GetDeal", {"number": 1}, tls=ssl.create_default_context(cafile=new)
            ).status
            == 200
        )
        with pytest.raises(UnavailableError):
            deal_over_grpc(old, 1)
