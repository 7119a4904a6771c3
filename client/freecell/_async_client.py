"""The asyncio client."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Coroutine
from contextlib import closing
from typing import Any, Concatenate, ParamSpec, Self

import grpc

from freecell import _methods
from freecell._base import BaseClient, ChannelOptions, describe_like
from freecell._plans import Answer, Many, Stream, Unary

P = ParamSpec("P")


def _unary(
    plan: Callable[P, Unary[Answer]],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, Answer]]:
    async def method(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> Answer:
        return await self._call(plan(*args, **kwargs))

    describe_like(method, plan)
    return method


def _streaming(
    plan: Callable[P, Stream[Answer] | Many[Answer]],
) -> Callable[Concatenate["AsyncClient", P], AsyncGenerator[Answer, None]]:
    def method(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> AsyncGenerator[Answer, None]:
        planned = plan(*args, **kwargs)
        return self._read(planned) if isinstance(planned, Stream) else self._call_many(planned)

    describe_like(method, plan, returns=AsyncGenerator)
    return method


class AsyncClient(BaseClient[grpc.aio.Channel]):
    """`Client` for asyncio: await its unary methods, and read its streams with `async for`.

    It belongs to the event loop of its first call. Close it, or use it in an `async with` block.
    """

    get_deal = _unary(_methods.get_deal)
    stream_deals = _streaming(_methods.stream_deals)
    pick_deal = _unary(_methods.pick_deal)
    identify_deal = _unary(_methods.identify_deal)
    validate_move = _unary(_methods.validate_move)
    validate_game = _unary(_methods.validate_game)
    list_legal_moves = _unary(_methods.list_legal_moves)
    solve = _unary(_methods.solve)
    solve_many = _streaming(_methods.solve_many)
    solve_deals = _streaming(_methods.solve_deals)
    get_hint = _unary(_methods.get_hint)
    analyze_moves = _unary(_methods.analyze_moves)
    find_losing_move = _unary(_methods.find_losing_move)
    review_game = _unary(_methods.review_game)
    prove_loss = _unary(_methods.prove_loss)
    rate_deal = _unary(_methods.rate_deal)
    get_server_info = _unary(_methods.get_server_info)

    async def close(self) -> None:
        """Cancels the calls under way and disconnects."""
        for channel in self._release_channels():
            await channel.close(None)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _open(self, address: str, options: ChannelOptions) -> grpc.aio.Channel:
        if self._credentials is None:
            return grpc.aio.insecure_channel(address, options)
        return grpc.aio.secure_channel(address, self._credentials, options)

    async def _call(self, call: Unary[Answer]) -> Answer:
        attempts = self._attempts_at(call)
        while True:
            try:
                return call.unwrap(await self._send(call, attempts))
            except grpc.RpcError as error:
                await asyncio.sleep(attempts.pause_after(error))

    async def _call_many(self, many: Many[Answer]) -> AsyncGenerator[Answer, None]:
        with closing(self._started(many, self._send)) as running:
            for (call, attempts), response in running:
                try:
                    yield call.unwrap(await response)
                except grpc.RpcError as error:
                    attempts.note_failure(error)
                    yield await self._call(call)

    async def _read(self, stream: Stream[Answer]) -> AsyncGenerator[Answer, None]:
        with closing(self._readings(stream)) as readings:
            for _, reading in readings:
                while True:
                    try:
                        async for chunk in reading.call:
                            for answer in reading.take(chunk):
                                yield answer
                        break
                    except grpc.RpcError as error:
                        if reading.is_complete():
                            break
                        await asyncio.sleep(reading.attempts.pause_after(error))
                        reading.resume()
