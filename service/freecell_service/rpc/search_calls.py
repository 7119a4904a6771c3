"""The RPCs that need the solver."""

import threading
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from typing import TypeAlias, TypeVar

from freecell.v1 import service_pb2 as pb
from freecell_service import analysis
from freecell_service.analysis.budget import Budget
from freecell_service.game import Game
from freecell_service.rpc import decode, encode
from freecell_service.rpc.chores import Chores
from freecell_service.rpc.dispatch import Context
from freecell_service.rpc.errors import Reason, RefusalError
from freecell_service.rpc.metrics import Judged, Metrics
from freecell_service.rpc.searches import Searches
from freecell_service.rpc.sweep import TURN_SECONDS
from freecell_service.settings import Settings
from freecell_service.solver import Limits, Result, SolutionKind, Solver, StopReason

T = TypeVar("T")
R = TypeVar("R")
J = TypeVar("J", bound=Judged)

VERDICTS_IN_CHUNK = 500
SOLUTIONS_IN_CHUNK = 32

_GameRequest: TypeAlias = (
    pb.SolveRequest | pb.GetHintRequest | pb.AnalyzeMovesRequest | pb.FindLosingMoveRequest
)
_WHY_NO_PICK = {
    None: "no candidate up to max_number is proved to match",
    StopReason.STATE_LIMIT: "a candidate needs more states than the server allows",
    StopReason.TIME_LIMIT: "the server's time limit was reached",
    StopReason.MEMORY_LIMIT: "the server's search memory ran out",
    StopReason.STOPPED: "the call's deadline came first",
}


class SearchCalls:
    def __init__(self, settings: Settings, searches: Searches, chores: Chores, metrics: Metrics) -> None:
        self._settings = settings
        self._caps = Limits(settings.max_states, settings.max_time)
        self._searches = searches
        self._chores = chores
        self._metrics = metrics

    async def Solve(self, request: pb.SolveRequest, context: Context) -> pb.SolveResponse:
        kind = decode.solution_kind(request.solution_kind, SolutionKind.ANY)

        def solve(solver: Solver, game: Game, limits: Limits) -> Result:
            return Budget(solver, limits).solve(game.position, game.rules, kind)

        def respond(result: Result, _: Game) -> pb.SolveResponse:
            return encode.solved_game(result, kind)

        return self._counted(await self._search_game(solve, respond, request, context))

    async def SolveDeals(
        self, request: pb.SolveDealsRequest, _: Context
    ) -> AsyncGenerator[pb.SolveDealsResponse, None]:
        numbers = await self._chores.run_by_size(decode.deals_to_solve, request)
        setup, rules = decode.rules("rules", request.rules)
        limits = decode.limits(request.budget, self._settings)
        kind = decode.solution_kind(request.solution_kind, SolutionKind.NONE)

        def solve(batch: Sequence[int], stop: threading.Event, solver: Solver) -> pb.SolveDealsResponse:
            results = solver.solve_deals(batch, setup, rules, limits._replace(stop=stop), kind, TURN_SECONDS)
            return encode.solved_deals(zip(batch, results, strict=False))

        largest_batch = VERDICTS_IN_CHUNK if kind is SolutionKind.NONE else SOLUTIONS_IN_CHUNK
        async with aclosing(self._searches.sweep(numbers, solve, largest_batch)) as chunks:
            async for chunk in chunks:
                self._metrics.count_verdicts(chunk.results)
                yield chunk

    async def GetHint(self, request: pb.GetHintRequest, context: Context) -> pb.GetHintResponse:
        return self._counted(await self._search_game(analysis.get_hint, encode.hint, request, context))

    async def AnalyzeMoves(
        self, request: pb.AnalyzeMovesRequest, context: Context
    ) -> pb.AnalyzeMovesResponse:
        return self._counted(
            await self._search_game(analysis.analyze_moves, encode.move_analysis, request, context)
        )

    async def FindLosingMove(
        self, request: pb.FindLosingMoveRequest, context: Context
    ) -> pb.FindLosingMoveResponse:
        return await self._search_game(analysis.find_losing_move, encode.post_mortem, request, context)

    async def RateDeal(self, request: pb.RateDealRequest, context: Context) -> pb.RateDealResponse:
        number = decode.deal_number(request.number)
        rating = await self._searches.run(
            lambda solver, limits: analysis.rate_deal(solver, number, limits),
            decode.limits(request.budget, self._settings),
            context.time_remaining(),
        )
        return encode.rating(rating)

    async def PickDeal(self, request: pb.PickDealRequest, context: Context) -> pb.PickDealResponse:
        key, difficulty, max_number = decode.pick_terms(request)
        pick = await self._searches.run(
            lambda solver, limits: analysis.pick_deal(solver, limits, key, difficulty, max_number),
            self._caps,
            context.time_remaining(),
        )
        if pick.number is None:
            raise RefusalError(Reason.BUDGET_SPENT, f"no deal was picked: {_WHY_NO_PICK[pick.stop_reason]}")
        response = pb.PickDealResponse()
        encode.fill_deal(response.deal, pick.number)
        return response

    async def IdentifyDeal(self, request: pb.IdentifyDealRequest, _: Context) -> pb.IdentifyDealResponse:
        layout = await self._chores.run_by_size(decode.layout, request)
        # It cannot be undecided, so it has no use for the deadline.
        numbers = await self._searches.run(lambda *_: analysis.identify_deal(layout), self._caps, None)
        return pb.IdentifyDealResponse(numbers=numbers)

    async def _search_game(
        self,
        search: Callable[[Solver, Game, Limits], T],
        respond: Callable[[T, Game], R],
        request: _GameRequest,
        context: Context,
    ) -> R:
        """Encodes on the solver's thread too, because that can mean replaying the game."""
        budget = decode.limits(request.budget, self._settings)
        game = await self._chores.run_by_size(decode.game, request.game)
        return await self._searches.run(
            lambda solver, limits: respond(search(solver, game, limits), game),
            budget,
            context.time_remaining(),
        )

    def _counted(self, response: J) -> J:
        self._metrics.count_verdicts([response])
        return response
