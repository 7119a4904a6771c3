"""Runs the examples of README.md and docs/, each page in order in a folder of its own, against a real server.

- `python` blocks share their variables.
- In `sh` and `console` blocks, the commands that start with `freecell`, `curl` or `grpcurl` are run on a
  terminal. They must not end in an error, unless the output shown says so. `freecell serve`, and commands
  for a server other than 127.0.0.1:50051, are only checked for options that do not exist.
- In `console` blocks, the output must be what is shown, where `...` stands for anything.
- A line `<!-- not run: why -->` before a block leaves it out.
"""

import doctest
import re
import shutil
from pathlib import Path

import pytest
from rich.text import Text

from freecell_service.cli import main
from tests.cli.terminal import on_terminal

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ADDRESS, HTTP_ADDRESS = "127.0.0.1:50051", "127.0.0.1:8080"
BLOCK = re.compile(r"(<!-- not run: .+ -->\s*)?^( *)```(\w+)\n((?s:.*?))^\2```", re.MULTILINE)
OUR_COMMAND = re.compile(r"(?:\.venv/bin/)?((?:freecell|curl|grpcurl) .*)", re.DOTALL)


def blocks(page):
    for not_run, indent, language, code in BLOCK.findall(page.read_text()):
        if not not_run:
            yield language, re.sub(f"(?m)^{indent}", "", code)


def commands(language, code):
    """Each command of ours in a block, with the output shown for it, if any."""
    code = code.replace("\\\n", "")
    if language == "console":
        shown = [entry.partition("\n")[::2] for entry in re.split(r"(?m)^\$ ", code)[1:]]
    else:
        shown = [(line, None) for line in code.splitlines() if language in ("sh", "bash", "shell")]
    return [(ours[1], output) for line, output in shown if (ours := OUR_COMMAND.fullmatch(line))]


def check_options(command):
    name = next(word for word in command.split() if word in main.commands)
    known = {option for param in main.commands[name].params for option in param.opts}
    assert set(re.findall(r"(?<= )--[a-z-]+", command)) <= {*known, "--help"}, command


def check_command(command, shown, server):
    address, command = server.address, command.replace(HTTP_ADDRESS, server.http_address)
    if re.search(rf"^freecell serve\b|--server[ =](?!{ADDRESS}(\s|$))", command):
        check_options(command)
    elif not command.startswith("grpcurl") or (shutil.which("grpcurl") and f" {ADDRESS}" in command):
        status, screen = on_terminal(command.replace(ADDRESS, address), FREECELL_SERVER=address, no_proxy="*")
        screen = Text.from_ansi(screen).plain
        assert status in (0, 1, 3) or "Error" in (shown or "").title(), f"{command}\n{screen}"
        assert '"code":' not in screen or shown, f"{command}\n{screen}"
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert not shown or doctest.OutputChecker().check_output(shown, screen, flags), f"{command}\n{screen}"


def has_examples(page):
    return any(language == "python" or commands(language, code) for language, code in blocks(page))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples_work(page, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "protos").symlink_to(ROOT / "protos")
    variables = {"__name__": "__main__"}
    for language, code in blocks(page):
        if language == "python":
            exec(
                compile(code.replace(ADDRESS, server.address), f"an example in {page.name}", "exec"),
                variables,
            )
        for command, shown in commands(language, code):
            check_command(command, shown, server)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
