import shlex

import pytest
from click.testing import CliRunner

from freecell_service.cli import main
from freecell_service.solver import is_compiled, warm_up


@pytest.fixture(params=["alone", "remote"])
def run(request, tmp_path, monkeypatch):
    """Runs a command line with piped output, in an empty folder: once by itself, and once on a server."""
    server_address = request.getfixturevalue("server_address") if request.param == "remote" else None
    if not is_compiled():  # or the first command would say that it compiles
        warm_up()
    monkeypatch.chdir(tmp_path)

    def run(line, stdin=None, *, status=0):
        runner = CliRunner(env={"FREECELL_SERVER": server_address}, catch_exceptions=False)
        result = runner.invoke(main, shlex.split(line), input=stdin, prog_name="freecell")
        assert result.exit_code == status, result.output
        return result

    return run


remote_only = pytest.mark.parametrize("run", ["remote"], indirect=True)


@pytest.fixture
def fails(run):
    """Runs a command line that must end in an error, and returns the one line that says why."""

    def fails(line, stdin=None):
        result = run(line, stdin, status=2)
        assert not result.stdout
        *usage, message = result.stderr.splitlines()
        assert not usage or usage[0].startswith("Usage:")
        assert message.startswith("Error: ")
        assert "a bug" not in message
        return message

    return fails
