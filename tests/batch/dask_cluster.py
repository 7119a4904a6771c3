"""A real Dask scheduler and worker processes on loopback, for tests and benchmarks."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager

import distributed

from tests.servers import START_SECONDS, free_port


@contextmanager
def dask_cluster(workers):
    """Yields a client, and the workers' processes. No nanny restarts one that is killed."""
    address = f"tcp://127.0.0.1:{free_port()}"
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--host", address)
        options = ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny"]
        processes = [start("worker", address, *options) for _ in range(workers)]
        client = stack.enter_context(distributed.Client(address, timeout=START_SECONDS, set_as_default=False))
        client.wait_for_workers(workers, START_SECONDS)
        yield client, processes
