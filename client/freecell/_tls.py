"""How a client proves the server's identity, and its own."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import grpc

Pem: TypeAlias = str | os.PathLike[str] | bytes
"""The path of a PEM file, or its contents as bytes."""


@dataclass(frozen=True, kw_only=True)
class TLS:
    """Settings for an encrypted connection. `TLS()` trusts the public certificate authorities."""

    ca: Pem | None = None
    """The authorities to trust instead."""
    cert: Pem | None = None
    """The client's certificate chain, for mutual TLS."""
    key: Pem | None = field(default=None, repr=False)
    """The private key of `cert`."""
    server_name: str | None = None
    """The name that the server's certificate must have, if it is not the one in the address."""

    def __post_init__(self) -> None:
        if (self.cert is None) != (self.key is None):
            raise ValueError("a client certificate and its key must be given together")


def credentials_for(tls: TLS) -> grpc.ChannelCredentials:
    return grpc.ssl_channel_credentials(
        root_certificates=_read(tls.ca, "CERTIFICATE"),
        private_key=_read(tls.key, "PRIVATE KEY"),
        certificate_chain=_read(tls.cert, "CERTIFICATE"),
    )


def _read(pem: Pem | None, label: str) -> bytes | None:
    """Catches a wrong file here, since all that gRPC would report is a failure to connect."""
    if pem is None:
        return None
    name, data = ("the data given", pem) if isinstance(pem, bytes) else (pem, Path(pem).read_bytes())
    if f"{label}-----".encode() not in data:
        raise ValueError(f"{name} holds no {label.lower()} in PEM format")
    return data
