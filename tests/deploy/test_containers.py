"""What the containers run, tried without a container engine."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.servers import free_port

ROOT = Path(__file__).parents[2]


def test_the_health_check_asks_the_server_and_not_a_proxy(server):
    dockerfile = (ROOT / "Dockerfile").read_text()
    _, _, code = json.loads(re.search(r"HEALTHCHECK .*\n +CMD (.*)", dockerfile)[1])
    assert code in (ROOT / "docker-compose.yml").read_text()
    nowhere = f"127.0.0.1:{free_port()}"
    proxied = os.environ | {"http_proxy": f"http://{nowhere}", "no_proxy": "", "NO_PROXY": ""}
    for address, status in ((server.metrics_address, 0), (nowhere, 1)):
        command = [sys.executable, "-c", code.replace("127.0.0.1:9090", address)]
        assert subprocess.run(command, env=proxied, capture_output=True).returncode == status


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a clone")
def test_the_entry_script_runs_in_a_clone_with_autocrlf(tmp_path):
    script = "deploy/for-this-cpu.sh"
    checkout = ["git", "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path}/", script]
    subprocess.run(checkout, cwd=ROOT, check=True)
    assert subprocess.check_output([tmp_path / script, "echo", "ran"]) == b"ran\n"


@pytest.mark.parametrize(("hidden", "family"), [("", "x86-64-v3"), ("movbe", "generic"), ("bmi2", "generic")])
def test_a_cpu_family_needs_all_of_its_features(tmp_path, hidden, family):
    features = {"avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "abm", "movbe", "xsave"} - {hidden}
    (tmp_path / "cpuinfo").write_text(f"flags : {' '.join(features)}")
    command = [ROOT / "deploy/for-this-cpu.sh", "printenv", "NUMBA_CPU_NAME"]
    assert (
        subprocess.check_output(command, env=os.environ | {"CPUINFO": tmp_path / "cpuinfo"}, text=True)
        == f"{family}\n"
    )
