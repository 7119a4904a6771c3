"""A thread for plain Python that would hold up the event loop: long replays and bulk dealing."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from google.protobuf.message import Message

T = TypeVar("T")
A = TypeVar("A")
M = TypeVar("M", bound=Message)

SMALL_REQUEST_BYTES = 2048
"""Enough for an ordinary game, which takes about as long to replay as to hand to a thread and back."""


class Chores:
    def __init__(self) -> None:
        # This work holds the GIL, so more threads would only take more of it from the event loop.
        self._thread = ThreadPoolExecutor(1, "chores")

    async def run(self, chore: Callable[[A], T], argument: A) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, chore, argument)

    async def run_by_size(self, chore: Callable[[M], T], message: M) -> T:
        """Deals with a small message at once, and with a large one on the thread."""
        return chore(message) if message.ByteSize() <= SMALL_REQUEST_BYTES else await self.run(chore, message)

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
