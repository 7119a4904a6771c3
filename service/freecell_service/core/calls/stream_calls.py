"""The streaming RPCs. Each handler reads the request, and says how to answer it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from google.protobuf.message import Message

from freecell.v1 import service_pb2 as pb
from freecell_service.core.calls import decode, decode_deals, encode
from freecell_service.core.calls.handlers import Work, always, handles
from freecell_service.core.calls.resources import Resources
from freecell_service.solver import Limits, SolutionKind, Supervisor

DEALS_IN_CHUNK = 250
VERDICTS_IN_CHUNK = 2000
SOLUTIONS_IN_CHUNK = 32
BATCH_SECONDS = 0.05
"""After this long a batch starts no further deal."""


class Stream(NamedTuple):
    numbers: Sequence[int]
    answer: Callable[[Sequence[int], Supervisor], tuple[int, Message]]
    """Answers the first of a batch of the numbers, or more, and says how many."""
    largest_batch: int


@handles("StreamDeals", Work.DEALING, is_quick=always)
def stream_deals(request: pb.StreamDealsRequest, _: Resources) -> Stream:
    game = decode_deals.game(request.rules)

    def answer(batch: Sequence[int], _: Supervisor) -> tuple[int, Message]:
        response = pb.StreamDealsResponse()
        encode.fill_deals(response.deals.add, batch, game)
        return len(batch), response

    return Stream(decode_deals.deal_range(request.first, request.last, game.setup), answer, DEALS_IN_CHUNK)


@handles("SolveDeals", Work.SWEEP, is_quick=always)
def solve_deals(request: pb.SolveDealsRequest, resources: Resources) -> Stream:
    setup, rules = decode_deals.game(request.rules)
    numbers = decode_deals.deals_to_solve(request, setup)
    budget = decode.budget(request.budget, resources.settings)
    kind = decode.solution_kind(request.solution_kind, SolutionKind.NONE)

    def answer(batch: Sequence[int], supervisor: Supervisor) -> tuple[int, Message]:
        limits = Limits(*budget, supervisor)
        results = resources.with_solver(
            lambda solver: solver.solve_deals(batch, setup, rules, limits, kind, BATCH_SECONDS)
        )
        return len(results), encode.solved_deals(batch, results)

    return Stream(numbers, answer, VERDICTS_IN_CHUNK if kind is SolutionKind.NONE else SOLUTIONS_IN_CHUNK)
