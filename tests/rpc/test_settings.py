import re
from dataclasses import fields
from pathlib import Path

import pytest

from freecell import Client, Rules
from freecell.v1 import search_pb2
from freecell_service.cli.commands.serve import serve
from freecell_service.settings import Address, Settings
from tests.local_server import local_server
from tests.rpc.calls import AMPLE, HARD_DEAL, HARD_GAME, HARD_RULES, call
from tests.servers import failed_start, server_process

GIB = 2**30


def parsed(*flags):
    return serve.make_context("serve", list(flags)).params


@pytest.mark.parametrize(
    ("flag", "text", "value"),
    [
        ("--listen", "[::1]:80", Address("::1", 80)),
        ("--listen", " localhost:0 ", Address("localhost", 0)),
        ("--search-memory", "1.5GiB", 1.5 * GIB),
        ("--search-memory", "2Gi", 2 * GIB),
        ("--search-memory", "2g", 2 * GIB),
        ("--search-memory", "500 MB", 500_000_000),
        ("--max-states", "20,000,000", 20_000_000),
        ("--max-time", "90", 90),
        ("--max-time", "1.5m", 90),
        ("--drain-time", "250ms", 0.25),
        ("--drain-time", "0", 0),
        ("--log-level", "DEBUG", "debug"),
    ],
)
def test_values_are_read_as_people_write_them(flag, text, value):
    assert parsed(flag, text)[flag[2:].replace("-", "_")] == value


def test_a_flag_beats_a_variable_and_an_empty_variable_is_unset(monkeypatch):
    monkeypatch.setenv("FREECELL_MAX_QUEUE", "7")
    monkeypatch.setenv("FREECELL_TLS_CERT", "")
    assert (parsed()["max_queue"], parsed()["tls_cert"]) == (7, None)
    assert parsed("--max-queue", "0")["max_queue"] == 0


def test_the_manual_lists_every_setting_with_its_variable():
    manual = (Path(__file__).parents[2] / "docs/operating.md").read_text()
    rows = re.findall(r"^\| `(--[a-z-]+)[^|]*\| `(\w+)` \|", manual, re.MULTILINE)
    assert rows == [(option.opts[0], option.envvar) for option in serve.params]
    assert {field.name for field in fields(Settings)} <= {option.name for option in serve.params}


@pytest.mark.parametrize(
    ("flags", "variables", "named"),
    [
        (["--listen", "50051"], {}, "HOST:PORT"),
        (["--listen", "127.0.0.1:65536"], {}, "HOST:PORT"),
        (["--search-memory", "512"], {}, "at least"),
        (["--max-queue", "1,5"], {}, "not a count"),
        (["--max-time", "0s"], {}, "--max-time"),
        (["--tls-cert", "missing.pem"], {}, "missing.pem"),
        (["--solver-thread", "2"], {}, "--solver-threads"),
        ([], {"OTEL_TRACES_EXPORTER": "otlp", "OTEL_PROPAGATORS": "tracecontext,b3"}, "OTEL_PROPAGATORS"),
        ([], {"OTEL_TRACES_EXPORTER": "otlp", "OTEL_BSP_MAX_QUEUE_SIZE": "-1"}, "OTEL_BSP_MAX_QUEUE_SIZE"),
        ([], {"FREECELL_SOLVER_THREADS": "0"}, "FREECELL_SOLVER_THREADS"),
        ([], {"FREECELL_DRAIN_TIME": "soon\nor later"}, "FREECELL_DRAIN_TIME"),
    ],
)
def test_a_bad_setting_is_one_line(flags, variables, named):
    assert named in failed_start(*flags, **variables)


def test_a_port_in_use_is_one_line(server):
    assert failed_start("--listen", server.address).endswith(f"{server.address}: the port is already in use")
    assert "already in use" in failed_start("--metrics-listen", server.metrics_address)
    assert "already in use" in failed_start("--http-listen", server.http_address)


def test_budgets_have_defaults_and_caps():
    with server_process("--default-states", 100, FREECELL_MAX_STATES="2000") as server:
        unset, ample = (call(server.stub, "Solve", game=HARD_GAME, budget=budget) for budget in ({}, AMPLE))
    assert unset.stop_reason == ample.stop_reason == search_pb2.STOP_REASON_STATE_LIMIT
    assert unset.states_searched < 1000 < ample.states_searched < 3000


@pytest.mark.parametrize(("settings", "limit"), [({"default_time": 0.02}, None), ({"max_time": 0.02}, 60)])
def test_time_limits_have_a_default_and_a_cap(settings, limit):
    with local_server(Settings(**settings)) as address, Client(address) as client:
        reply = client.solve(HARD_DEAL, rules=Rules(**HARD_RULES), time_limit=limit, timeout=5)
    assert reply.stop_reason == search_pb2.STOP_REASON_TIME_LIMIT
