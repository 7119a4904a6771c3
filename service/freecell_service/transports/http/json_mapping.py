"""Protobuf's JSON mapping for our own messages, worked out once for each from its descriptor.

`json_format` does the same ten times slower. It stays the authority: these readers take only the plain forms
that programs write, and raise `UnusualError` for everything else, whether it is right or wrong.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, TypeAlias

from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from freecell_service.core import give_way

Convert: TypeAlias = Callable[[Any], Any]

_PLAIN_TYPES = {
    FieldDescriptor.TYPE_STRING: str,
    FieldDescriptor.TYPE_BOOL: bool,
    FieldDescriptor.TYPE_INT32: int,
}


class Pairs(list[tuple[str, Any]]):
    """A JSON object as it was written, perhaps with a name twice."""


class UnusualError(ValueError):
    pass


@cache
def reader(descriptor: Any) -> Callable[[Any], dict[str, Any]]:
    """Makes the arguments of a message's constructor from its `Pairs`."""
    fields = {}
    for field in descriptor.fields:
        place = field.containing_oneof.name if field.containing_oneof else field.name
        plain_type = None if field.is_repeated else _PLAIN_TYPES.get(field.type)
        fields[field.name] = fields[field.json_name] = field.name, place, plain_type, _field_reader(field)

    def read(pairs: Any) -> dict[str, Any]:
        if type(pairs) is not Pairs:
            raise UnusualError
        give_way()
        arguments, places = {}, set()
        for key, value in pairs:
            name, place, plain_type, convert = fields[key]
            arguments[name] = value if type(value) is plain_type else convert(value)
            places.add(place)
        if len(places) != len(pairs):
            raise UnusualError
        return arguments

    return read


def _field_reader(field: Any) -> Convert:
    one = _value_reader(field)
    return (lambda values: list(map(one, _exactly(list, values)))) if field.is_repeated else one


def _value_reader(field: Any) -> Convert:
    if field.enum_type:
        return {value.name: value.number for value in field.enum_type.values}.__getitem__
    if field.message_type and _is_ours(field):
        return reader(field.message_type)
    if field.message_type:
        return lambda value: json_format.ParseDict(
            _exactly(str, value), GetMessageClass(field.message_type)()
        )
    if field.type == FieldDescriptor.TYPE_INT64:
        return _read_int64
    return partial(_exactly, _PLAIN_TYPES[field.type])


def _exactly(wanted: type, value: Any) -> Any:
    if type(value) is not wanted:
        raise UnusualError
    return value


def _read_int64(value: Any) -> Any:
    give_way()
    return (
        int(value) if type(value) is str and value.isascii() and value.isdecimal() else _exactly(int, value)
    )


@cache
def writer(descriptor: Any) -> Callable[[Message], dict[str, Any]]:
    """Writes false, zero and empty values too, but leaves out what is not set."""
    blank = GetMessageClass(descriptor)()
    defaults = json_format.MessageToDict(blank, always_print_fields_with_no_presence=True)
    fields = {field: (field.json_name, _field_writer(field)) for field in descriptor.fields}

    def write(message: Message) -> dict[str, Any]:
        give_way()
        written = defaults.copy()
        for field, value in message.ListFields():
            name, convert = fields[field]
            written[name] = convert(value) if convert else value
        return written

    return write


def _field_writer(field: Any) -> Convert | None:
    one: Convert | None = str if field.type == FieldDescriptor.TYPE_INT64 else None
    if field.enum_type:
        one = {value.number: value.name for value in field.enum_type.values}.__getitem__
    elif field.message_type:
        one = writer(field.message_type) if _is_ours(field) else json_format.MessageToDict
    if field.is_repeated:
        return (lambda values: list(map(one, values))) if one else (lambda values: values[:])
    return one


def _is_ours(field: Any) -> bool:
    """The others are protobuf's own types, which have forms of their own."""
    return bool(field.message_type.file.package == field.file.package)
