"""Imports point one way: cli → transports → core → analysis, proof → solver → game. The client is apart."""

import ast
import importlib.metadata
import re
import shutil
import sys
import tomllib
from itertools import chain
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SERVICE = ROOT / "service" / "freecell_service"
GRPC = {"freecell", "google", "grpc", "grpc_health", "grpc_reflection"}

# What each package may import, beside itself and the standard library.
ALLOWED = {
    "game": set(),
    "solver": {"game", "llvmlite", "numba", "numpy", "platformdirs"},
    "analysis": {"game", "solver", "numpy"},
    "proof": {"game", "solver"},
    "library": {"game", "solver", "analysis", "proof", "settings", "cgroups", "numpy"},
    "batch": {"game", "solver", "library", "numpy", "pyarrow", "dask", "distributed", "locket"},
    "core": {
        "game",
        "solver",
        "analysis",
        "proof",
        "settings",
        "text_files",
        "prometheus_client",
        "opentelemetry",
        "freecell",
        "google",
    },
    "transports": {
        "core",
        "solver",
        "settings",
        "prometheus_client",
        "structlog",
        "aiohttp",
        "uvloop",
        *GRPC,
    },
    "cli": {
        "game",
        "solver",
        "proof",
        "core",
        "batch",
        "transports",
        "settings",
        "text_files",
        "click",
        "rich",
        *GRPC,
    },
}


def imports(folder):
    """The other packages that a folder imports; for ours, the part after `freecell_service`."""
    names = set()
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path} has a relative import"
                names.update(f"{node.module}.{alias.name}" for alias in node.names)
    packages = {name.removeprefix("freecell_service.").split(".")[0] for name in names}
    return packages - sys.stdlib_module_names - {folder.name}


def test_every_package_has_its_place():
    assert {path.parent.name for path in SERVICE.glob("*/__init__.py")} == ALLOWED.keys()


@pytest.mark.parametrize("package", ALLOWED)
def test_a_package_imports_only_what_is_below_it(package):
    assert imports(SERVICE / package) - ALLOWED[package] == set()


def test_the_client_needs_only_grpcio_and_protobuf():
    assert imports(ROOT / "client" / "freecell") == {"google", "grpc"}


def test_every_import_is_a_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    requirements = chain(project["dependencies"], *project["optional-dependencies"].values())
    declared = {re.match(r"[\w-]+", each)[0] for each in requirements}
    providers = importlib.metadata.packages_distributions()
    for package in imports(SERVICE) - {"freecell", *(path.stem for path in SERVICE.iterdir())}:
        names = {name.lower().replace("_", "-") for name in providers.get(package, [package])}
        assert names & declared, package


def test_the_checker_of_certificates_imports_only_the_standard_library(tmp_path):
    shutil.copy(SERVICE / "proof" / "checker.py", tmp_path)
    assert imports(tmp_path) == set()
