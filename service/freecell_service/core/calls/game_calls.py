"""The RPCs that need only the rules."""

import freecell
from freecell.v1 import game_pb2, search_pb2
from freecell.v1 import service_pb2 as pb
from freecell_service.core.calls import decode, decode_deals, encode, rules
from freecell_service.core.calls.handlers import Work, always, handles
from freecell_service.core.calls.resources import Resources
from freecell_service.game import IllegalMoveError


@handles("GetDeal", Work.RULES, is_quick=always)
def get_deal(request: pb.GetDealRequest, _: Resources) -> pb.GetDealResponse:
    game, response = decode_deals.game(request.rules), pb.GetDealResponse()
    encode.fill_deal(response.deal, decode_deals.deal_number(request, game.setup), game)
    return response


@handles("IdentifyDeal", Work.RULES)
def identify_deal(request: pb.IdentifyDealRequest, _: Resources) -> pb.IdentifyDealResponse:
    from freecell_service.analysis import identifying  # loads NumPy, which would slow every command's start

    return pb.IdentifyDealResponse(numbers=identifying.identify_deal(decode.layout(request)))


@handles("ValidateMove", Work.RULES, is_quick=always)
def validate_move(request: pb.ValidateMoveRequest, _: Resources) -> pb.ValidateMoveResponse:
    game = decode.game(request.game)
    before = after = game.position
    now = game.rules_now
    try:
        move, automatic_moves, after = before.turn(decode.candidate_move(request, before.setup), now)
    except IllegalMoveError as error:
        response = pb.ValidateMoveResponse(violation=encode.violation(error.violation))
    else:
        response = pb.ValidateMoveResponse(legal=True, move=encode.move(move, before))
        now = now.after(1)
        for automatic in automatic_moves:
            response.automatic_moves.append(encode.move(automatic, before))
    response.state, response.can_finish = encode.state(after, now), after.can_finish_under(now)
    encode.fill_position(response.position, after)
    return response


@handles("ValidateGame", Work.RULES, is_quick=always)
def validate_game(request: pb.ValidateGameRequest, _: Resources) -> pb.ValidateGameResponse:
    parts = decode.game_parts(request.game)
    game, violation = parts.up_to_fault()
    now = game.rules_now
    response = pb.ValidateGameResponse(
        won=violation is None and game.is_won,
        legal=violation is None,
        moves_played=len(game.given_moves),
        violation=encode.violation(violation) if violation else None,
        state=encode.state(game.position, now),
        can_finish=game.position.can_finish_under(now),
        rules=rules.in_full(parts.resolved),
    )
    encode.fill_position(response.position, game.position)
    return response


@handles("ListLegalMoves", Work.RULES, is_quick=always)
def list_legal_moves(request: pb.ListLegalMovesRequest, _: Resources) -> pb.ListLegalMovesResponse:
    game = decode.game(request.game)
    now = game.rules_now
    return pb.ListLegalMovesResponse(
        moves=[encode.move(move, game.position) for move in game.position.legal_moves(now)],
        state=encode.state(game.position, now),
        can_finish=game.position.can_finish_under(now),
    )


@handles("GetServerInfo", Work.RULES, is_quick=always)
def get_server_info(_: pb.GetServerInfoRequest, resources: Resources) -> pb.GetServerInfoResponse:
    return pb.GetServerInfoResponse(
        version=freecell.__version__,
        default_budget=encode.budget(*decode.budget(search_pb2.Budget(), resources.settings)),
        max_budget=encode.budget(*decode.budget(None, resources.settings)),
        variants=game_pb2.Variant.values()[1:],
    )
