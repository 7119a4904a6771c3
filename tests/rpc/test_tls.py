import socket
import ssl

import grpc
import pytest
import trustme
from cryptography.hazmat.primitives import serialization

from freecell.v1.service_pb2_grpc import FreeCellServiceStub
from freecell_service.settings import Address, SettingError, Settings
from tests.local_server import local_server
from tests.rpc.calls import call, refusal
from tests.servers import DIRECT, server_process

AUTHORITY, STRANGER = trustme.CA(), trustme.CA()


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    identity = AUTHORITY.issue_cert("127.0.0.1")
    key = serialization.load_pem_private_key(identity.private_key_pem.bytes(), None)
    contents = {
        "ca": AUTHORITY.cert_pem.bytes(),
        "cert": identity.cert_chain_pems[0].bytes(),
        "key": identity.private_key_pem.bytes(),
        "other key": STRANGER.private_key_pem.bytes(),
        "encrypted key": key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.BestAvailableEncryption(b"secret"),
        ),
        "empty": b"",
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    return folder


def tls_flags(files, **names):
    return [f"--tls-{flag.replace('_', '-')}={files / name}" for flag, name in names.items()]


def connect(server, trusted=AUTHORITY, certified_by=None):
    identity = certified_by and certified_by.issue_cert("client.example")
    pair = (identity.private_key_pem.bytes(), identity.cert_chain_pems[0].bytes()) if identity else ()
    credentials = grpc.ssl_channel_credentials(trusted.cert_pem.bytes(), *pair)
    return grpc.secure_channel(server.address, credentials, DIRECT)


def assert_served(channel):
    with channel:
        assert call(FreeCellServiceStub(channel), "GetDeal", number=617).deal.number == 617


def assert_refused(channel):
    with channel:
        assert refusal(FreeCellServiceStub(channel), "GetDeal", number=617)[:2] == (
            grpc.StatusCode.UNAVAILABLE,
            None,
        )


def test_tls_serves_those_who_trust_the_certificate(files):
    with server_process(*tls_flags(files, cert="cert", key="key")) as server:
        assert_refused(grpc.insecure_channel(server.address, DIRECT))
        assert_refused(connect(server, trusted=STRANGER))
        assert_served(connect(server))


def test_a_session_is_resumed(files):
    """TLS 1.2 hands over its ticket within the handshake."""
    tls = ssl.create_default_context(cafile=files / "ca")
    tls.maximum_version = ssl.TLSVersion.TLSv1_2
    tls.set_alpn_protocols(["h2"])
    with local_server(Settings(tls_cert=files / "cert", tls_key=files / "key"), warm=False) as address:
        session, resumed = None, []
        for _ in range(3):
            plain = socket.create_connection(Address.parse(address), timeout=60)
            with tls.wrap_socket(plain, server_hostname="127.0.0.1", session=session) as client:
                session = client.session
                resumed.append(client.session_reused)
    assert resumed == [False, True, True]


def test_mutual_tls_serves_only_certified_clients(files):
    with server_process(*tls_flags(files, cert="cert", key="key", client_ca="ca")) as server:
        assert_refused(connect(server))
        assert_refused(connect(server, certified_by=STRANGER))
        assert_served(connect(server, certified_by=AUTHORITY))
        assert server.metric("freecell_calls_total") == 1
        assert all(line.startswith("{") for line in server.log().splitlines())


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ({"cert": "cert"}, "both --tls-cert and --tls-key"),
        ({"client_ca": "ca"}, "both --tls-cert and --tls-key"),
        ({"cert": "key", "key": "cert"}, "holds no certificate"),
        ({"cert": "cert", "key": "other key"}, "not the private key"),
        ({"cert": "cert", "key": "encrypted key"}, "passphrase"),
        ({"cert": "cert", "key": "key", "client_ca": "empty"}, "--tls-client-ca"),
    ],
)
def test_unusable_files_are_refused_with_the_cause(files, names, cause):
    settings = Settings(**{f"tls_{setting}": files / name for setting, name in names.items()})
    with pytest.raises(SettingError, match=cause), local_server(settings, warm=False):
        pass
