"""Messages as JSON, in protobuf's mapping."""

import json
import re
from itertools import accumulate
from typing import Any

from google.protobuf import json_format
from google.protobuf.message import Message

from freecell_service.core import Method, Reason, RefusalError

MAX_DEPTH = 16
MAX_OBJECTS = 12_000
MAX_VALUES = 120_000
"""Room for the most moves or numbers that a request may have. Reading each takes microseconds of Python."""

_LONGEST_MESSAGE = 200
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = re.compile(r"[^][{}]+")


def parse(method: Method, body: bytes) -> Message:
    """Refuses what it does not know: a misspelt rule must never get the standard game's verdict."""
    try:
        text = body.decode("utf-8-sig")
        _check_shape(_STRING.sub("", text))
        fields = json.loads(text, object_pairs_hook=_without_repeats)
        if not isinstance(fields, dict):
            raise ValueError("it must be an object, such as {}")
        json.dumps(fields, ensure_ascii=False).encode()  # Protobuf cannot take half a surrogate pair.
        return json_format.ParseDict(fields, method.request_type())
    except (ValueError, TypeError, OverflowError, json_format.ParseError) as error:
        cause = re.sub(r"Failed to parse \w+ field: ", "", " ".join(str(error).split()))
        cause = cause[:_LONGEST_MESSAGE]
        raise RefusalError(
            Reason.INVALID_REQUEST, f"the JSON is not a {method.name}Request: {cause}"
        ) from None


def dump(message: Message) -> bytes:
    fields = json_format.MessageToDict(message, always_print_fields_with_no_presence=True)
    return json.dumps(fields).encode()


def _check_shape(skeleton: str) -> None:
    """Judges the text without its strings, before anything is built from it."""
    objects = skeleton.count("{")
    if objects > MAX_OBJECTS or skeleton.count(",") > MAX_VALUES:
        message = f"the JSON is over the limit of {MAX_OBJECTS:,} objects or {MAX_VALUES:,} values"
        raise RefusalError(Reason.TOO_LARGE, message)
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in _NOT_BRACKETS.sub("", skeleton))
    if any(not 0 <= depth <= MAX_DEPTH for depth in depths):
        raise ValueError(f"its brackets do not match, or are nested more than {MAX_DEPTH} deep")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen = set()
    for name, _ in pairs:
        if (plain := name.replace("_", "").lower()) in seen:
            raise ValueError(f"the field {name!r} is given twice")
        seen.add(plain)
    return dict(pairs)
