import subprocess

import pytest

from tests.cli.terminal import environment
from tests.client.certificates import SERVER_NAME, tls_server
from tests.servers import FREECELL, free_port


def freecell(*args, **variables):
    return subprocess.run([FREECELL, *args], capture_output=True, text=True, env=environment(**variables))


@pytest.mark.usefixtures("server")  # which compiles the solver
def test_without_a_server_it_runs_its_own():
    ended = freecell("solve", "11982")
    assert (ended.returncode, ended.stderr) == (1, "")
    assert ended.stdout.startswith("# Unsolvable")


def test_help_and_remote_commands_do_not_load_numba(server_address):
    for args in (["--help"], ["serve", "--help"], ["solve", "617", "--server", server_address]):
        ended = freecell(*args, PYTHONPROFILEIMPORTTIME="1")
        imported = {line.rpartition("|")[2].strip() for line in ended.stderr.splitlines()}
        assert ended.returncode == 0
        assert "click" in imported
        assert not {"numba", "numpy"} & imported


def test_an_unreachable_server_is_one_line():
    address = f"127.0.0.1:{free_port()}"
    ended = freecell("solve", "617", "--server", address)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert (
        ended.stderr
        == f"Error: cannot reach {address}: connection refused; is `freecell serve` running there?\n"
    )


def test_a_closed_pipe_is_silent_and_not_a_lost_game(server_address):
    command = [FREECELL, "deal", "1-1000000", "--server", server_address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_mutual_tls(run, fails, tmp_path):
    with tls_server(tmp_path, mutual=True, name=SERVER_NAME) as address:
        deal = f"deal 617 --server {address}"
        trusting = f"{deal} --tls-ca ca.pem --tls-server-name {SERVER_NAME}"
        assert run(f"{trusting} --tls-cert client.pem --tls-key client.key").stdout == run("deal 617").stdout
        assert "client certificate" in fails(f"{trusting} --tls-cert stranger.pem --tls-key stranger.key")
        assert "not trusted" in fails(f"{deal} --tls")
        assert "together" in fails(f"{deal} --tls-cert client.pem")
        assert "no private key" in fails(f"{deal} --tls-cert client.pem --tls-key ca.pem")
