"""The GAME and MOVES arguments: numbers, files, standard input or text."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

import click

import freecell
from freecell_service.batch.deal_sets import LAST_LISTED
from freecell_service.cli.framework import CommandError, without_field
from freecell_service.cli.options import setup_of
from freecell_service.cli.values import is_file_name, read_deal
from freecell_service.game import CARD_NAMES, Numbering, PositionError, parse_moves
from freecell_service.game.text.board_sources import refuse_saved_game

GAME_HELP = (
    "GAME is a deal number, a board file, or - for standard input. MOVES are the moves played so far: "
    "the moves themselves (3a 32 7b), a file, or -."
)

STANDARD_INPUT = "-"
_LARGEST_FILE = 2**20  # more than the service takes, even in UTF-32
_LIKE_A_MOVE = re.compile(r"[1-8a-h]{2}(v[0-9a-f]{1,2})?(:..)?", re.IGNORECASE)
_NOT_TEXT = re.compile(r"[\0-\x06]|^\{\\rtf|^%PDF")
_LIKE_A_PATH = re.compile(r"[^\s,]*[./\\][^\s,.]+")


class Source(NamedTuple):
    text: str
    name: str = ""
    """The file that the text came from, for messages."""


@dataclass(frozen=True)
class GivenGame:
    start: int | Source
    moves: Source
    rules: freecell.Rules

    def message(self, rules: freecell.Rules | None = None) -> freecell.Game:
        game = freecell.Game(moves_text=self.moves.text, rules=self.rules if rules is None else rules)
        if isinstance(self.start, int):
            game.MergeFrom(_numbered(self.start))
        else:
            game.board_text = self.start.text
        return game

    def listed_moves(self) -> list[str]:
        return split_moves(self.moves.text, self.rules)

    def after(self, moves: list[str]) -> Self:
        """The same start and rules, with these moves instead."""
        return replace(self, moves=Source(" ".join(moves)))


def _numbered(number: int) -> freecell.Game:
    return (
        freecell.Game(long_deal_number=str(number))
        if number > LAST_LISTED
        else freecell.Game(deal_number=number)
    )


def split_moves(text: str, rules: freecell.Rules) -> list[str]:
    """Each move of a text in its plain spelling. It tells the moves apart; only the service judges them."""
    return [
        source.symbol
        + destination.symbol
        + f"v{count}" * bool(count)
        + ("" if card is None else f":{CARD_NAMES[card]}")
        for source, destination, count, card in parse_moves(text, setup_of(rules))
    ]


def or_piped(argument: str | None) -> str:
    """Standard input stands in for a game that is left out, if it is not a terminal."""
    if argument is None and sys.stdin.isatty():
        raise click.UsageError("give a deal number, a board file, or - to paste a board")
    return STANDARD_INPUT if argument is None else argument


def read_start(argument: str, numbering: Numbering = Numbering.MICROSOFT) -> int | Source:
    """A number is always a deal; a file with such a name is ./617."""
    if not is_file_name(argument) and (number := read_deal(argument, numbering)) is not None:
        return number
    if "\n" in argument:
        return _typed(argument)
    if argument != STANDARD_INPUT and not os.path.lexists(argument):
        raise CommandError(f"{argument[:80]!r} is neither a deal number nor a file")
    return _read_file(argument)


def read_moves(arguments: tuple[str, ...]) -> Source:
    """Something like 12 is always a move; a file with such a name is ./12."""
    match arguments:
        case [word] if word == STANDARD_INPUT or _LIKE_A_PATH.fullmatch(word):
            return _read_file(word)
        case [word] if os.path.lexists(word) and not _LIKE_A_MOVE.fullmatch(word):
            return _read_file(word)
    return _typed("".join(word + ("\n" if "#" in word else " ") for word in arguments).strip())


def _typed(argument: str) -> Source:
    return Source(click.format_filename(argument))  # replaces bytes that the locale could not decode


def _read_file(path: str) -> Source:
    if path == STANDARD_INPUT:
        name = "standard input"
        if sys.stdin.isatty():
            click.echo("Type or paste, then press Ctrl-D on a line of its own.", err=True)
        data = sys.stdin.buffer.read(_LARGEST_FILE + 1)
    else:
        name = click.format_filename(path)
        with Path(path).open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
    if len(data) > _LARGEST_FILE:
        raise CommandError(f"{name} is too large to be a board or a list of moves")
    return Source(decode_text(data, name), name)


def decode_text(data: bytes, name: str) -> str:
    """Cards, moves and numbers are ASCII, so what a code page loses here is never one of them."""
    text = data.decode(json.detect_encoding(data), "replace")
    try:
        refuse_saved_game(text)
    except PositionError as error:
        raise CommandError(f"{name}: {error}") from None
    if _NOT_TEXT.search(text):
        raise CommandError(
            f"{name}: this is a workbook, document or other binary file: save it as text or CSV"
        )
    return text


def read_game(start: str, moves: tuple[str, ...], rules: freecell.Rules) -> GivenGame:
    if start == STANDARD_INPUT and moves == (STANDARD_INPUT,):
        raise click.UsageError("only one of the game and the moves can come from standard input")
    return GivenGame(read_start(start, setup_of(rules).numbering), read_moves(moves), rules)


@contextmanager
def naming_files(board: int | Source, moves: Source | None = None) -> Iterator[None]:
    """Puts the file's name before the service's complaint about its text."""
    try:
        yield
    except freecell.InvalidRequestError as error:
        sources = {"board_text": board, "game.board_text": board, "game.moves_text": moves}
        source = sources.get(error.field or "")
        if isinstance(source, Source) and source.name:
            raise CommandError(f"{source.name}: {without_field(error)}") from error
        raise
