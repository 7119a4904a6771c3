import pytest

from tests.servers import server_process


@pytest.fixture(scope="session")
def server():
    """One real server with the default settings, shared by all tests."""
    with server_process() as running:
        yield running


@pytest.fixture(scope="session")
def server_address(server):
    return server.address
