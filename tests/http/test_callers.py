"""Keys with names and rates, and reading them and the certificates again."""

import gzip
import signal
import ssl
from collections import Counter

import grpc
import pytest
import trustme

from freecell import TLS, Client, UnavailableError
from freecell.v1 import search_pb2
from freecell.v1 import service_pb2 as pb
from tests.http.calls import post
from tests.rpc.calls import AMPLE, HARD_SOLVE, HARD_SWEEP, LAST_DEAL, Refusal
from tests.servers import failed_start, server_process, wait_until

KEYS = """plain-secret-0123456789
shop-secret-0123456789 name=shop rate=5
lab-secret-0123456789 rate=1000000 name=lab
lab-secret-0123456789-2 name=lab
"""


@pytest.fixture
def keys(tmp_path):
    (path := tmp_path / "keys").write_text(KEYS)
    return path


def ask(server, key):
    return post(server.http_address, "GetDeal", {"number": 1}, {"authorization": f"Bearer {key}"})


def reload(server):
    def count():
        return len(server.events("reloaded") + server.events("reload failed"))

    before = count()
    server.process.send_signal(signal.SIGHUP)
    wait_until(lambda: count() > before)


def bearing(name):
    return [("authorization", f"Bearer {name}-secret-0123456789")]


def test_a_key_is_limited_counted_and_logged_by_its_name(keys):
    with server_process("--api-keys-file", keys, "--log-level", "debug") as server:
        replies = [ask(server, "shop-secret-0123456789") for _ in range(40)]
        assert [reply.status for reply in replies[:5]] == [200] * 5
        refused = next(reply for reply in replies if reply.status == 429)
        assert (refused.reason, refused.headers["retry-after"]) == ("RATE_LIMITED", "1")
        with Client(server.address, api_key="shop-secret-0123456789") as client:
            assert [client.solve(number).verdict for number in (1, 2, 3)] == [1] * 3  # It waits.
        assert Counter(
            ask(server, key).status
            for key in ["lab-secret-0123456789", "lab-secret-0123456789-2", "plain-secret-0123456789"] * 10
        ) == {200: 30}
        assert server.metric("freecell_caller_calls_total", caller="lab") == 20
        assert server.metric("freecell_caller_calls_total", caller="unnamed") == 10
        assert server.metric("freecell_caller_search_seconds_total", caller="shop") > 0
        assert {event["caller"] for event in server.events("call")} == {"shop", "lab", "unnamed"}
        assert "secret" not in server.log() + server.get("/metrics")


def test_a_flood_of_hard_searches_takes_no_other_callers_place(keys):
    with server_process("--api-keys-file", keys, "--max-queue", 1) as server:
        flood = [server.stub.Solve.future(HARD_SOLVE, metadata=bearing("lab")) for _ in range(20)]
        wait_until(lambda: server.metric("freecell_caller_calls_total", reason="SOLVER_BUSY") == 17)
        request = {"game": {"dealNumber": 384243, "rules": {"freeCells": 2}}}
        reply = post(
            server.http_address, "GetHint", request, {"authorization": "Bearer plain-secret-0123456789"}
        )
        assert reply.json()["verdict"] == "VERDICT_UNSOLVABLE"
        assert any(call.cancel() for call in flood)


def test_sighup_reads_the_keys_again_unless_they_are_wrong(keys):
    with server_process("--api-keys-file", keys) as server:
        for text in (
            "new-secret-0123456789 name=new",
            "",
            "other-secret-0123456789 rate=0",
            "new-secret-0123456789 name=new\not",
        ):
            keys.write_text(text)
            reload(server)
            assert [
                ask(server, key).status
                for key in ("new-secret-0123456789", "plain-secret-0123456789", "other-secret-0123456789")
            ] == [
                200,
                401,
                401,
            ]
        assert ask(server, "ot").status == 401
        assert (len(server.events("reloaded")), len(server.events("reload failed"))) == (1, 3)
        assert "secret" not in server.log()


