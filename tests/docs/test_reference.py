"""The reference pages name everything that is promised."""

import re
from pathlib import Path

import click

import freecell
from freecell.v1 import error_reason_pb2, service_pb2
from freecell_service.cli import main

DOCS = Path(__file__).parents[2] / "docs"


def missing_from(page, names):
    words = set(re.findall(r"[\w-]+", (DOCS / page).read_text()))
    return sorted(set(names) - words)


def test_api_names_every_rpc_field_and_reason():
    methods = service_pb2.DESCRIPTOR.services_by_name["FreeCellService"].methods
    fields = [field.name for rpc in methods for field in (*rpc.input_type.fields, *rpc.output_type.fields)]
    reasons = [name.removeprefix("ERROR_REASON_") for name in error_reason_pb2.ErrorReason.keys()[1:]]
    assert missing_from("api.md", [*(rpc.name for rpc in methods), *fields, *reasons]) == []


def test_python_client_names_every_method_and_exception():
    methods = [name for name in dir(freecell.Client) if not name.startswith("_")]
    exceptions = [name for name in freecell.__all__ if name.endswith("Error")]
    assert missing_from("python-client.md", [*methods, *exceptions]) == []


def test_command_line_names_every_command_option_and_variable():
    params = [param for name, command in main.commands.items() if name != "serve" for param in command.params]
    options = [param for param in params if isinstance(param, click.Option)]
    names = [name for option in options for name in (*option.opts, option.envvar) if name]
    assert missing_from("command-line.md", [*main.commands, *names]) == []
