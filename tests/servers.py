"""Starts real `freecell serve` processes on loopback, for tests and benchmarks."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import grpc
import psutil
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from freecell.v1.service_pb2_grpc import FreeCellServiceStub

FREECELL = str(Path(sys.executable).with_name("freecell"))
START_SECONDS = 300  # The first start compiles the solver.
DIRECT = [("grpc.enable_http_proxy", 0)]


def wait_until(condition, seconds=30):
    """Returns the condition's first true value."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, f"still not so after {seconds} s"
        time.sleep(0.01)
    return value


def free_port(host="127.0.0.1"):
    """A port that refuses connections, and that for a minute goes only to a server that asks for it.

    The kernel may hand out a closed port again at once, but not one with a connection in TIME_WAIT.
    """
    with socket.create_server((host, 0)) as probe, socket.create_connection(probe.getsockname()):
        accepted, _ = probe.accept()
        accepted.close()  # The end that closes first is the one that waits.
        return probe.getsockname()[1]


class Server:
    """A server process. `address` and `metrics_address` are known once it listens."""

    def __init__(self, process, log_path):
        self.process = process
        self._log_path = log_path
        listening = self.wait_for_event("listening")
        self.address, self.metrics_address = listening["address"], listening["metrics_address"]
        self.http_address = listening["http_address"]
        self.channel = grpc.insecure_channel(self.address, DIRECT)
        self.stub = FreeCellServiceStub(self.channel)
        self.health = health_pb2_grpc.HealthStub(self.channel)

    def cpu_seconds(self):
        times = psutil.Process(self.process.pid).cpu_times()
        return times.user + times.system

    def resident_bytes(self):
        return psutil.Process(self.process.pid).memory_info().rss

    def log(self):
        return self._log_path.read_text()

    def events(self, name):
        records = (json.loads(line) for line in self.log().split("\n")[:-1] if line.startswith("{"))
        return [record for record in records if record["event"] == name]

    def wait_for_event(self, name):
        wait_until(lambda: self.events(name) or self.process.poll() is not None, START_SECONDS)
        assert self.events(name), f"the server ended:\n{self.log()}"
        return self.events(name)[0]

    def is_serving(self, service=""):
        reply = self.health.Check(health_pb2.HealthCheckRequest(service=service), timeout=10)
        return reply.status == health_pb2.HealthCheckResponse.SERVING

    def get(self, path):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{self.metrics_address}{path}", timeout=10) as response:
            return response.read().decode()

    def metric(self, name, **labels):
        """The sum of the samples that have this name and at least these labels."""
        return sum(
            sample.value
            for family in text_string_to_metric_families(self.get("/metrics"))
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )


@contextmanager
def server_process(*flags, ready=True, open_files=None, **variables):
    """Yields a `Server` with two solver threads, on free ports unless the flags say otherwise."""
    command = _serve(flags, variables)
    if open_files:
        command["args"] = ["sh", "-c", f'ulimit -n {open_files} && exec "$@"', "sh", *command["args"]]
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(**command, stdout=log, stderr=log) as process,
    ):
        try:
            server = Server(process, Path(log.name))
            with server.channel:
                if ready:
                    server.wait_for_event("ready")
                yield server
        finally:
            process.kill()


def failed_start(*flags, **variables):
    """The one line with which a server refuses to start."""
    ended = subprocess.run(**_serve(flags, variables), capture_output=True, text=True, timeout=60)
    assert ended.returncode == 2
    [line] = (ended.stdout + ended.stderr).splitlines()
    return line


def _serve(flags, variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("FREECELL_")}
    defaults = {
        "FREECELL_LISTEN": "127.0.0.1:0",
        "FREECELL_HTTP_LISTEN": "127.0.0.1:0",
        "FREECELL_METRICS_LISTEN": "127.0.0.1:0",
        "FREECELL_SOLVER_THREADS": "2",
    }
    return {"args": [FREECELL, "serve", *map(str, flags)], "env": inherited | defaults | variables}
