"""The blocking client."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, Concatenate, ParamSpec, Self

import grpc

from freecell import _methods
from freecell._base import BaseClient, ChannelOptions, describe_like
from freecell._plans import Answer, Many, Stream, Unary
from freecell._retry import Attempts

P = ParamSpec("P")


def _unary(plan: Callable[P, Unary[Answer]]) -> Callable[Concatenate["Client", P], Answer]:
    def method(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Answer:
        return self._call(plan(*args, **kwargs))

    describe_like(method, plan)
    return method


def _streaming(
    plan: Callable[P, Stream[Answer] | Many[Answer]],
) -> Callable[Concatenate["Client", P], Generator[Answer, None, None]]:
    def method(self: "Client", /, *args: P.args, **kwargs: P.kwargs) -> Generator[Answer, None, None]:
        planned = plan(*args, **kwargs)
        return self._read(planned) if isinstance(planned, Stream) else self._call_many(planned)

    describe_like(method, plan, returns=Generator)
    return method


class Client(BaseClient[grpc.Channel]):
    """Calls a FreeCell service. Threads may share one. Close it, or use it in a `with` block.

    A game is a deal number, board text, or a `Position`, `Deal` or `Game`. Moves are text, or an iterable of
    `Move`s or texts. Streams are generators, which cancel their calls when they are closed or dropped.
    Whatever goes wrong with a call raises a `FreeCellError`.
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

    def close(self) -> None:
        """Cancels the calls under way and disconnects."""
        for channel in self._release_channels():
            channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, address: str, options: ChannelOptions) -> grpc.Channel:
        if self._credentials is None:
            return grpc.insecure_channel(address, options)
        return grpc.secure_channel(address, self._credentials, options)

    def _call(self, call: Unary[Answer]) -> Answer:
        attempts = self._attempts_at(call)
        while True:
            try:
                return call.unwrap(self._send(call, attempts))
            except grpc.RpcError as error:
                time.sleep(attempts.pause_after(error))

    def _call_many(self, many: Many[Answer]) -> Generator[Answer, None, None]:
        def start(call: Unary[Answer], attempts: Attempts) -> Any:
            return self._rpc(call, attempts).future(
                call.request, timeout=attempts.time_left(), metadata=self._metadata
            )

        with closing(self._started(many, start)) as running:
            for (call, attempts), future in running:
                try:
                    yield call.unwrap(future.result())
                except grpc.RpcError as error:
                    attempts.note_failure(error)
                    yield self._call(call)

    def _read(self, stream: Stream[Answer]) -> Generator[Answer, None, None]:
        with closing(self._readings(stream)) as readings:
            for _, reading in readings:
                while True:
                    try:
                        for chunk in reading.call:
                            yield from reading.take(chunk)
                        break
                    except grpc.RpcError as error:
                        if reading.is_complete():
                            break
                        time.sleep(reading.attempts.pause_after(error))
                        reading.resume()
