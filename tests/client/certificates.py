"""A server with TLS, and the files that its clients need."""

from contextlib import contextmanager

import trustme

from freecell_service.settings import Settings
from tests.local_server import local_server

SERVER_NAME = "freecell.example"


@contextmanager
def tls_server(folder, *, mutual, name="127.0.0.1"):
    """Yields its address. `folder` gets ca.pem, and server, client and stranger as .pem and .key."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    for holder, issuer in (("server", authority), ("client", authority), ("stranger", trustme.CA())):
        identity = issuer.issue_cert(name)
        identity.cert_chain_pems[0].write_to_path(folder / f"{holder}.pem")
        identity.private_key_pem.write_to_path(folder / f"{holder}.key")
    settings = Settings(
        tls_cert=folder / "server.pem",
        tls_key=folder / "server.key",
        tls_client_ca=folder / "ca.pem" if mutual else None,
    )
    with local_server(settings, warm=False) as address:
        yield address
