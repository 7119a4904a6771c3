"""Messages as JSON. Protobuf's `json_format` converts them, and this refuses what it would misread."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from freecell_service.core import Method, Reason, RefusalError, give_way

MAX_OBJECTS = 12_000
MAX_VALUES = 120_000
"""Room for the most moves or numbers that a request may have. Reading each takes microseconds of Python."""
_LONGEST_MESSAGE = 200
_SHORT_ANSWER_BYTES, _REMEMBERED = 128, 1024


def parse(method: Method, body: bytes) -> Message:
    """Refuses what it does not know: a misspelt rule must never get the standard game's verdict."""
    if body.count(b"{") + body.count(b"]") > MAX_OBJECTS or body.count(b",") > MAX_VALUES:
        limits = f"{MAX_OBJECTS:,} objects and arrays, or {MAX_VALUES:,} values"
        raise RefusalError(Reason.TOO_LARGE, f"the JSON is over the limit of {limits}")
    try:
        fields = json.loads(body.decode("utf-8-sig"), object_pairs_hook=_make_object)
        json.dumps(fields, ensure_ascii=False).encode()  # Protobuf cannot take half a surrogate pair.
        _check_types("it", fields, method.request_type.DESCRIPTOR)
        return json_format.ParseDict(fields, method.request_type())
    except RecursionError:
        cause = "it is nested too deeply"
    except (ValueError, TypeError, OverflowError, json_format.ParseError) as error:
        cause = re.sub(r"Failed to parse \w+ field: ", "", " ".join(str(error).split()))[:_LONGEST_MESSAGE]
    raise RefusalError(Reason.INVALID_REQUEST, f"the JSON is not a {method.name}Request: {cause}")


def dump(message: Message) -> bytes:
    """Short answers, such as a verdict or a won game, recur, and finding one is quicker than writing it."""
    if len(encoded := message.SerializeToString()) <= _SHORT_ANSWER_BYTES:
        return _dump_short(type(message), encoded)  # type: ignore[arg-type]
    return _dump(message)


@lru_cache(_REMEMBERED)
def _dump_short(message_type: type[Message], encoded: bytes) -> bytes:
    return _dump(message_type.FromString(encoded))


def _dump(message: Message) -> bytes:
    return json_format.MessageToJson(message, indent=None, always_print_fields_with_no_presence=True).encode()


def _check_types(name: str, fields: object, descriptor: Any) -> None:
    """Protobuf would read `"rules": []` as no rules, and `"autoPlay": true` as 1, which is no auto-play."""
    if not isinstance(fields, dict):
        raise ValueError(f"{name} must be an object, such as {{}}")
    for key, value in fields.items():
        field = descriptor.fields_by_name.get(key) or descriptor.fields_by_camelcase_name.get(key)
        if field and field.enum_type and isinstance(value, bool | float | dict):
            raise ValueError(f"{key} must be a name, such as {field.enum_type.values[2].name}")
        if field and field.message_type and field.message_type.file.package == descriptor.file.package:
            for item in value if isinstance(value, list) and field.is_repeated else [value]:
                if item is not None:
                    _check_types(key, item, field.message_type)


class _YieldingList(list[Any]):
    """Protobuf takes so long over a large one that quicker calls must not wait for the end."""

    def __iter__(self) -> Iterator[Any]:
        for item in super().__iter__():
            give_way()
            yield item


def _make_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    give_way()  # A decoder that never called Python would hold the GIL to its end.
    seen = set()
    for name, _ in pairs:
        if (plain := name.replace("_", "").lower()) in seen:
            raise ValueError(f"the field {name!r} is given twice")
        seen.add(plain)
    return {name: _YieldingList(value) if isinstance(value, list) else value for name, value in pairs}
