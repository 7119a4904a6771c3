"""The GAME and MOVES arguments: numbers, files, standard input or text."""

import functools
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

import click

import freecell
from freecell_service.cli.framework import CommandError, without_field
from freecell_service.cli.options import setup_of, with_rules
from freecell_service.cli.values import is_file_name, read_deal
from freecell_service.game import PositionError, parse_moves
from freecell_service.game.text.board_sources import refuse_saved_game

GAME_HELP = (
    "GAME is a deal number, a board file, or - for standard input. MOVES are the moves played so far: "
    "the moves themselves (3a 32 7b), a file, or -."
)

_STANDARD_INPUT = "-"
_LARGEST_FILE = 2**20  # more than the service takes, even in UTF-32
_LIKE_A_MOVE = re.compile(r"[1-8a-h]{2}(v[0-9a-f]{1,2})?", re.IGNORECASE)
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
            game.deal_number = self.start
        else:
            game.board_text = self.start.text
        return game

    def listed_moves(self) -> list[str]:
        return split_moves(self.moves.text, self.rules)

    def after(self, moves: list[str]) -> Self:
        """The same start and rules, with these moves instead."""
        return replace(self, moves=Source(" ".join(moves)))


def split_moves(text: str, rules: freecell.Rules) -> list[str]:
    """Each move of a text in its plain spelling. It tells the moves apart; only the service judges them."""
    return [
        source.symbol + destination.symbol + (f"v{count}" if count else "")
        for source, destination, count, _ in parse_moves(text, setup_of(rules))
    ]


def or_piped(argument: str | None) -> str:
    """Standard input stands in for a game that is left out, if it is not a terminal."""
    if argument is None and sys.stdin.isatty():
        raise click.UsageError("give a deal number, a board file, or - to paste a board")
    return _STANDARD_INPUT if argument is None else argument


def read_start(argument: str) -> int | Source:
    """A number is always a deal; a file with such a name is ./617."""
    if not is_file_name(argument) and (number := read_deal(argument)) is not None:
        return number
    if "\n" in argument:
        return _typed(argument)
    if argument != _STANDARD_INPUT and not os.path.lexists(argument):
        raise CommandError(f"{argument[:80]!r} is neither a deal number nor a file")
    return _read_file(argument)


def read_moves(arguments: tuple[str, ...]) -> Source:
    """Something like 12 is always a move; a file with such a name is ./12."""
    match arguments:
        case [word] if word == _STANDARD_INPUT or _LIKE_A_PATH.fullmatch(word):
            return _read_file(word)
        case [word] if os.path.lexists(word) and not _LIKE_A_MOVE.fullmatch(word):
            return _read_file(word)
    return _typed("".join(word + ("\n" if "#" in word else " ") for word in arguments).strip())


def _typed(argument: str) -> Source:
    return Source(click.format_filename(argument))  # replaces bytes that the locale could not decode


def _read_file(path: str) -> Source:
    if path == _STANDARD_INPUT:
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
    if start == _STANDARD_INPUT and moves == (_STANDARD_INPUT,):
        raise click.UsageError("only one of the game and the moves can come from standard input")
    return GivenGame(read_start(start), read_moves(moves), rules)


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


def with_game(command: Callable[..., Any], *, needs_moves: bool = False) -> Callable[..., Any]:
    """Gives a command `game`, from the arguments GAME and MOVES and the options for rules.

    With `needs_moves`, piped standard input stands in for moves that are left out, and an empty file is
    an error.
    """

    @click.argument("start", metavar="GAME", required=False)
    @click.argument("moves", nargs=-1)
    @with_rules
    @functools.wraps(command)
    def run(start: str | None, moves: tuple[str, ...], rules: freecell.Rules, **values: object) -> object:
        start = or_piped(start)
        are_piped = needs_moves and not moves and start != _STANDARD_INPUT and not sys.stdin.isatty()
        game = read_game(start, (_STANDARD_INPUT,) if are_piped else moves, rules)
        if needs_moves and moves and game.moves.name and not game.moves.text.strip():
            raise CommandError(f"{game.moves.name} is empty")
        with naming_files(game.start, game.moves):
            return command(game=game, **values)

    return run


with_game_and_moves = functools.partial(with_game, needs_moves=True)
