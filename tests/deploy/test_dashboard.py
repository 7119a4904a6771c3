"""Every query of the Grafana dashboard, put to a real Prometheus that scrapes a server and its balancer."""

import json
import shutil
import subprocess
import urllib.parse
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from freecell import Client, FreeCellError
from tests.deploy.balancer import haproxy
from tests.servers import free_port, server_process, wait_until

DASHBOARD = json.loads((Path(__file__).parents[2] / "deploy/dashboard.json").read_text())
QUERIES = {target["expr"] for panel in DASHBOARD["panels"] for target in panel["targets"]}

pytestmark = pytest.mark.skipif(
    not (shutil.which("prometheus") and shutil.which("haproxy")),
    reason="Prometheus or HAProxy is not installed",
)


@contextmanager
def prometheus(folder, *targets):
    """Yields a function that gives a query's series."""
    address, direct = f"127.0.0.1:{free_port()}", urllib.request.build_opener(urllib.request.ProxyHandler({}))
    job = {"job_name": "all", "scrape_interval": "250ms", "static_configs": [{"targets": targets}]}
    (folder / "prometheus.yml").write_text(json.dumps({"scrape_configs": [job]}))

    def series(query):
        fields = urllib.parse.urlencode({"query": query.replace("$__rate_interval", "1m")})
        with suppress(OSError), direct.open(f"http://{address}/api/v1/query?{fields}") as response:
            return json.load(response)["data"]["result"]

    flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", f"--web.listen-address={address}"]
    with subprocess.Popen(["prometheus", *flags], cwd=folder) as process:
        try:
            yield series
        finally:
            process.kill()


def test_every_panel_has_data(tmp_path):
    (tmp_path / "keys").write_text("sesame-0123456789 name=backend\n")
    balancer_metrics, empty = f"127.0.0.1:{free_port()}", set(QUERIES)
    with (
        server_process("--api-keys-file", tmp_path / "keys") as server,
        haproxy(server, BALANCER_METRICS_LISTEN=balancer_metrics) as (address, _),
        prometheus(tmp_path, server.metrics_address, balancer_metrics) as series,
        Client(address, api_key="sesame-0123456789") as client,
    ):

        def all_have_data():
            client.solve(617)
            with pytest.raises(FreeCellError):
                client.get_deal(0)
            empty.difference_update(list(filter(series, empty)))
            return not empty

        with suppress(AssertionError):
            wait_until(all_have_data)
    assert not empty
