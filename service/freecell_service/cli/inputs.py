"""The GAME and MOVES arguments: numbers, files, standard input or text."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import click

import freecell
from freecell_service import text_files
from freecell_service.batch.deal_sets import LAST_LISTED
from freecell_service.cli.framework import CommandError, without_field
from freecell_service.cli.options import message_of
from freecell_service.cli.values import is_file_name, read_deal
from freecell_service.game import (
    CARD_NAMES,
    GameError,
    Move,
    Numbering,
    Position,
    Rules,
    Setup,
    options,
    parse_moves,
)
from freecell_service.game.options import Chosen
from freecell_service.game.text.board_lines import at
from freecell_service.game.text.board_text import refuse_other_files

GAME_HELP = (
    "GAME is a deal number, a board file, or - for standard input. MOVES are the moves played so far: "
    "the moves themselves (3a 32 7b), a file, or -."
)

STANDARD_INPUT = "-"
_LARGEST_FILE = 2**20  # more than the service takes, even in UTF-32
_LIKE_A_MOVE = re.compile(r"[1-8a-h]{2}(v[0-9a-f]{1,2})?(:..)?", re.IGNORECASE)
_LIKE_A_PATH = re.compile(r"[^\s,]*[./\\][^\s,.]+")


class Source(NamedTuple):
    text: str
    name: str = ""
    """The file that the text came from, for messages."""


@dataclass(frozen=True)
class GivenGame:
    start: int | Source
    moves: Source
    chosen: Chosen
    """The options that were given as flags."""

    def message(self) -> freecell.Game:
        chosen = self.chosen
        if chosen.keys() & {"goal", "max_moves"}:  # These flags share a field, so each must bring the other.
            with suppress(GameError):  # The service says what is wrong with a board.
                chosen = {**chosen, **options.of_goal(self._resolved()[1].goal)}
        game = freecell.Game(moves_text=self.moves.text, rules=message_of(chosen))
        if isinstance(self.start, int):
            game.MergeFrom(_numbered(self.start))
        else:
            game.board_text = self.start.text
        return game

    def under_way(self, moves_made: int | None = None) -> tuple[Setup, Rules]:
        """The game from the position after so many moves, or all. Call it once the service has taken them."""
        setup, rules = self._resolved()
        return setup, rules.after(len(self.listed_moves()) if moves_made is None else moves_made)

    def _resolved(self) -> tuple[Setup, Rules]:
        if isinstance(self.start, int):
            return options.resolve(self.chosen)
        return Position.read(self.start.text, self.chosen)[1:]

    def add_house_rules(self, position: freecell.Position, moves_made: int | None = None) -> None:
        """The service leaves them out of a position, but our JSON must read back as the same game."""
        if house_rules := options.house_rules_in(options.carried(*self.under_way(moves_made))):
            position.rules.MergeFrom(message_of(house_rules))

    def listed_moves(self) -> list[str]:
        return self.split_moves(self.moves.text)

    def split_moves(self, text: str) -> list[str]:
        """Each move in its plain spelling. It tells the moves apart; only the service judges them."""
        setup, _ = self._resolved()
        return [
            Move(source, destination).text(setup.columns, with_count=False)
            + f"v{count}" * bool(count)
            + ("" if card is None else f":{CARD_NAMES[card]}")
            for source, destination, count, card in parse_moves(text, setup)
        ]

    def under(self, chosen: Chosen) -> Self:
        """The same start and moves, with these flags too."""
        return replace(self, chosen={**self.chosen, **chosen})

    def after(self, moves: list[str]) -> Self:
        """The same start and rules, with these moves instead."""
        return replace(self, moves=Source(" ".join(moves)))


def _numbered(number: int) -> freecell.Game:
    return (
        freecell.Game(long_deal_number=str(number))
        if number > LAST_LISTED
        else freecell.Game(deal_number=number)
    )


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
    return read_file(argument)


def read_moves(arguments: tuple[str, ...]) -> Source:
    """Something like 12 is always a move; a file with such a name is ./12."""
    match arguments:
        case [word] if word == STANDARD_INPUT or _LIKE_A_PATH.fullmatch(word):
            return read_file(word)
        case [word] if os.path.lexists(word) and not _LIKE_A_MOVE.fullmatch(word):
            return read_file(word)
    return _typed("".join(word + ("\n" if "#" in word else " ") for word in arguments).strip())


def _typed(argument: str) -> Source:
    return Source(click.format_filename(argument))  # replaces bytes that the locale could not decode


def read_file(
    path: str, most_bytes: int = _LARGEST_FILE, holding: str = "a board or a list of moves"
) -> Source:
    name = "standard input" if path == STANDARD_INPUT else click.format_filename(path)
    if path == STANDARD_INPUT and sys.stdin.isatty():
        click.echo("Type or paste, then press Ctrl-D on a line of its own.", err=True)
    with click.open_file(path, "rb") as file:
        data = file.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise CommandError(f"{name} is too large: {holding} may have up to {most_bytes >> 20} MiB")
    with at(name):
        refuse_other_files(text := text_files.decode(data))
    return Source(text, name)


def read_game(start: str, moves: tuple[str, ...], chosen: Chosen) -> GivenGame:
    if start == STANDARD_INPUT and moves == (STANDARD_INPUT,):
        raise click.UsageError("only one of the game and the moves can come from standard input")
    return GivenGame(read_start(start, options.resolve(chosen)[0].numbering), read_moves(moves), chosen)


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
