"""Draws docs/command-line.svg from real output: `python -m scripts.draw_command_line`."""

import io
import re
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from tests.cli.terminal import on_terminal

PICTURE = Path(__file__).parent.parent / "docs" / "command-line.svg"
COMMANDS = ("freecell deal 617", "freecell solve 617 --short", "freecell hint 617", "freecell solve 11982")
WIDTH = 80


def main() -> None:
    console = Console(file=io.StringIO(), record=True, width=WIDTH)
    for command in COMMANDS:
        status, screen = on_terminal(command)
        if status > 1:
            raise SystemExit(f"{command} failed:\n{screen}")
        console.print(Text.assemble(("$ ", "bright_black"), (command, "bold")))
        console.print(Text.from_ansi(screen.rstrip()))
        if command != COMMANDS[-1]:
            console.print()
    svg = console.export_svg(title="freecell", theme=MONOKAI, unique_id="freecell")
    PICTURE.write_text(re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL))  # so it fetches no fonts


if __name__ == "__main__":
    main()
