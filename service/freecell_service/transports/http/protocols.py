"""How each protocol frames a call. A request's content type chooses one, and the form of its messages."""

import base64
import json
import math
import re
import struct
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import quote

from google.protobuf.message import Message

from freecell_service.core import Method, Reason, RefusalError
from freecell_service.transports.http import compression, json_codec

_ENVELOPE = struct.Struct(">BI")  # flags, length
_COMPRESSED, _CONNECT_END, _GRPC_WEB_END = 0x01, 0x02, 0x80
_GRPC_UNITS = {"H": 3600, "M": 60, "S": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9}
_HTTP_STATUSES = {
    "INVALID_ARGUMENT": HTTPStatus.BAD_REQUEST,
    "UNAUTHENTICATED": HTTPStatus.UNAUTHORIZED,
    "RESOURCE_EXHAUSTED": HTTPStatus.TOO_MANY_REQUESTS,
    "INTERNAL": HTTPStatus.INTERNAL_SERVER_ERROR,
    "UNIMPLEMENTED": HTTPStatus.NOT_IMPLEMENTED,
    "UNAVAILABLE": HTTPStatus.SERVICE_UNAVAILABLE,
    "DEADLINE_EXCEEDED": HTTPStatus.GATEWAY_TIMEOUT,
}


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


class Plain:
    """Connect's unary calls: a message is the whole body, and a failure has an HTTP status."""

    system = "connectrpc"
    timeout_header = "connect-timeout-ms"
    encoding_header, accept_header = "content-encoding", "accept-encoding"

    def __init__(self, method: Method, content_type: str) -> None:
        self.headers = {"content-type": content_type}
        self._method = method
        self._is_json = content_type.endswith("json")
        self._may_compress = False

    def allow_gzip(self) -> None:
        self._may_compress = True

    def unwrap(self, body: bytes, is_gzip: bool) -> tuple[bytes, bool]:
        """The request's message, and whether it is compressed."""
        return body, is_gzip

    def encode(self, part: bytes, *, is_last: bool) -> bytes:
        """What is sent for the next part of the answer's body. The first part may add to `headers`."""
        if self._may_compress and len(part) >= compression.SMALLEST_COMPRESSED:
            self.headers[self.encoding_header] = compression.GZIP
            return compression.compress(part)
        return part

    def seconds(self, timeout: str) -> float | None:
        """None if the header cannot be read."""
        return int(timeout) / 1000 if re.fullmatch(r"[0-9]{1,10}", timeout) else None

    def parse(self, body: bytes) -> Message:
        return json_codec.parse(self._method, body) if self._is_json else self._method.parse(body)

    def dump(self, response: Message) -> bytes:
        return json_codec.dump(response) if self._is_json else response.SerializeToString()

    def end(self, refusal: RefusalError | None) -> bytes:
        """What follows the last message."""
        return b""

    def refuse(self, refusal: RefusalError) -> Reply:
        """The whole reply to a call that failed before its first message."""
        headers = {"content-type": "application/json"} | refusal.headers()
        if refusal.reason is Reason.UNAUTHENTICATED:
            headers["www-authenticate"] = "Bearer"
        if pause := headers.get("freecell-error-retry-after"):
            headers["retry-after"] = str(math.ceil(float(pause)))
        if refusal.code == "UNIMPLEMENTED":
            headers[self.accept_header] = compression.GZIP
        return Reply(_HTTP_STATUSES[refusal.code], headers, json.dumps(_connect_error(refusal)).encode())


class JsonLines(Plain):
    """A stream for curl and `fetch`: a chunk a line."""

    def __init__(self, method: Method, content_type: str) -> None:
        super().__init__(method, "application/x-ndjson")
        self._compressor: compression.StreamCompressor | None = None

    def allow_gzip(self) -> None:
        self.headers[self.encoding_header] = compression.GZIP
        self._compressor = compression.StreamCompressor()

    def encode(self, part: bytes, *, is_last: bool) -> bytes:
        return self._compressor.compress(part, is_last=is_last) if self._compressor else part

    def dump(self, response: Message) -> bytes:
        return super().dump(response) + b"\n"

    def end(self, refusal: RefusalError | None) -> bytes:
        return json.dumps({"error": _connect_error(refusal)}).encode() + b"\n" if refusal else b""


