"""Where the bytes of a user's file become text."""

import json


def decode(data: bytes) -> str:
    """Reads UTF-8, UTF-16 and UTF-32. Of a code page it keeps the ASCII, which is all that we need."""
    return data.decode(json.detect_encoding(data), "replace")
