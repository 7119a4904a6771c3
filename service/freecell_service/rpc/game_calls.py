"""The RPCs that need only the rules."""

from collections.abc import AsyncGenerator

from freecell.v1 import service_pb2 as pb
from freecell_service.game import IllegalMoveError
from freecell_service.rpc import decode, encode
from freecell_service.rpc.chores import Chores
from freecell_service.rpc.dispatch import Context

DEALS_IN_CHUNK = 250


class GameCalls:
    def __init__(self, chores: Chores) -> None:
        self._chores = chores

    async def GetDeal(self, request: pb.GetDealRequest, _: Context) -> pb.GetDealResponse:
        response = pb.GetDealResponse()
        encode.fill_deal(response.deal, decode.deal_number(request.number))
        return response

    async def StreamDeals(
        self, request: pb.StreamDealsRequest, _: Context
    ) -> AsyncGenerator[pb.StreamDealsResponse, None]:
        numbers = decode.deal_range(request.first, request.last)
        for start in range(0, len(numbers), DEALS_IN_CHUNK):
            yield await self._chores.run(_deal_chunk, numbers[start : start + DEALS_IN_CHUNK])

    async def ValidateMove(self, request: pb.ValidateMoveRequest, _: Context) -> pb.ValidateMoveResponse:
        return await self._chores.run_by_size(_validate_move, request)

    async def ValidateGame(self, request: pb.ValidateGameRequest, _: Context) -> pb.ValidateGameResponse:
        return await self._chores.run_by_size(_validate_game, request)

    async def ListLegalMoves(
        self, request: pb.ListLegalMovesRequest, _: Context
    ) -> pb.ListLegalMovesResponse:
        return await self._chores.run_by_size(_list_legal_moves, request)


def _deal_chunk(numbers: range) -> pb.StreamDealsResponse:
    chunk = pb.StreamDealsResponse()
    for number in numbers:
        encode.fill_deal(chunk.deals.add(), number)
    return chunk


def _validate_move(request: pb.ValidateMoveRequest) -> pb.ValidateMoveResponse:
    game = decode.game(request.game)
    before = after = game.position
    try:
        move, automatic_moves, after = before.turn(decode.candidate_move(request), game.rules)
    except IllegalMoveError as error:
        response = pb.ValidateMoveResponse(violation=encode.violation(error.violation))
    else:
        response = pb.ValidateMoveResponse(legal=True, move=encode.move(move, before))
        for automatic in automatic_moves:
            response.automatic_moves.append(encode.move(automatic, before))
    response.state = encode.state(after, game.rules)
    encode.fill_position(response.position, after)
    return response


def _validate_game(request: pb.ValidateGameRequest) -> pb.ValidateGameResponse:
    game, violation = decode.game_up_to_fault(request.game)
    response = pb.ValidateGameResponse(
        won=violation is None and game.position.is_won,
        legal=violation is None,
        moves_played=len(game.moves),
        violation=encode.violation(violation) if violation else None,
        state=encode.state(game.position, game.rules),
    )
    encode.fill_position(response.position, game.position)
    return response


def _list_legal_moves(request: pb.ListLegalMovesRequest) -> pb.ListLegalMovesResponse:
    game = decode.game(request.game)
    return pb.ListLegalMovesResponse(
        moves=[encode.move(move, game.position) for move in game.position.legal_moves(game.rules)],
        state=encode.state(game.position, game.rules),
    )
