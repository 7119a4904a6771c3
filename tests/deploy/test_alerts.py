import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not installed")
def test_each_alert_fires_on_its_fault_alone():
    done = subprocess.run(["promtool", "test", "rules", HERE / "alerts.yml"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_alerts_use_series_that_the_server_has(server):
    rules = (HERE.parents[1] / "deploy/alerts.yml").read_text()
    page = server.get("/metrics")
    for name, label in re.findall(r'(freecell_\w+)(?:\{(\w+="\w+"))?', rules):
        assert re.search(rf"^{name}\{{.*{label}", page, re.MULTILINE), (name, label)