@pytest.mark.parametrize(
    "line",
    [
        "secret-0123456789 words",
        "secret-0123456789 name=a name=b",
        "secret-0123456789 rate=0.0",
        "secret-0123456789 rate=-1",
        "secret-0123456789 name=secret-0123456789",
        "secret-15-chars",
        "name=a secret-0123456789",
        "secret-0123456789\nsecret-0123456789 rate=1",
    ],
)
def test_a_wrong_line_stops_the_start_without_being_quoted(keys, line):
    keys.write_text(line)
    message = failed_start("--api-keys-file", keys).partition(f"{keys}: ")[2]
    assert message.startswith("line ")
    assert "secret" not in message


def test_a_withdrawn_keys_calls_end_and_others_go_on(keys):
    with server_process("--api-keys-file", keys) as server:
        deals = server.stub.StreamDeals(
            pb.StreamDealsRequest(first=1, last=LAST_DEAL), metadata=bearing("lab")
        )
        sweep = server.stub.SolveDeals(HARD_SWEEP, metadata=bearing("lab"))
        leaving, staying = (
            server.stub.Solve.future(HARD_SOLVE, metadata=bearing(name)) for name in ("lab", "shop")
        )
        next(deals)
        wait_until(lambda: server.metric("freecell_searches") == 4)
        keys.write_text("shop-secret-0123456789 name=renamed rate=7")
        reload(server)
        for stream in (deals, sweep):
            with pytest.raises(grpc.RpcError):
                list(stream)
        assert {Refusal.of(each).reason for each in (deals, sweep, leaving)} == {"UNAUTHENTICATED"}
        wait_until(lambda: server.metric("freecell_searches") == 1)
        assert staying.cancel()


def test_the_rate_is_checked_before_a_body_is_looked_at(keys):
    keys.write_text("slow-secret-0123456789 rate=0.001")
    with server_process("--api-keys-file", keys) as server:
        headers = [*bearing("slow"), ("content-encoding", "gzip")]
        bodies = gzip.compress(b" " * 3_000_000), b"not gzip"
        reasons = [post(server.http_address, "GetDeal", body, headers).reason for body in bodies]
        assert reasons == ["TOO_LARGE", "RATE_LIMITED"]
        # gRPC itself would refuse this, if it had expanded it.
        huge = pb.ValidateGameRequest(game={"moves_text": " " * 5_000_000})
        call = server.stub.ValidateGame.future(
            huge, metadata=bearing("slow"), compression=grpc.Compression.Gzip
        )
        assert Refusal.of(call.exception()).reason == "RATE_LIMITED"


def test_one_callers_want_of_memory_changes_nobodys_answer(keys):
    def solve(name, number, kind, budget=AMPLE, **rules):
        game = {"deal_number": number, "rules": rules}
        request = pb.SolveRequest(game=game, solution_kind=f"SOLUTION_KIND_{kind}", budget=budget)
        return server.stub.Solve.future(request, metadata=bearing(name), timeout=120)

    def modest_and_greedy():
        return [
            solve("plain", 3, "SHORTEST", {"max_states": 200_000}),
            *(solve("lab", number, "SHORT") for number in (1, 2, 3, 4)),
        ]

    with server_process("--api-keys-file", keys, "--search-memory", "64MiB") as server:
        alone = [each.result() for each in modest_and_greedy()]
        long = solve("lab", 1, "SHORTEST")
        wait_until(lambda: server.metric("freecell_search_memory_bytes") > 2**24 or long.done())
        assert [each.result() for each in modest_and_greedy()] == alone
        assert not any(each.shortening_stopped == search_pb2.STOP_REASON_MEMORY_LIMIT for each in alone)
        long.cancel()
        assert server.metric("freecell_caller_search_seconds_total") < server.cpu_seconds()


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
