"""What `Client` and `AsyncClient` share: settings, channels and the choice of a replica."""

import abc
import inspect
import math
import re
import threading
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from types import GenericAlias
from typing import Any, Generic, TypeVar, get_args

import grpc

from freecell._errors import FreeCellError
from freecell._plans import Answer, Many, Stream, Unary, started_ahead
from freecell._retry import CONNECT_SECONDS, Attempts, Reading, Replicas, deadline_after
from freecell._tls import TLS, credentials_for
from freecell.v1.service_pb2_grpc import FreeCellServiceStub

Channel = TypeVar("Channel", grpc.Channel, grpc.aio.Channel)
ChannelOptions = Sequence[tuple[str, int | str]]

_CHANNEL_OPTIONS: dict[str, int | str] = {
    "grpc.lb_policy_name": "round_robin",  # over all the addresses of a name, not only the first
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 2000,  # the default of two minutes would shun a restarted replica
    "grpc.min_reconnect_backoff_ms": CONNECT_SECONDS * 1000,  # despite its name, the time for connecting
    "grpc.dns_min_time_between_resolutions_ms": 1000,  # the default would take 30 s to find new replicas
    # A connection that is silent during a call is pinged, and dropped if it stays so: its server is frozen
    # or gone. Every release of the server allows a ping in 5 s. Idle connections are left in peace.
    "grpc.keepalive_time_ms": 6000,
    "grpc.http2.ping_timeout_ms": 6000,
    "grpc.http2.max_pings_without_data": 0,  # no limit: a search can be silent for minutes
}
_LOOPBACK = re.compile(r"(localhost|127(\.\d+){3}|\[::1\]):\d+")


class BaseClient(abc.ABC, Generic[Channel]):
    def __init__(
        self,
        address: str | Iterable[str] = "127.0.0.1:50051",
        *,
        tls: TLS | None = None,
        api_key: str | None = None,
        timeout: float = 30.0,
        retry: bool = True,
        channel_options: Mapping[str, int | str] | None = None,
    ) -> None:
        """Nothing connects until the first call.

        Args:
            address: "HOST:PORT", or several in a list or with commas between. Calls take turns over them, and
                over all the IP addresses of each host.
            tls: Encrypts the connection.
            api_key: Sent with every call, for a server that asks for keys. Without `tls` it is not encrypted.
            timeout: The seconds that a unary call may take, retries included, on top of its `time_limit`. A
                stream has no deadline, but gives up once it has been broken for this long.
            retry: Whether to try again when a server is unavailable or its solver is busy.
            channel_options: gRPC channel arguments, which override the client's own.
        """
        if not timeout > 0:
            raise ValueError("timeout must be more than zero")
        self._addresses = _split(address)
        self._metadata = None if api_key is None else (("authorization", _bearer(api_key)),)
        self._credentials = None if tls is None else credentials_for(tls)
        self._options = dict(_CHANNEL_OPTIONS)
        if tls is not None and tls.server_name:
            self._options["grpc.ssl_target_name_override"] = tls.server_name
        self._options.update(channel_options or {})
        self._timeout = timeout
        self._retry = retry
        self._replicas = Replicas(len(self._addresses))
        self._lock = threading.Lock()
        self._channels: list[Channel] = []
        self._stubs: list[FreeCellServiceStub] = []
        self._is_closed = False

    def __repr__(self) -> str:
        return f"{type(self).__name__}({','.join(self._addresses)!r})"

    @abc.abstractmethod
    def _open(self, address: str, options: ChannelOptions) -> Channel: ...

    def _stub(self, replica: int) -> FreeCellServiceStub:
        """Opens the channels on first use, since an asyncio channel belongs to the loop that opened it."""
        with self._lock:
            if self._is_closed:
                raise FreeCellError("the client is closed")
            if not self._stubs:
                self._channels = [
                    self._open(address, self._options_for(address)) for address in self._addresses
                ]
                self._stubs = [FreeCellServiceStub(channel) for channel in self._channels]
            return self._stubs[replica]

    def _options_for(self, address: str) -> ChannelOptions:
        direct = {"grpc.enable_http_proxy": 0} if _LOOPBACK.fullmatch(address) else {}
        return list((direct | self._options).items())

    def _release_channels(self) -> list[Channel]:
        with self._lock:
            self._is_closed = True
            return self._channels

    def _attempts(self, deadline: float, patience: float) -> Attempts:
        return Attempts(self._replicas, deadline, patience if self._retry else 0.0)

    def _attempts_at(self, call: Unary[object]) -> Attempts:
        timeout = self._timeout + (call.time_limit or 0.0) if call.timeout is None else call.timeout
        return self._attempts(deadline_after(timeout), patience=math.inf)

    def _started(
        self, many: Many[Answer], send: Callable[[Unary[Answer], Attempts], Any]
    ) -> Generator[tuple[tuple[Unary[Answer], Attempts], Any], None, None]:
        calls = ((call, self._attempts_at(call)) for call in many.calls)
        return started_ahead(calls, lambda each: send(*each), many.concurrency)

    def _rpc(self, plan: Unary[object] | Stream[object], attempts: Attempts) -> Any:
        return getattr(self._stub(attempts.replica), plan.rpc)

    def _send(self, plan: Unary[object] | Stream[object], attempts: Attempts) -> Any:
        return self._rpc(plan, attempts)(plan.request, timeout=attempts.time_left(), metadata=self._metadata)

    def _readings(self, stream: Stream[Answer]) -> Generator[tuple[object, Reading[Answer]], None, None]:
        deadline = deadline_after(stream.timeout)
        return started_ahead(
            stream.parts(),
            lambda part: Reading(part, self._attempts(deadline, patience=self._timeout), self._send),
            stream.concurrency,
        )


def describe_like(
    method: Callable[..., object], plan: Callable[..., object], returns: type | None = None
) -> None:
    """Gives a method the name, documentation and parameters of the function that plans it, for `help`."""
    method.__name__ = method.__qualname__ = plan.__name__
    method.__doc__ = plan.__doc__
    signature = inspect.signature(plan)
    (answer,) = get_args(signature.return_annotation)
    method.__dict__["__signature__"] = signature.replace(
        parameters=[
            inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY),
            *signature.parameters.values(),
        ],
        return_annotation=answer if returns is None else GenericAlias(returns, answer),
    )


def _bearer(api_key: str) -> str:
    """gRPC would put a key that it cannot send into its error."""
    if not re.fullmatch(r"[!-~]+", api_key.strip()):
        raise ValueError("an API key is ASCII characters, without spaces")
    return f"Bearer {api_key.strip()}"


def _split(address: str | Iterable[str]) -> list[str]:
    if isinstance(address, str):
        has_own_commas = address.startswith(("ipv4:", "ipv6:"))
        address = [address] if has_own_commas else address.split(",")
    addresses = [each.strip() for each in address]
    if not addresses or not all(addresses):
        raise ValueError("an address is empty: give HOST:PORT")
    for each in addresses:
        if each.startswith(("http://", "https://", "grpc://", "grpcs://")):
            raise ValueError(f"{each} is a URL: give HOST:PORT")
    return addresses
