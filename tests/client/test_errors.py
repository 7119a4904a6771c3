import io
import pickle

import grpc
import pytest

import freecell
from freecell import Game, Move, Rules

REFUSALS = [
    (freecell.InvalidDealNumberError, "INVALID_DEAL_NUMBER", lambda client: client.get_deal(0)),
    (freecell.InvalidDealNumberError, "INVALID_DEAL_NUMBER", lambda client: list(client.stream_deals(0, 9))),
    (
        freecell.InvalidDealNumberError,
        "INVALID_DEAL_NUMBER",
        lambda client: next(client.solve_deals(1, 2**33, concurrency=2)),
    ),
    (freecell.InvalidDealNumberError, "INVALID_DEAL_NUMBER", lambda client: list(client.solve_many([1, 0]))),
    (freecell.InvalidPositionError, "INVALID_POSITION", lambda client: client.solve("AS AS")),
    (freecell.InvalidMoveError, "INVALID_MOVE", lambda client: client.validate_move(1, "9z")),
    (freecell.IllegalMoveError, "ILLEGAL_MOVE", lambda client: client.solve(1, "1a 2a")),
    (freecell.TooLargeError, "TOO_LARGE", lambda client: client.pick_deal("k" * 257)),
    (freecell.InvalidRequestError, "INVALID_REQUEST", lambda client: client.solve(Game())),
    (freecell.InvalidRequestError, "INVALID_REQUEST", lambda client: client.solve(1, max_states=0)),
    (
        freecell.InvalidRequestError,
        "INVALID_REQUEST",
        lambda client: client.solve(1, rules=Rules(free_cells=11)),
    ),
    (
        freecell.InvalidRequestError,
        "INVALID_REQUEST",
        lambda client: list(client.solve_deals(9, 1, concurrency=2)),
    ),
    (
        freecell.BudgetSpentError,
        "BUDGET_SPENT",
        lambda client: client.pick_deal(difficulty="easy", max_number=1),
    ),
    (freecell.TooLargeError, None, lambda client: client.solve("A" * 5_000_000)),
    (freecell.DeadlineExceededError, None, lambda client: list(client.stream_deals(1, 10**9, timeout=0.05))),
]


@pytest.mark.parametrize(("kind", "reason", "call"), REFUSALS)
def test_each_failure_has_its_exception(client, kind, reason, call):
    with pytest.raises(freecell.FreeCellError) as caught:
        call(client)
    assert (type(caught.value), caught.value.reason) == (kind, reason)
    assert isinstance(caught.value.__cause__, grpc.RpcError)


@pytest.mark.parametrize(
    ("kind", "call"),
    [
        (freecell.InvalidDealNumberError, lambda client: client.solve(10**30)),
        (freecell.InvalidRequestError, lambda client: client.solve(1, time_limit=float("nan"))),
        (freecell.InvalidRequestError, lambda client: client.solve(1, solution_kind="best")),
        (freecell.InvalidMoveError, lambda client: client.solve(1, ["1a", Move(source=1, destination=102)])),
        (ValueError, lambda client: list(client.solve_many([1], concurrency=0))),
    ],
)
def test_what_cannot_be_sent_is_refused_too(client, kind, call):
    with pytest.raises(kind):
        call(client)


def test_an_illegal_move_says_which_and_why_even_in_another_process(client):
    with pytest.raises(freecell.IllegalMoveError) as caught:
        client.get_hint(1, "1a 2b 3a")
    pickler = pickle.Pickler(pickled := io.BytesIO())
    pickler.dispatch_table = {}  # Importing Dask, as other tests do, changes how every exception is pickled.
    pickler.dump(caught.value)
    error = pickle.loads(pickled.getvalue())
    assert (error.index, error.violation) == (2, freecell.ViolationReason.VIOLATION_REASON_CELL_OCCUPIED)
    assert "cell a" in str(error).lower()


@pytest.mark.parametrize("address", ["", [], "127.0.0.1:1,", "http://127.0.0.1:50051"])
def test_a_malformed_address_is_refused_at_once(connect, address):
    with pytest.raises(ValueError, match="HOST:PORT"):
        connect(address)
