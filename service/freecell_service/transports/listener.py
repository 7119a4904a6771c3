"""The gRPC port, and its HTTP/2 options."""

import math

import grpc

from freecell_service.settings import Address, SettingError, Settings
from freecell_service.transports.sockets import bind, connection_caps

MAX_MESSAGE_BYTES = 4 * 2**20
MAX_PENDING_CALLS = 50_000
FOREVER_MS = 2**31 - 1

_OPTIONS = [
    # By default two servers would share a port without a word.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    # By default gRPC drops calls once 1,000 are waiting to be accepted, which one burst can cause.
    ("grpc.server.max_pending_requests", MAX_PENDING_CALLS),
    ("grpc.server.max_pending_requests_hard_limit", MAX_PENDING_CALLS),
    # Notice a caller that vanished, so that its searches stop; and let callers ping us in turn.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
]


def listen(settings: Settings, credentials: grpc.ServerCredentials | None) -> tuple[grpc.aio.Server, Address]:
    """A bound server that is not yet started, and its address with the port that it really got."""
    address = settings.listen
    # gRPC would not say why it cannot bind, and is content with one of a name's addresses.
    for trial in bind(address):
        trial.close()
    age_ms = int(min((settings.max_connection_age or math.inf) * 1000, FOREVER_MS))
    limits = [
        ("grpc.max_connection_age_ms", age_ms),
        ("grpc.max_allowed_incoming_connections", connection_caps(settings).grpc),
    ]
    server = grpc.aio.server(options=[*_OPTIONS, *limits])
    try:
        if credentials is None:
            port = server.add_insecure_port(str(address))
        else:
            port = server.add_secure_port(str(address), credentials)
    except RuntimeError as error:
        raise SettingError(f"cannot listen on {address}") from error
    return server, address._replace(port=port)
