"""The unary RPCs that need the solver.

A handler gets the limits of the request's budget, or the server's caps if the request has no such field. It
may be stopped and run again, so it must change nothing.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from freecell.v1 import game_pb2, search_pb2
from freecell.v1 import service_pb2 as pb
from freecell_service import analysis
from freecell_service.core.calls import decode, decode_deals, encode
from freecell_service.core.calls.errors import Reason, RefusalError, blaming
from freecell_service.core.calls.handlers import Work, handles
from freecell_service.game import Variant
from freecell_service.proof import proving
from freecell_service.solver import Limits, SolutionKind, StopReason

if TYPE_CHECKING:
    from freecell_service.solver import Solver

_DEADLINE = {"stop_reason": "STOP_REASON_DEADLINE"}
_UNKNOWN = _DEADLINE | {"verdict": "VERDICT_UNKNOWN"}
_SHORTENED = (search_pb2.SOLUTION_KIND_SHORT, search_pb2.SOLUTION_KIND_SHORTEST)
_SINGLE_CARD_GAMES = {
    game_pb2.Variant.Value(f"VARIANT_{each.name}") for each in Variant if not each.moves_runs
}
_WHY_NO_PICK = {
    None: "no candidate matched; widen the scores, drop the difficulty, ease the goal or raise max_number",
    StopReason.STATE_LIMIT: "a candidate needs more states than the server allows",
    StopReason.TIME_LIMIT: "the server's time limit was reached",
    StopReason.MEMORY_LIMIT: "the server's search memory ran out",
    StopReason.STOPPED: "the call's deadline came first",
}


def _needs_no_beam(request: pb.SolveRequest | pb.GetHintRequest) -> bool:
    """Whether its solutions are sent as they are first found, without being shortened."""
    rules = request.game.rules
    is_plain = rules.supermove <= game_pb2.SUPERMOVE_STANDARD and rules.variant not in _SINGLE_CARD_GAMES
    return request.solution_kind not in _SHORTENED and is_plain and not rules.HasField("goal")


@handles("Solve", Work.SEARCH, is_quick=_needs_no_beam, undecided=_UNKNOWN)
def solve(request: pb.SolveRequest, solver: Solver, limits: Limits) -> pb.SolveResponse:
    kind = decode.solution_kind(request.solution_kind, SolutionKind.ANY)
    game = decode.game(request.game)
    return encode.solved_game(solver.solve(game.position, game.rules_now, limits, kind), kind)


@handles("GetHint", Work.SEARCH, is_quick=_needs_no_beam, undecided=_UNKNOWN)
def get_hint(request: pb.GetHintRequest, solver: Solver, limits: Limits) -> pb.GetHintResponse:
    game, kind = decode.game(request.game), decode.coaching_kind(request.solution_kind)
    return encode.hint(analysis.get_hint(solver, game, limits, kind), game)


@handles("AnalyzeMoves", Work.SEARCH, undecided=_UNKNOWN)
def analyze_moves(request: pb.AnalyzeMovesRequest, solver: Solver, limits: Limits) -> pb.AnalyzeMovesResponse:
    game, kind = decode.game(request.game), decode.coaching_kind(request.solution_kind)
    return encode.move_analysis(analysis.analyze_moves(solver, game, limits, kind), game)


@handles(
    "FindLosingMove",
    Work.SEARCH,
    undecided=_DEADLINE | {"outcome": "OUTCOME_UNKNOWN"},
)
def find_losing_move(
    request: pb.FindLosingMoveRequest, solver: Solver, limits: Limits
) -> pb.FindLosingMoveResponse:
    game = decode.game(request.game)
    return encode.losing_move(analysis.find_losing_move(solver, game, limits), game)


@handles("ProveLoss", Work.SEARCH, undecided=_UNKNOWN)
def prove_loss(request: pb.ProveLossRequest, solver: Solver, limits: Limits) -> pb.ProveLossResponse:
    game = decode.game(request.game)
    with blaming("game.rules.goal.max_moves"):
        proving.check_provable(game.rules)
    return encode.proof(proving.prove_loss(solver, game.position, game.rules, limits))


@handles("ReviewGame", Work.SEARCH)
def review_game(request: pb.ReviewGameRequest, solver: Solver, limits: Limits) -> pb.ReviewGameResponse:
    game, violation = decode.game_up_to_fault(request.game)
    return encode.review(analysis.review_game(solver, game, limits, violation), game, violation)


@handles("RateDeal", Work.SEARCH, undecided=_DEADLINE | {"score_stopped": "STOP_REASON_DEADLINE"})
def rate_deal(request: pb.RateDealRequest, solver: Solver, limits: Limits) -> pb.RateDealResponse:
    layout = decode.layout_to_rate(request)
    return encode.rating(analysis.rate_deal(solver, layout, limits))


@handles("PickDeal", Work.SEARCH)
def pick_deal(request: pb.PickDealRequest, solver: Solver, limits: Limits) -> pb.PickDealResponse:
    game = decode_deals.game(request.rules)
    pick = analysis.pick_deal(solver, decode_deals.pick_terms(request, game), limits)
    if pick.number is None:
        raise RefusalError(Reason.BUDGET_SPENT, f"no deal was picked: {_WHY_NO_PICK[pick.stop_reason]}")
    response = pb.PickDealResponse(deal=game_pb2.Deal(score=pick.score))
    encode.fill_deal(response.deal, pick.number, game)
    return response
