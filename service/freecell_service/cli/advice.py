"""Finds the one change of a flag that would make a game's moves win, or be legal."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace

import freecell
from freecell_service.cli.inputs import GivenGame
from freecell_service.cli.options import WINDOWS
from freecell_service.game import MAX_FREE_CELLS, App, AutoPlay, Numbering, Supermove, Variant
from freecell_service.game.options import OPTIONS, Chosen, Switch, as_flags, write_words

_Trial = tuple[GivenGame, str]
"""Another game, and the words for how it differs."""

_TAKE_BACK = "To allow that, use --take-back."
_HOUSE_RULES: list[Chosen] = [
    *({each.name: value} for value in (True, False) for each in OPTIONS if isinstance(each, Switch)),
    {"supermove": Supermove.STANDARD},
    *({"auto_play": value} for value in AutoPlay),
    *({"numbering": value} for value in Numbering),
    *({"app": value} for value in App),
]


def violation_in_words(violation: freecell.Violation) -> str:
    return f"{violation.message} {_TAKE_BACK}" if _is_take_back(violation) else violation.message


def advice(game: GivenGame, replay: freecell.ValidateGameResponse, client: freecell.Client) -> str | None:
    """For a game that does not win: the smallest change that makes it, or else that makes it legal."""

    def first(trials: Iterator[_Trial], outcome: str) -> str | None:
        for other, change in trials:
            with contextlib.suppress(freecell.InvalidRequestError):  # a board may need its cells
                if getattr(client.validate_game(other.message()), outcome):
                    return change
        return None

    if change := first(_other_games(game), "won") or first(_trials(game, _HOUSE_RULES), "won"):
        return f"These moves win {change}."
    if not replay.legal and (change := first(_trials(game, _HOUSE_RULES), "legal")):
        return f"These moves are legal {change}."
    return _TAKE_BACK if _is_take_back(replay.violation) else None


def _is_take_back(violation: freecell.Violation) -> bool:
    return violation.reason == freecell.ViolationReason.VIOLATION_REASON_FROM_FOUNDATION


def _other_games(game: GivenGame) -> Iterator[_Trial]:
    """What a move to an empty column takes depends on the free cells, so fewer can win where more do not."""
    switched, switch = game.under(WINDOWS), "with --windows, the conventions of published solutions"
    if switched == game:
        others = {name: value for name, value in game.chosen.items() if name not in WINDOWS}
        switched, switch = replace(game, chosen=others), "without --windows"
    yield switched, switch
    moves, cells = game.listed_moves(), game.under_way(0)[0].free_cells
    mended = [re.sub(r"f$", "h", move) for move in moves]
    games: list[Chosen] = [
        *({"variant": variant} for variant in Variant),
        *(
            {"free_cells": count}
            for count in (*reversed(range(cells)), *range(cells + 1, MAX_FREE_CELLS + 1))
        ),
    ]
    for each, also in ((game, ""), (switched, f", and {switch}")):
        if mended != moves:
            yield each.after(mended), f"with h for the foundation, since f is a cell{also}"
        if moves[:1] == [str(game.start)]:
            yield each.after(moves[1:]), f"without the deal's number before them{also}"
        yield from _trials(each, games, also)


def _trials(game: GivenGame, changes: list[Chosen], also: str = "") -> Iterator[_Trial]:
    for change in changes:
        yield game.under(change), f"with {as_flags(write_words(change))}{also}"
