"""Messages as JSON, in protobuf's mapping."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from freecell_service.core import Method, Reason, RefusalError, give_way
from freecell_service.transports.http import json_mapping

MAX_DEPTH = 16
MAX_OBJECTS = 12_000
MAX_VALUES = 120_000
"""Room for the most moves or numbers that a request may have. Reading each takes microseconds of Python."""

_LONGEST_MESSAGE = 200
_LONGEST_SHORT_LIST = 100
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = re.compile(r"[^][{}]+")


def parse(method: Method, body: bytes) -> Message:
    """Refuses what it does not know: a misspelt rule must never get the standard game's verdict."""
    with suppress(ValueError, LookupError, TypeError, RecursionError, json_format.ParseError):
        if body.count(b"{") + body.count(b"]") <= MAX_OBJECTS and body.count(b",") <= MAX_VALUES:
            pairs = _decode(body.decode())
            return method.request_type(**json_mapping.reader(method.request_type.DESCRIPTOR)(pairs))
    return _parse_any(method, body)


def _parse_any(method: Method, body: bytes) -> Message:
    """Takes every form that the mapping allows, and names the cause if it takes none."""
    try:
        text = body.decode("utf-8-sig")
        _check_shape(_STRING.sub("", text))
        fields = json.loads(text, object_pairs_hook=_make_object)
        json.dumps(fields, ensure_ascii=False).encode()  # Protobuf cannot take half a surrogate pair.
        _check_types("it", fields, method.request_type.DESCRIPTOR)
        return json_format.ParseDict(fields, method.request_type())
    except (ValueError, TypeError, OverflowError, json_format.ParseError) as error:
        cause = re.sub(r"Failed to parse \w+ field: ", "", " ".join(str(error).split()))
        cause = cause[:_LONGEST_MESSAGE]
        raise RefusalError(
            Reason.INVALID_REQUEST, f"the JSON is not a {method.name}Request: {cause}"
        ) from None


def dump(message: Message) -> bytes:
    return json.dumps(json_mapping.writer(message.DESCRIPTOR)(message)).encode()


def _pairs(pairs: list[tuple[str, Any]]) -> json_mapping.Pairs:
    give_way()  # A decoder that never calls Python would hold the GIL to its end.
    return json_mapping.Pairs(pairs)


_decode = json.JSONDecoder(object_pairs_hook=_pairs).decode


def _check_shape(skeleton: str) -> None:
    """Judges the text without its strings, before anything is built from it."""
    if skeleton.count("{") + skeleton.count("]") > MAX_OBJECTS or skeleton.count(",") > MAX_VALUES:
        message = (
            f"the JSON is over the limit of {MAX_OBJECTS:,} objects and arrays, or {MAX_VALUES:,} values"
        )
        raise RefusalError(Reason.TOO_LARGE, message)
    brackets = _NOT_BRACKETS.sub("", skeleton)
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
    if any(not 0 <= depth <= MAX_DEPTH for depth in depths):
        raise ValueError(f"its brackets do not match, or are nested more than {MAX_DEPTH} deep")


def _check_types(name: str, fields: object, message: Any) -> None:
    """Against a message's descriptor. Protobuf would read `"autoPlay": true` as 1, which is no auto-play."""
    if not isinstance(fields, dict):
        raise ValueError(f"{name} must be an object, such as {{}}")
    for key, value in fields.items():
        field = message.fields_by_name.get(key) or message.fields_by_camelcase_name.get(key)
        if field and field.enum_type and isinstance(value, bool | float | dict):
            raise ValueError(f"{key} must be a name, such as {field.enum_type.values[2].name}")
        if field and field.message_type and field.message_type.file.package == message.file.package:
            for item in value if isinstance(value, list) else [] if value is None else [value]:
                _check_types(key, item, field.message_type)


class _LongList(list[Any]):
    """Going through it takes so much Python that quicker calls must not wait for the end."""

    def __iter__(self) -> Iterator[Any]:
        for item in super().__iter__():
            give_way()
            yield item


def _make_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    give_way()
    seen = set()
    for name, _ in pairs:
        if (plain := name.replace("_", "").lower()) in seen:
            raise ValueError(f"the field {name!r} is given twice")
        seen.add(plain)
    return {name: _LongList(value) if _is_long_list(value) else value for name, value in pairs}


def _is_long_list(value: object) -> bool:
    return isinstance(value, list) and len(value) > _LONGEST_SHORT_LIST
