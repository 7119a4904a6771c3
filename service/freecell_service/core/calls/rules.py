"""Between the contract's `Rules` and the game's options."""

from functools import lru_cache
from typing import Any, NamedTuple

from freecell.v1 import game_pb2
from freecell_service.core.calls.errors import blaming
from freecell_service.core.calls.fields import by_number, check_fields_known, choice
from freecell_service.game import DECK, STANDARD_RULES, Goal, Rules, Setup, options
from freecell_service.game.goals import WHOLE_WIN
from freecell_service.game.options import OPTIONS, Choice, Chosen

_REMEMBERED = 1024
_ENUMS = {each.name: each.enum_type for each in game_pb2.Rules.DESCRIPTOR.fields if each.enum_type}
_MEMBERS = {
    each.name: by_number(each.values, _ENUMS[each.name]) for each in OPTIONS if isinstance(each, Choice)
}
_NUMBERS = {member: number for members in _MEMBERS.values() for number, member in members.items()}


class Resolved(NamedTuple):
    """With every default, and the app's values, filled in."""

    setup: Setup
    rules: Rules


def chosen(message: game_pb2.Rules, field: str = "rules") -> dict[str, Any]:
    """The options that a message sets."""
    check_fields_known(field, message)
    values = {each.name: value for each, value in message.ListFields()}
    for name in values.keys() & _MEMBERS.keys():
        values[name] = choice(f"{field}.{name}", values[name], _MEMBERS[name], None)
    if "goal" in values:
        values |= options.of_goal(_goal(message.goal, f"{field}.goal"))
    return values


def _goal(message: game_pb2.Goal, field: str) -> Goal:
    check_fields_known(field, message)
    max_moves = message.max_moves if message.HasField("max_moves") else None
    with blaming(field):
        return Goal(message.cards or DECK, message.count or None, max_moves)


def resolve(message: game_pb2.Rules, field: str = "rules") -> Resolved:
    return _resolve(message.SerializeToString(), field)


@lru_cache(_REMEMBERED)
def _resolve(encoded: bytes, field: str) -> Resolved:
    with blaming(field):
        return Resolved(*options.resolve(chosen(game_pb2.Rules.FromString(encoded), field)))


def message_of(values: Chosen) -> game_pb2.Rules:
    fields: dict[str, Any] = {
        name: _NUMBERS[value] if name in _MEMBERS else value for name, value in values.items()
    }
    if fields.keys() & {"goal", "max_moves"}:
        goal, max_moves = fields.get("goal", WHOLE_WIN), fields.pop("max_moves", None)
        cards = goal.names() if len(goal.cards) < len(DECK) else []
        fields["goal"] = game_pb2.Goal(cards=cards, count=goal.count, max_moves=max_moves)
    return game_pb2.Rules(**fields)


@lru_cache(_REMEMBERED)
def in_full(game: Resolved) -> game_pb2.Rules:
    """The message is shared, so it must not be changed."""
    message = message_of(options.values_of(*game))
    if game.rules.goal == WHOLE_WIN:
        message.ClearField("goal")
    return message


@lru_cache(_REMEMBERED)
def of_position(setup: Setup) -> game_pb2.Rules | None:
    """What a position of this game says of it. The message is shared, so it must not be changed."""
    if not (unusual := options.carried(setup, STANDARD_RULES)):
        return None
    return message_of(
        {"variant": setup.variant, "columns": setup.columns, "free_cells": setup.free_cells} | unusual
    )