class ConnectStream(Plain):
    """Each message is in an envelope, and so is the call's end."""

    encoding_header, accept_header = "connect-content-encoding", "connect-accept-encoding"

    def allow_gzip(self) -> None:
        super().allow_gzip()
        self.headers[self.encoding_header] = compression.GZIP

    def unwrap(self, body: bytes, is_gzip: bool) -> tuple[bytes, bool]:
        message, is_compressed = body[_ENVELOPE.size :], body[:1] == bytes([_COMPRESSED])
        if body[: _ENVELOPE.size] != _ENVELOPE.pack(is_compressed, len(message)):
            raise RefusalError(Reason.INVALID_REQUEST, "the body must be one message in an envelope")
        if is_compressed and not is_gzip:
            advice = f"a compressed message needs the header {self.encoding_header}: gzip"
            raise RefusalError(Reason.INVALID_REQUEST, advice)
        return message, is_compressed

    def encode(self, part: bytes, *, is_last: bool) -> bytes:
        """Each message is compressed by itself, in `dump`."""
        return part

    def dump(self, response: Message) -> bytes:
        message = super().dump(response)
        if self._may_compress and len(message) >= compression.SMALLEST_COMPRESSED:
            return _envelope(_COMPRESSED, compression.compress(message))
        return _envelope(0, message)

    def end(self, refusal: RefusalError | None) -> bytes:
        ending: dict[str, Any] = {}
        if refusal:
            metadata = {name: [value] for name, value in refusal.headers().items()}
            ending = {"error": _connect_error(refusal), "metadata": metadata}
        return _envelope(_CONNECT_END, json.dumps(ending).encode())

    def refuse(self, refusal: RefusalError) -> Reply:
        return Reply(HTTPStatus.OK, self.headers | {self.accept_header: compression.GZIP}, self.end(refusal))


class GrpcWeb(ConnectStream):
    """The last envelope holds gRPC's trailers."""

    system = "grpc"
    timeout_header = "grpc-timeout"
    encoding_header, accept_header = "grpc-encoding", "grpc-accept-encoding"

    def seconds(self, timeout: str) -> float | None:
        match = re.fullmatch(r"([0-9]{1,10})([HMSmun])", timeout)
        return int(match[1]) * _GRPC_UNITS[match[2]] if match else None

    def end(self, refusal: RefusalError | None) -> bytes:
        trailers = {"grpc-status": "0"}
        if refusal:
            status = refusal.status()
            trailers = refusal.headers() | {
                "grpc-status": str(status.code),
                "grpc-message": quote(status.message),
                "grpc-status-details-bin": _base64(status),
            }
        return _envelope(
            _GRPC_WEB_END, "".join(f"{name}: {value}\r\n" for name, value in trailers.items()).encode()
        )


_GRPC_WEB = dict.fromkeys(
    ["application/grpc-web", "application/grpc-web+proto", "application/grpc-web+json"], GrpcWeb
)
UNARY_PROTOCOLS: dict[str, type[Plain]] = {"application/json": Plain, "application/proto": Plain, **_GRPC_WEB}
STREAM_PROTOCOLS: dict[str, type[Plain]] = {
    "application/json": JsonLines,
    "application/connect+json": ConnectStream,
    "application/connect+proto": ConnectStream,
    **_GRPC_WEB,
}


def _envelope(flags: int, payload: bytes) -> bytes:
    return _ENVELOPE.pack(flags, len(payload)) + payload


def _connect_error(refusal: RefusalError) -> dict[str, Any]:
    details = [{"type": info.DESCRIPTOR.full_name, "value": _base64(info)} for info in refusal.details()]
    return {"code": refusal.code.lower(), "message": str(refusal), "details": details}


def _base64(message: Message) -> str:
    return base64.b64encode(message.SerializeToString()).decode().rstrip("=")
