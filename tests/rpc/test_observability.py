import json
import subprocess
import sys
import urllib.error

import pytest

import freecell
from freecell_service.game import Variant
from tests.rpc.calls import LOST_DEAL, call, refusal, searching, sweep
from tests.servers import server_process, wait_until

FORGERY = '\n{"event": "forged"}\r\x1b[2J\u2028%s{0}'


def test_calls_and_verdicts_are_counted(small_server):
    rises = [
        ("freecell_calls_total", {"method": "Solve", "code": "OK", "reason": ""}, 2),
        ("freecell_calls_total", {"method": "SolveDeals", "code": "OK"}, 1),
        ("freecell_calls_total", {"code": "INVALID_ARGUMENT", "reason": "INVALID_DEAL_NUMBER"}, 1),
        ("freecell_call_seconds_count", {"method": "Solve"}, 2),
        ("freecell_verdicts_total", {"verdict": "SOLVABLE"}, 3),
        ("freecell_verdicts_total", {"verdict": "UNSOLVABLE", "stop_reason": ""}, 1),
        ("freecell_verdicts_total", {"verdict": "UNKNOWN", "stop_reason": "STATE_LIMIT"}, 1),
    ]
    expected = [small_server.metric(name, **labels) + rise for name, labels, rise in rises]
    call(small_server.stub, "Solve", game={"deal_number": 617})
    call(small_server.stub, "Solve", game={"deal_number": LOST_DEAL}, budget={"max_states": 50})
    sweep(small_server.stub, numbers=[1, -1, 2])
    refusal(small_server.stub, "GetDeal")
    assert [small_server.metric(name, **labels) for name, labels, _ in rises] == expected


def test_the_series_that_alerts_need_exist_before_they_rise(server):
    page = server.get("/metrics")
    for series in (
        'freecell_calls_total{code="INTERNAL",method="GetDeal",reason="INTERNAL"} 0',
        'freecell_calls_total{code="RESOURCE_EXHAUSTED",method="RateDeal",reason="SOLVER_BUSY"} 0',
        'freecell_verdicts_total{stop_reason="MEMORY_LIMIT",verdict="UNKNOWN"} 0',
    ):
        assert series in page


def test_a_cancelled_call_is_counted(small_server):
    before = small_server.metric("freecell_calls_total", code="CANCELLED")
    with searching(small_server, 1):
        assert small_server.metric("freecell_searches", pool="unary", state="running") == 1
    wait_until(lambda: small_server.metric("freecell_calls_total", code="CANCELLED") == before + 1)


def test_other_paths_are_not_found(server):
    with pytest.raises(urllib.error.HTTPError, match="404"):
        server.get("/")


def test_a_callers_mistake_is_not_logged_as_a_fault(small_server):
    refused = refusal(small_server.stub, "Solve", game={"position": {"columns": [{"cards": [FORGERY]}]}})
    record = small_server.events("call")[-1]
    assert (record["level"], record["method"], record["reason"]) == ("debug", "Solve", "INVALID_POSITION")
    assert record["details"] == refused.message
    assert all(json.loads(line)["level"] != "error" for line in small_server.log().splitlines())


@pytest.mark.parametrize("style", ["json", "text"])
def test_text_in_a_field_cannot_forge_a_record(style):
    script = f"""if True:
        import logging
        from freecell_service.transports.logs import configure_logs
        configure_logs("info", {style!r})
        logging.getLogger("freecell_service.transports").info("call", extra={{"details": {FORGERY!r}}})
    """
    [line] = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True
    ).stderr.splitlines()
    assert line.isprintable()
    assert json.loads(line)["details"] == FORGERY if style == "json" else repr(FORGERY) in line


def test_a_server_tells_its_version_and_budgets():
    with server_process("--max-states", 1000, "--default-time", "1.5s") as server:
        with freecell.Client(server.address) as client:
            info = client.get_server_info()
        assert info.version == json.loads(server.log().splitlines()[0])["version"] == freecell.__version__
        assert server.metric("freecell_build_info", version=info.version) == 1
    budgets = [
        (each.max_states, each.time_limit.ToMilliseconds()) for each in (info.default_budget, info.max_budget)
    ]
    assert budgets == [(1000, 1500), (1000, 60_000)]
    assert len(info.variants) == len(Variant)
