"""The helpers that other tests' servers depend on."""

import socket
import sys

import pytest

from tests.servers import free_port


@pytest.mark.skipif(sys.platform != "linux", reason="other kernels choose ports in other ways")
def test_a_free_port_is_not_handed_out_twice():
    # Without a reservation, 400 ports from Linux's default range have about ten repeats.
    ports = [free_port() for _ in range(400)]
    assert len(set(ports)) == len(ports)


def test_a_free_port_refuses_connections_and_takes_a_server():
    address = "127.0.0.1", free_port()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(address)
    with socket.create_server(address), socket.create_connection(address) as caller:
        assert caller.getpeername() == address
