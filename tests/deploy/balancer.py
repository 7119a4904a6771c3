"""Runs HAProxy on the shipped configuration, with a loopback stand-in for Docker's DNS."""

import os
import socket
import socketserver
import struct
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

from freecell_service.settings import Address
from tests.servers import free_port

CONFIGURATION = Path(__file__).parents[2] / "deploy/haproxy.cfg"

DNS_HEADER = struct.Struct("!2s5H")
DNS_RECORD = struct.Struct("!3HIH4s")
ANSWER_FLAGS = 0x8180
SAME_NAME_AS_QUESTION = 0xC00C
TYPE_A = CLASS_INTERNET = 1


def dns_answer(query, hosts):
    question = query[DNS_HEADER.size : query.index(0, DNS_HEADER.size) + 5]
    if question != b"\x08freecell\0" + struct.pack("!2H", TYPE_A, CLASS_INTERNET):
        hosts = []
    records = [
        DNS_RECORD.pack(SAME_NAME_AS_QUESTION, TYPE_A, CLASS_INTERNET, 60, 4, socket.inet_aton(host))
        for host in hosts
    ]
    return DNS_HEADER.pack(query[:2], ANSWER_FLAGS, 1, len(records), 0, 0) + question + b"".join(records)


@contextmanager
def name_server(hosts):
    """Resolves "freecell" to the hosts, and yields its own address."""

    class Handler(socketserver.DatagramRequestHandler):
        def handle(self):
            self.wfile.write(dns_answer(self.rfile.read(), hosts))

    with socketserver.UDPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


@contextmanager
def haproxy(*replicas, listed=False, **settings):
    """Balances over servers that differ only in their hosts. Yields its gRPC and HTTP addresses."""
    address, http_address = (f"127.0.0.1:{free_port()}" for _ in range(2))
    hosts, one = [Address.parse(replica.address).host for replica in replicas], replicas[0]
    with name_server([] if listed else hosts) as dns:
        variables = {
            "BALANCER_LISTEN": address,
            "BALANCER_DNS": dns,
            "BALANCER_HTTP_LISTEN": http_address,
            "REPLICA_PORT": str(Address.parse(one.address).port),
            "REPLICA_HTTP_PORT": str(Address.parse(one.http_address).port),
            "REPLICA_METRICS_PORT": str(Address.parse(one.metrics_address).port),
        }
        command = ["haproxy", "-db", "-f", CONFIGURATION]
        if listed:
            command += ["-f", CONFIGURATION.with_name("replicas.cfg")]
            variables["REPLICAS_ARE_LISTED"] = "1"
        with subprocess.Popen(command, env=os.environ | variables | settings) as process:
            try:
                yield address, http_address
            finally:
                process.kill()
