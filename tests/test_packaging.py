"""What the two distributions declare. scripts/check-installs installs them for real."""

import importlib.metadata
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import freecell

ROOT = Path(__file__).parent.parent
SERVICE, CLIENT = (
    tomllib.loads((folder / "pyproject.toml").read_text())["project"] for folder in (ROOT, ROOT / "client")
)


def version(text):
    return [int(part) for part in text.split(".")]


def test_there_is_one_version():
    assert importlib.metadata.version("freecell-service") == freecell.__version__
    assert (
        f"freecell-service:{freecell.__version__}" in (ROOT / "deploy/kubernetes/deployment.yaml").read_text()
    )


def test_the_client_declares_only_grpcio_and_protobuf():
    assert [re.match(r"[\w-]+", each)[0] for each in CLIENT["dependencies"]] == ["grpcio", "protobuf"]


def test_the_client_imports_nothing_of_the_service():
    program = "import sys, freecell; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert "freecell" in loaded.split()
    assert not {"freecell_service", "numba", "numpy", "click", "google.rpc"} & set(loaded.split())


def test_the_stubs_ask_for_no_more_than_the_client_declares():
    stubs = "".join(path.read_text() for path in (ROOT / "client/freecell/v1").glob("*.py"))
    assert set(re.findall(r"Protobuf Python Version: (\S+)", stubs)) == {"5.29.0"}
    [needed] = re.findall(r"GRPC_GENERATED_VERSION = '(.+)'", stubs)
    oldest = dict(each.split(">=") for each in CLIENT["dependencies"])
    assert oldest["protobuf"] == "5.29"
    assert version(oldest["grpcio"]) >= version(needed)
