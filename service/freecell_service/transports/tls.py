"""One set of TLS settings, in the form that each port needs."""

import ssl

import grpc

from freecell_service.settings import SettingError, Settings


def ssl_context(settings: Settings) -> ssl.SSLContext | None:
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


def grpc_credentials(settings: Settings) -> grpc.ServerCredentials | None:
    cert, key, client_ca = settings.tls_cert, settings.tls_key, settings.tls_client_ca
    # gRPC would report any fault in the files as a failure to bind.
    if not (ssl_context(settings) and cert and key):
        return None
    return grpc.ssl_server_credentials(
        [(key.read_bytes(), cert.read_bytes())],
        root_certificates=client_ca.read_bytes() if client_ca else None,
        require_client_auth=client_ca is not None,
    )
