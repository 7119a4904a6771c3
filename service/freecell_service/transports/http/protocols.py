"""How each protocol frames a call. A request's content type chooses one, and the form of its messages."""

import base64
import json
import math
import re
import struct
import zlib
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

from aiohttp import web
from google.protobuf.message import Message

from freecell_service.core import Method, Reason, RefusalError, not_one_message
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


class Plain:
    """Connect's unary calls: a message is the whole body, and a failure has an HTTP status."""

    system = "connectrpc"
    timeout_header = "connect-timeout-ms"
    encoding_header, accept_header = "content-encoding", "accept-encoding"

    def __init__(self, method: Method, content_type: str, asked: Mapping[str, str]) -> None:
        """`asked` has the request's headers, and `headers` the answer's."""
        self.headers = {"content-type": content_type}
        self._method, self._is_json = method, content_type.endswith("json")
        self._may_compress = compression.accepts_gzip(asked.get(self.accept_header))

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

    def refuse(self, refusal: RefusalError) -> web.Response:
        """The whole reply to a call that failed before its first message."""
        headers = refusal.headers()
        if refusal.reason is Reason.UNAUTHENTICATED:
            headers["www-authenticate"] = "Bearer"
        if pause := headers.get("freecell-error-retry-after"):
            headers["retry-after"] = str(math.ceil(float(pause)))
        if refusal.code == "UNIMPLEMENTED":
            headers[self.accept_header] = compression.GZIP
        status = _HTTP_STATUSES[refusal.code]
        return web.json_response(_connect_error(refusal), status=status, headers=headers)


class JsonLines(Plain):
    """A stream for curl and `fetch`: a chunk a line."""

    def __init__(self, method: Method, _: str, asked: Mapping[str, str]) -> None:
        super().__init__(method, "application/x-ndjson", asked)
        if self._may_compress:
            self.headers[self.encoding_header], self._encoder = compression.GZIP, compression.encoder()

    def encode(self, part: bytes, *, is_last: bool) -> bytes:
        """Each line can be read as soon as it arrives."""
        flush = zlib.Z_FINISH if is_last else zlib.Z_SYNC_FLUSH
        return self._encoder.compress(part) + self._encoder.flush(flush) if self._may_compress else part

    def dump(self, response: Message) -> bytes:
        return super().dump(response) + b"\n"

    def end(self, refusal: RefusalError | None) -> bytes:
        return json.dumps({"error": _connect_error(refusal)}).encode() + b"\n" if refusal else b""


class ConnectStream(Plain):
    """Each message is in an envelope, and so is the call's end."""

    encoding_header, accept_header = "connect-content-encoding", "connect-accept-encoding"

    def unwrap(self, body: bytes, is_gzip: bool) -> tuple[bytes, bool]:
        """The codes are those that Connect's conformance cases ask for."""
        flags, message, length = body[:1], body[_ENVELOPE.size :], int.from_bytes(body[1 : _ENVELOPE.size])
        if body and (flags[0] > _COMPRESSED or len(body) < _ENVELOPE.size + length):
            raise RefusalError(Reason.INVALID_REQUEST, "the body must be one message in an envelope")
        if not body or len(message) > length:
            raise not_one_message()
        if flags[0] and not is_gzip:
            advice = f"a compressed message needs the header {self.encoding_header}: gzip"
            raise RefusalError(Reason.INVALID_REQUEST, advice, code="INTERNAL")
        return message, flags[0] == _COMPRESSED

    def encode(self, part: bytes, *, is_last: bool) -> bytes:
        """Each message is compressed by itself, in `dump`."""
        if self._may_compress:
            self.headers[self.encoding_header] = compression.GZIP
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

    def refuse(self, refusal: RefusalError) -> web.Response:
        return web.Response(
            body=self.end(refusal), headers=self.headers | {self.accept_header: compression.GZIP}
        )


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
