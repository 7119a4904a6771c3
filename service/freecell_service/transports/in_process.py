"""The Python client, calling a core in its own process with no port between them."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Awaitable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

import grpc

import freecell
from freecell_service.core import METHODS, Call, Core, Method, RefusalError
from freecell_service.settings import Settings

T = TypeVar("T")


class InProcessClient(freecell.Client):
    """It loads the solver only when a call needs it."""

    def __init__(self, settings: Settings, timeout: float) -> None:
        super().__init__(timeout=timeout)
        self._channel = _Channel(settings)

    def _open(self, *_: object) -> Any:
        return self._channel


class _Channel:
    """As much of a `grpc.Channel` as the client uses. The core has an event loop on a thread of its own."""

    def __init__(self, settings: Settings) -> None:
        self._opened: Future[None] = Future()
        self._thread = threading.Thread(target=self._run, args=(settings,), daemon=True)
        self._thread.start()
        self._opened.result()

    def _run(self, settings: Settings) -> None:
        try:
            asyncio.run(self._serve(settings))
        except BaseException as error:
            if self._opened.done():
                raise
            self._opened.set_exception(error)

    async def _serve(self, settings: Settings) -> None:
        self._loop, self._closed = asyncio.get_running_loop(), asyncio.Event()
        self.core = Core(settings)
        self.core.is_warm = True
        self._opened.set_result(None)
        await self._closed.wait()
        self.core.close()

    def start(self, step: Awaitable[T]) -> Future[T]:
        async def run() -> T:
            try:
                return await step
            except RefusalError as refusal:
                raise _Failure(refusal) from None

        return asyncio.run_coroutine_threadsafe(run(), self._loop)

    def unary_unary(self, path: str, **_: object) -> "_Rpc":
        return _Rpc(self, METHODS[path.rpartition("/")[2]])

    unary_stream = unary_unary

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closed.set)
            self._thread.join()


class _Rpc:
    def __init__(self, channel: _Channel, method: Method) -> None:
        self._channel, self._method = channel, method

    def __call__(self, request: Any, timeout: float | None, **_: object) -> Any:
        if self._method.is_stream:
            return _Reading(
                self._channel, self._method, self._channel.core.stream(self._call(request, timeout))
            )
        return self.future(request, timeout).result()

    def future(self, request: Any, timeout: float | None, **_: object) -> Future[Any]:
        async def invoke() -> Any:
            return self._method.response_type.FromString(await self._channel.core.invoke(call))

        call = self._call(request, timeout)
        return self._channel.start(invoke())

    def _call(self, request: Any, timeout: float | None) -> Call:
        async def read(_: object) -> bytes:
            return body

        body: bytes = request.SerializeToString()
        method, dump = self._method, self._method.response_type.SerializeToString
        return Call(method, read, method.parse, dump, timeout, lambda _: None, str)


class _Reading:
    def __init__(self, channel: _Channel, method: Method, chunks: AsyncGenerator[bytes, None]) -> None:
        self._channel, self._method, self._chunks = channel, method, chunks

    def __iter__(self) -> Iterator[Any]:
        while (chunk := self._channel.start(anext(self._chunks, None)).result()) is not None:
            yield self._method.response_type.FromString(chunk)

    def cancel(self) -> None:
        """A stream that is not read starts no work, and the loop closes it once it is dropped."""


class _Failure(grpc.RpcError):
    def __init__(self, refusal: RefusalError) -> None:
        self._refusal = refusal

    def code(self) -> grpc.StatusCode:
        return grpc.StatusCode[self._refusal.code]

    def details(self) -> str:
        return str(self._refusal)

    def trailing_metadata(self) -> Any:
        return self._refusal.headers().items()
