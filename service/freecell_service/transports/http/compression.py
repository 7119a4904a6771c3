"""gzip, the one encoding that Connect and gRPC-Web clients have in common."""

import re
import zlib

from freecell_service.core import Reason, RefusalError

GZIP = "gzip"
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
    """Stops as soon as the result is longer than `most`."""
    decoder = zlib.decompressobj(_GZIP_FORMAT)
    try:
        expanded = decoder.decompress(data, most + 1)
    except zlib.error:
        expanded = b""
    if data and len(expanded) <= most and (not decoder.eof or decoder.unused_data):
        raise RefusalError(Reason.INVALID_REQUEST, "the body is not one whole gzip stream")
    return expanded


def compress(data: bytes) -> bytes:
    return zlib.compress(data, zlib.Z_BEST_SPEED, _GZIP_FORMAT)


class StreamCompressor:
    """Compresses a body so that each part can be read as soon as it arrives."""

    def __init__(self) -> None:
        self._encoder = zlib.compressobj(zlib.Z_BEST_SPEED, wbits=_GZIP_FORMAT)

    def compress(self, part: bytes, *, is_last: bool) -> bytes:
        return self._encoder.compress(part) + self._encoder.flush(
            zlib.Z_FINISH if is_last else zlib.Z_SYNC_FLUSH
        )
