"""From a request's `Rules` to the game's."""

from functools import lru_cache
from typing import NamedTuple

from freecell.v1 import game_pb2
from freecell_service.core.calls.errors import blaming
from freecell_service.core.calls.fields import by_number, check_fields_known, choice
from freecell_service.game import (
    STANDARD_RULES,
    App,
    AutoPlay,
    EmptyColumnMove,
    Numbering,
    Rules,
    Setup,
    Supermove,
    Variant,
)

_REMEMBERED = 1024
_VARIANTS = by_number(Variant, game_pb2.Variant.DESCRIPTOR)
_NUMBERINGS = by_number(Numbering, game_pb2.Numbering.DESCRIPTOR)
_APPS = by_number(App, game_pb2.App.DESCRIPTOR)
_SUPERMOVES = by_number(Supermove, game_pb2.Supermove.DESCRIPTOR)
_AUTO_PLAYS = by_number(AutoPlay, game_pb2.AutoPlay.DESCRIPTOR)
_EMPTY_COLUMN_MOVES = by_number(EmptyColumnMove, game_pb2.EmptyColumnMove.DESCRIPTOR)
_SWITCHES = ("take_back", "unlimited_runs", "auto_play_at_start")


class Resolved(NamedTuple):
    """With every default, and the app's values, filled in."""

    setup: Setup
    rules: Rules
    has_house_rule: bool
    """Whether the message uses something for which `Deal.rules` is sent in full."""


def resolve(message: game_pb2.Rules, field: str = "rules") -> Resolved:
    return _resolve(message.SerializeToString(), field)


@lru_cache(_REMEMBERED)
def _resolve(encoded: bytes, field: str) -> Resolved:
    message = game_pb2.Rules.FromString(encoded)
    check_fields_known(field, message)
    app = choice(f"{field}.app", message.app, _APPS, None)
    with blaming(field):
        setup = Setup.of(
            choice(f"{field}.variant", message.variant, _VARIANTS, None),
            message.columns if message.HasField("columns") else None,
            message.free_cells if message.HasField("free_cells") else None,
            choice(
                f"{field}.numbering",
                message.numbering,
                _NUMBERINGS,
                app.numbering if app else Numbering.MICROSOFT,
            ),
        )
        usual = app.rules(setup.variant) if app else STANDARD_RULES
        given = {each.name: value for each, value in message.ListFields()}
        rules = Rules(
            choice(f"{field}.supermove", message.supermove, _SUPERMOVES, usual.supermove),
            choice(f"{field}.auto_play", message.auto_play, _AUTO_PLAYS, usual.auto_play),
            choice(
                f"{field}.empty_column_move",
                message.empty_column_move,
                _EMPTY_COLUMN_MOVES,
                usual.empty_column_move,
            ),
            **{name: given.get(name, getattr(usual, name)) for name in _SWITCHES},
        )
    has_house_rule = (
        not given.keys().isdisjoint({*_SWITCHES, "numbering", "app"})
        or bool(setup.variant.dealt_first)
        or rules.auto_play not in (AutoPlay.NONE, AutoPlay.MICROSOFT)
    )
    return Resolved(setup, rules, has_house_rule)
