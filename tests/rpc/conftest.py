import pytest

from tests.servers import server_process


@pytest.fixture
def stub(server):
    return server.stub


@pytest.fixture(scope="session")
def small_server():
    """A server that is easy to saturate: one thread, and two places in the queue."""
    with server_process("--solver-threads", 1, "--max-queue", 2, "--log-level", "debug") as running:
        yield running
