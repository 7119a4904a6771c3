"""Gives a command its game, and tells its user which other setting would make the game's moves legal."""

import contextlib
import copy
import functools
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

import click

import freecell
from freecell_service.cli.connection import current_client
from freecell_service.cli.framework import CommandError, without_field
from freecell_service.cli.inputs import STANDARD_INPUT, GivenGame, naming_files, or_piped, read_game
from freecell_service.cli.options import WINDOWS, setup_of, with_rules
from freecell_service.cli.words import word_for
from freecell_service.game import MAX_FREE_CELLS

TAKE_BACK_ADVICE = "To allow that, use --take-back."

_Trial = tuple[freecell.Game, str]
_ENUMS: dict[str, Any] = {
    "auto_play": freecell.AutoPlay,
    "numbering": freecell.Numbering,
    "app": freecell.App,
}
_SWITCHES = ("take_back", "unlimited_runs", "auto_play_at_start")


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
        are_piped = needs_moves and not moves and start != STANDARD_INPUT and not sys.stdin.isatty()
        game = read_game(start, (STANDARD_INPUT,) if are_piped else moves, rules)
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


def violation_in_words(violation: freecell.Violation) -> str:
    is_take_back = violation.reason == freecell.ViolationReason.VIOLATION_REASON_FROM_FOUNDATION
    return f"{violation.message} {TAKE_BACK_ADVICE}" if is_take_back else violation.message


def advice(game: GivenGame, replay: freecell.ValidateGameResponse, client: freecell.Client) -> str | None:
    """For a game that does not win: the smallest change that makes it, or else that makes it legal."""

    def first(trials: Iterator[_Trial], outcome: str) -> str | None:
        for other, change in trials:
            with contextlib.suppress(freecell.InvalidRequestError):  # a board may need its cells
                if getattr(client.validate_game(other), outcome):
                    return change
        return None

    if change := first(_other_games(game), "won") or first(_other_house_rules(game), "won"):
        return f"These moves win {change}."
    if not replay.legal and (change := first(_other_house_rules(game), "legal")):
        return f"These moves are legal {change}."
    is_take_back = replay.violation.reason == freecell.ViolationReason.VIOLATION_REASON_FROM_FOUNDATION
    return TAKE_BACK_ADVICE if is_take_back else None


def _other_games(game: GivenGame) -> Iterator[_Trial]:
    """What a move to an empty column takes depends on the free cells, so fewer can win where more do not."""
    conventions, cells = _changed(game.rules, WINDOWS), setup_of(game.rules).free_cells
    switch = "with --windows, the conventions of published solutions"
    if conventions == game.rules:
        conventions.ClearField("auto_play")
        conventions.ClearField("empty_column_move")
        switch = "without --windows"
    yield game.message(conventions), switch
    moves = game.listed_moves()
    mended = [re.sub(r"f$", "h", move) for move in moves]
    for rules, also in ((game.rules, ""), (conventions, f", and {switch}")):
        if mended != moves:
            yield game.after(mended).message(rules), f"with h for the foundation, since f is a cell{also}"
        if moves[:1] == [str(game.start)]:
            yield game.after(moves[1:]).message(rules), f"without the deal's number before them{also}"
        for variant in freecell.Variant.values()[1:]:
            other = _changed(rules, freecell.Rules(variant=variant))
            yield game.message(other), f"with --variant {word_for(freecell.Variant, variant)}{also}"
        for count in (*reversed(range(cells)), *range(cells + 1, MAX_FREE_CELLS + 1)):
            yield (
                game.message(_changed(rules, freecell.Rules(free_cells=count))),
                f"with --cells {count}{also}",
            )


def _other_house_rules(game: GivenGame) -> Iterator[_Trial]:
    changes: list[tuple[str, Any, str]] = [(name, True, name) for name in _SWITCHES]
    changes += [(name, False, f"no_{name}") for name in _SWITCHES]
    changes.append(("supermove", freecell.Supermove.SUPERMOVE_STANDARD, "supermove standard"))
    for name, enum in _ENUMS.items():
        changes += [(name, value, f"{name} {word_for(enum, value)}") for value in enum.values()[1:]]
    for name, value, flag in changes:
        yield (
            game.message(_changed(game.rules, freecell.Rules(**{name: value}))),
            f"with --{flag.replace('_', '-')}",
        )


def _changed(rules: freecell.Rules, change: freecell.Rules) -> freecell.Rules:
    changed = copy.deepcopy(rules)
    changed.MergeFrom(change)
    return changed
