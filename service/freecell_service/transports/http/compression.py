"""gzip, the one encoding that Connect and gRPC-Web clients have in common."""

import re
import zlib
from contextlib import suppress
from functools import partial

from freecell_service.core import Reason, RefusalError

GZIP = "gzip"
MAX_MEMBERS = 64
SMALLEST_COMPRESSED = 4096
"""Below a few packets, compressing an answer costs more than it saves."""

_GZIP_FORMAT = 16 + zlib.MAX_WBITS
_ACCEPTS = re.compile(r"(?:^|,)\s*gzip\s*(?:;\s*q=(?!0(?:\.0*)?\s*(?:,|$))|,|$)", re.IGNORECASE)


def is_gzip(encoding: str | None, header: str) -> bool:
    """Reads a header that names a request's encoding."""
    name = (encoding or "identity").lower()
    if name not in ("identity", GZIP):
        message = f"the header {header} names an encoding that this server lacks: use gzip or identity"
        raise RefusalError(Reason.INVALID_REQUEST, message, code="UNIMPLEMENTED")
    return name == GZIP


def accepts_gzip(encodings: str | None) -> bool:
    return bool(encodings and _ACCEPTS.search(encodings))


def expand(data: bytes, most: int) -> bytes:
    """Stops as soon as the result is longer than `most`. `gzip` would read any number of empty members."""
    expanded = b""
    with suppress(zlib.error):
        for _ in range(MAX_MEMBERS):
            decoder = zlib.decompressobj(_GZIP_FORMAT)
            expanded += decoder.decompress(data, most + 1 - len(expanded))
            if not data or len(expanded) > most or (decoder.eof and not decoder.unused_data):
                return expanded
            if not (data := decoder.unused_data):
                break
    raise RefusalError(Reason.INVALID_REQUEST, f"the body is not whole gzip, in up to {MAX_MEMBERS} members")


compress = partial(zlib.compress, level=zlib.Z_BEST_SPEED, wbits=_GZIP_FORMAT)
encoder = partial(zlib.compressobj, zlib.Z_BEST_SPEED, wbits=_GZIP_FORMAT)
