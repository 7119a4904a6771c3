import subprocess

import pytest

from tests.cli.terminal import environment
from tests.client.certificates import SERVER_NAME, tls_server
from tests.rpc.calls import HARD_DEAL, HARD_RULES
from tests.servers import FREECELL, free_port, server_process

HARD_OPTIONS = ["--cells", str(HARD_RULES["free_cells"])]


def freecell(*args, **variables):
    return subprocess.run([FREECELL, *args], capture_output=True, text=True, env=environment(**variables))


@pytest.mark.usefixtures("server")  # which compiles the solver
def test_without_a_server_it_runs_its_own():
    ended = freecell("solve", "11982")
    assert (ended.returncode, ended.stderr) == (1, "")
    assert ended.stdout.startswith("# Unsolvable")


@pytest.mark.usefixtures("server")
def test_its_own_server_takes_its_size_from_the_environment():
    ended = freecell("solve", "617", FREECELL_SOLVER_THREADS="many")
    assert (ended.returncode, ended.stderr[:38]) == (2, "Error: FREECELL_SOLVER_THREADS: 'many'")
    ended = freecell("solve", str(HARD_DEAL), *HARD_OPTIONS, FREECELL_SEARCH_MEMORY="16MiB")
    assert ended.returncode == 3
    assert "raise FREECELL_SEARCH_MEMORY" in ended.stdout


def test_a_budget_that_the_server_lowered_is_not_the_users_to_raise(run):
    hard = f"{HARD_DEAL} {' '.join(HARD_OPTIONS)}"
    with server_process("--max-states", 2000) as capped:

        def said(line):
            return run(f"{line} --server {capped.address}", status=3).output

        assert "raise --max-states" in said(f"solve {hard} --max-states 1000")
        for command in ("solve", "sweep"):
            assert "lowered --max-states to 2,000" in said(f"{command} {hard} --max-states 3000")
        assert "raise" not in said(f"hint {hard} --max-states 3000")
    with server_process("--max-time", "1ms") as capped:
        assert "lowered --time-limit" in said(f"solve {hard} --time-limit 600")
    assert "raise --time-limit" in run(f"solve {hard} --time-limit 0.001", status=3).output


def test_help_and_remote_commands_do_not_load_numba(server_address):
    for args in (["--help"], ["serve", "--help"], ["solve", "617", "--server", server_address]):
        ended = freecell(*args, PYTHONPROFILEIMPORTTIME="1")
        imported = {line.rpartition("|")[2].strip() for line in ended.stderr.splitlines()}
        assert ended.returncode == 0
        assert "click" in imported
        assert not {"numba", "numpy"} & imported


def test_commands_that_do_not_search_load_no_solver_and_no_server():
    for args in (["deal", "1-3"], ["check", "617", "1a"], ["identify", "617"]):
        ended = freecell(*args, PYTHONPROFILEIMPORTTIME="1")
        imported = {line.rpartition("|")[2].strip() for line in ended.stderr.splitlines()}
        assert ended.returncode == 0
        assert "freecell_service.core" in imported
        assert not {"llvmlite", "prometheus_client", "freecell_service.transports.server"} & imported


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
