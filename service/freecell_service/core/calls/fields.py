"""Checks that fields of many requests need."""

import enum
from collections.abc import Mapping, Sized
from typing import TypeVar

from google.protobuf.descriptor import EnumDescriptor
from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from freecell_service.core.calls.errors import Reason, RefusalError

T = TypeVar("T")
E = TypeVar("E", bound=enum.Enum)


def by_number(ours: type[E], theirs: EnumDescriptor) -> dict[int, E]:
    """Our enum's members, by the contract's numbers for the same names."""
    prefix = theirs.values[0].name.removesuffix("UNSPECIFIED")
    return {theirs.values_by_name[prefix + member.name].number: member for member in ours}


def choice(field: str, number: int, values: Mapping[int, E], default: T) -> E | T:
    if number and number not in values:
        raise invalid(f"this server knows no value {number}", field)
    return values.get(number, default)


def check_fields_known(field: str, message: Message) -> None:
    """A newer caller's variant of the game must not get the standard game's answer."""
    if unknown := UnknownFieldSet(message):
        raise invalid(f"this server knows no field {unknown[0].field_number}", field)


def check_size(field: str, items: Sized, most: int, unit: str) -> None:
    if len(items) > most:
        raise RefusalError(Reason.TOO_LARGE, f"{len(items):,} {unit} are over the limit of {most:,}", field)


def invalid(message: str, field: str = "") -> RefusalError:
    return RefusalError(Reason.INVALID_REQUEST, message, field)
