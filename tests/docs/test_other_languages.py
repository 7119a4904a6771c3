import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def run(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=60).stdout


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not installed")
def test_grpcurl(server_address):
    output = run(EXAMPLES / "grpcurl.sh", server_address)
    dealt, turn, solved, *chunks = map(json.loads, re.split(r"(?m)^(?=\{)", output)[1:])
    assert dealt["deal"]["text"].startswith("7D TD TH KD 4C 4S JD\n")
    assert (turn["legal"], turn["violation"]["reason"]) == (False, "VIOLATION_REASON_CELL_OCCUPIED")
    assert solved["verdict"] == "VERDICT_SOLVABLE"
    verdicts = [result["verdict"] for chunk in chunks for result in chunk["results"]]
    assert verdicts == ["VERDICT_SOLVABLE", "VERDICT_UNSOLVABLE", "VERDICT_SOLVABLE"]


@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
@pytest.mark.skipif(
    not (EXAMPLES / "node/node_modules").exists(), reason="run `npm ci` in examples/node first"
)
def test_node(server_address):
    assert run("node", EXAMPLES / "node/client.js", server_address).splitlines() == [
        "Column 1: 7D TD TH KD 4C 4S JD",
        "1h: VIOLATION_REASON_NOT_NEXT_ON_FOUNDATION",
        "617: VERDICT_SOLVABLE, and its solution wins",
        "11981: VERDICT_SOLVABLE",
        "11982: VERDICT_UNSOLVABLE",
        "11983: VERDICT_SOLVABLE",
        "0: INVALID_ARGUMENT, INVALID_DEAL_NUMBER",
    ]
