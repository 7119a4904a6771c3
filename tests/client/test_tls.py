import pytest

from freecell import TLS, UnavailableError
from tests.client.certificates import SERVER_NAME, tls_server


def assert_refused(client):
    with pytest.raises(UnavailableError):
        client.get_deal(1)


def test_tls(connect, tmp_path):
    with tls_server(tmp_path, mutual=False) as address:
        ca = tmp_path / "ca.pem"
        for form in (ca, str(ca), ca.read_bytes()):
            assert connect(address, tls=TLS(ca=form)).get_deal(617).number == 617
        assert_refused(connect(address, retry=False))
        assert_refused(connect(address, tls=TLS(), retry=False))


def test_the_servers_name_is_checked(connect, tmp_path):
    with tls_server(tmp_path, mutual=False, name=SERVER_NAME) as address:
        ca = tmp_path / "ca.pem"
        assert_refused(connect(address, tls=TLS(ca=ca), retry=False))
        assert_refused(connect(address, tls=TLS(ca=ca, server_name="other.example"), retry=False))
        assert connect(address, tls=TLS(ca=ca, server_name=SERVER_NAME)).get_deal(617).number == 617


def test_mutual_tls(connect, tmp_path):
    def certified_as(holder):
        return TLS(ca=tmp_path / "ca.pem", cert=tmp_path / f"{holder}.pem", key=tmp_path / f"{holder}.key")

    with tls_server(tmp_path, mutual=True) as address:
        assert connect(address, tls=certified_as("client")).get_deal(617).number == 617
        assert_refused(connect(address, tls=certified_as("stranger"), retry=False))
        assert_refused(connect(address, tls=TLS(ca=tmp_path / "ca.pem"), retry=False))


def test_wrong_files_are_named_before_connecting(connect):
    with pytest.raises(ValueError, match="together"):
        TLS(cert="client.pem")
    with pytest.raises(ValueError, match=r"test_tls\.py holds no certificate"):
        connect(tls=TLS(ca=__file__))


def test_a_key_is_kept_out_of_logs():
    assert "secret" not in repr(TLS(cert=b"public", key=b"secret"))
