"""Gives a command its game, and explains what is wrong with it."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any

import click

import freecell
from freecell_service.cli.advice import advice
from freecell_service.cli.connection import current_client
from freecell_service.cli.framework import CommandError, without_field
from freecell_service.cli.inputs import STANDARD_INPUT, GivenGame, naming_files, or_piped, read_game
from freecell_service.cli.options import with_rules
from freecell_service.game.options import Chosen


def with_game(command: Callable[..., Any], *, needs_moves: bool = False) -> Callable[..., Any]:
    """Gives a command `game`, from the arguments GAME and MOVES and the options for rules.

    With `needs_moves`, piped standard input stands in for moves that are left out, and an empty file is
    an error.
    """

    @click.argument("start", metavar="GAME", required=False)
    @click.argument("moves", nargs=-1)
    @with_rules
    @functools.wraps(command)
    def run(start: str | None, moves: tuple[str, ...], chosen: Chosen, **values: object) -> object:
        start = or_piped(start)
        are_piped = needs_moves and not moves and start != STANDARD_INPUT and not sys.stdin.isatty()
        game = read_game(start, (STANDARD_INPUT,) if are_piped else moves, chosen)
        if needs_moves and moves and game.moves.name and not game.moves.text.strip():
            raise CommandError(f"{game.moves.name} is empty")
        with explaining_faults(game):
            return command(game=game, **values)

    return run


with_game_and_moves = functools.partial(with_game, needs_moves=True)


@contextlib.contextmanager
def explaining_faults(game: GivenGame) -> Iterator[None]:
    with naming_files(game.start, game.moves):
        try:
            yield
        except freecell.IllegalMoveError as error:
            client = current_client()
            if not (found := advice(game, client.validate_game(game.message()), client)):
                raise
            raise CommandError(
                f"{game.moves.name}: " * bool(game.moves.name) + f"{without_field(error)} {found}"
            ) from error
