"""One set of TLS settings, in the form that each port needs."""

import ssl
from collections import deque

import grpc

from freecell_service.settings import SettingError, Settings


class Certificates:
    """What the files held when they were last read. A connection keeps those that it began with."""

    def __init__(self, settings: Settings) -> None:
        """Raises `SettingError`."""
        self._settings = settings
        self.for_http: ssl.SSLContext | None = None
        self._new_for_grpc: deque[grpc.ServerCertificateConfiguration] = deque(maxlen=1)
        self.reload()

    def reload(self) -> None:
        """Raises `SettingError`, and then changes nothing."""
        cert, key, client_ca = self._settings.tls_cert, self._settings.tls_key, self._settings.tls_client_ca
        context = _ssl_context(self._settings)  # first, since gRPC would not say what is wrong with a file
        if context and cert and key:
            chain, authorities = (
                (key.read_bytes(), cert.read_bytes()),
                client_ca.read_bytes() if client_ca else None,
            )
            self._new_for_grpc.append(grpc.ssl_server_certificate_configuration([chain], authorities))
            self.for_http = context

    def for_grpc(self) -> grpc.ServerCredentials | None:
        if self.for_http is None:
            return None
        is_mutual = self._settings.tls_client_ca is not None
        return grpc.dynamic_ssl_server_credentials(self._take_new(), self._take_new, is_mutual)  # type: ignore[arg-type]

    def _take_new(self) -> grpc.ServerCertificateConfiguration | None:
        """gRPC asks before each handshake. Any answer but None makes it forget its TLS sessions."""
        return self._new_for_grpc.pop() if self._new_for_grpc else None


def _ssl_context(settings: Settings) -> ssl.SSLContext | None:
    """Raises `SettingError`, naming the file at fault."""
    cert, key, client_ca = settings.tls_cert, settings.tls_key, settings.tls_client_ca
    if not (cert or key or client_ca):
        return None
    if not (cert and key):
        raise SettingError("TLS needs both --tls-cert and --tls-key")

    def refuse_password() -> str:
        raise SettingError(f"--tls-key {key} is encrypted; give the key without a passphrase")

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    # Our own chain is only tried out: a context that trusted it would admit the clients of its authorities.
    trial = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    for flag, path, store in (("--tls-cert", cert, trial), ("--tls-client-ca", client_ca, context)):
        try:
            if path:
                store.load_verify_locations(path)
        except OSError as error:
            raise SettingError(f"{flag} {path} holds no certificate in PEM form") from error
    try:
        context.load_cert_chain(cert, key, refuse_password)
    except OSError as error:
        raise SettingError(f"--tls-key {key} is not the private key of {cert} in PEM form") from error
    if client_ca:
        context.verify_mode = ssl.CERT_REQUIRED
    return context
