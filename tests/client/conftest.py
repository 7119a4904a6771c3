import asyncio
import inspect
from contextlib import ExitStack

import pytest

import freecell


class Awaited:
    """An `AsyncClient` behind the interface of `Client`, so that each test runs on both."""

    def __init__(self, runner, *args, **kwargs):
        self._runner = runner
        self._client = freecell.AsyncClient(*args, **kwargs)

    def __getattr__(self, name):
        def call(*args, **kwargs):
            result = getattr(self._client, name)(*args, **kwargs)
            return self._runner.run(result) if inspect.iscoroutine(result) else self._iterate(result)

        return call

    def _iterate(self, stream):
        async def step():
            return await anext(stream, None)

        async def close():
            await stream.aclose()

        try:
            while (item := self._runner.run(step())) is not None:
                yield item
        finally:
            self._runner.run(close())


@pytest.fixture(params=["Client", "AsyncClient"])
def connect(request):
    """Makes clients of one kind or the other, and closes them afterwards."""
    with ExitStack() as stack:
        runner = stack.enter_context(asyncio.Runner())

        def connect(*args, **kwargs):
            is_async = request.param == "AsyncClient"
            client = Awaited(runner, *args, **kwargs) if is_async else freecell.Client(*args, **kwargs)
            stack.callback(client.close)
            return client

        yield connect


@pytest.fixture
def client(connect, server_address):
    return connect(server_address)
