"""The public names, which are promised."""

import inspect
import re

import freecell
from freecell.v1 import error_reason_pb2, service_pb2

RPCS = service_pb2.DESCRIPTOR.services_by_name["FreeCellService"].methods
PROMISED = """
    GetServerInfoResponse ProveLossResponse Build Fill Goal
    AnalyzeMovesResponse AsyncClient AutoPlay BudgetSpentError Client Column DeadlineExceededError Deal
    DealVerdict Difficulty EmptyColumnMove FindLosingMoveResponse FreeCellError Game GameState
    GetHintResponse HintPurpose IllegalMoveError InternalError InvalidDealNumberError InvalidMoveError
    InvalidPositionError InvalidRequestError ListLegalMovesResponse LosingMove Move MoveVerdict Outcome Pile
    Position RateDealResponse Rules Solution SolutionKind SolveResponse SolverBusyError StopReason Supermove
    TLS TooLargeError UnauthenticatedError UnavailableError ValidateGameResponse ValidateMoveResponse
    Variant Verdict Violation ViolationReason RateLimitedError App MoveReview Numbering ReviewGameResponse
"""


def public(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_the_package_exports_what_is_promised_and_no_more():
    assert set(freecell.__all__) == public(freecell) - {"v1"} == set(PROMISED.split())


def test_both_clients_have_the_same_documented_method_for_each_rpc():
    names = {re.sub(r"(?<=.)([A-Z])", r"_\1", rpc.name).lower() for rpc in RPCS} | {"solve_many", "close"}
    assert public(freecell.Client) == public(freecell.AsyncClient) == names
    for name in names:
        blocking, awaited = getattr(freecell.Client, name), getattr(freecell.AsyncClient, name)
        assert blocking.__name__ == awaited.__name__ == name
        assert blocking.__doc__
        assert inspect.signature(blocking).parameters == inspect.signature(awaited).parameters


def test_every_reason_of_the_contract_has_an_exception():
    reasons = {name.removeprefix("ERROR_REASON_") for name in error_reason_pb2.ErrorReason.keys()[1:]}
    assert set(freecell._errors._BY_REASON) == reasons
