"""Writes answers in one of three forms: drawn for a terminal, plain for a pipe, or JSON."""

import io
import json
import os
import sys
from typing import TextIO

import click
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from rich.console import Console
from rich.text import Text

import freecell
from freecell_service.cli.boards import board_text, draw
from freecell_service.cli.framework import Status
from freecell_service.game import Rules, Setup, rules_line

STYLES = {Status.YES: "bold green", Status.NO: "bold red", Status.UNKNOWN: "bold yellow"}
_SUIT_LETTERS = str.maketrans("♣♦♥♠", "CDHS")


def console_for(stream: TextIO) -> Console:
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="replace")
    return Console(
        file=stream,
        force_terminal=stream.isatty(),
        color_system=None if os.environ.get("NO_COLOR") else "auto",
        markup=False,
        emoji=False,
        highlight=False,
        soft_wrap=True,
    )


class Output:
    """With `as_json` only `data` writes, and without it only the other methods do."""

    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self.is_terminal = sys.stdout.isatty()
        self._console = console_for(sys.stdout)
        self._has_symbols = self._console.encoding.startswith("utf")

    def data(self, answer: Message | dict[str, object], **more: object) -> None:
        """One line of JSON. A message takes the form that protobuf defines, as it does in grpcurl."""
        if self.as_json:
            click.echo(json.dumps((as_dict(answer) if isinstance(answer, Message) else answer) | more))

    def say(self, text: str | Text = "", style: str | None = None) -> None:
        if self.as_json:
            return
        if isinstance(text, str) and not self._has_symbols:
            text = text.translate(_SUIT_LETTERS)
        if self.is_terminal:
            self._console.print(text, style=style)
        else:
            click.echo(str(text))

    def aside(self, text: str, style: str | None = None) -> None:
        """Words that go with a board. From a pipe they go to standard error, to keep the board readable."""
        if self.is_terminal:
            self.say(text, style)
        elif not self.as_json:
            click.echo(text, err=True)

    def conclude(self, status: Status, text: str) -> Status:
        self.say(text, STYLES[status])
        return status

    def board(self, position: freecell.Position, game: tuple[Setup, Rules], marked: str = "") -> None:
        if self.is_terminal:
            self.drawing(position, game, marked)
        else:
            self.say(board_text(position, *game).rstrip())

    def drawing(self, position: freecell.Position, game: tuple[Setup, Rules], marked: str = "") -> None:
        cards = draw(position, symbols=self._has_symbols, marked=marked)
        rules = rules_line(*game)
        self.say(Text.assemble("\n", cards, "\n", (rules and f"\n{rules}", "dim")))


def as_dict(message: Message) -> dict[str, object]:
    return MessageToDict(message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)
