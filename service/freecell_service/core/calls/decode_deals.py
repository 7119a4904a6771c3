"""From requests to numbered deals, each of which the request's game must have."""

from collections.abc import Sequence

from freecell.v1 import game_pb2, search_pb2, service_pb2
from freecell_service.analysis import DEFAULT_MAX_NUMBER, Difficulty, PickError, PickTerms
from freecell_service.core.calls.errors import Reason, RefusalError, blaming
from freecell_service.core.calls.fields import by_number, check_size, choice, invalid
from freecell_service.core.calls.rules import Resolved, resolve
from freecell_service.game import Setup, check_deal, check_dealt_cells, parse_deal_number

MAX_NUMBERS = 100_000
MAX_KEY_BYTES = 256

_DIFFICULTIES = by_number(Difficulty, search_pb2.Difficulty.DESCRIPTOR)


def game(message: game_pb2.Rules) -> Resolved:
    """The game, if it has the cells that its deals need."""
    resolved = resolve(message)
    with blaming("rules"):
        check_dealt_cells(resolved.setup)
    return resolved


def deal_number(request: service_pb2.GetDealRequest, game: Setup) -> int:
    number, text = request.number, request.long_number
    if number and text:
        raise invalid("give number or long_number, not both")
    with blaming("long_number" if text else "number"):
        number = parse_deal_number(text).checked(game.numbering) if text else number
        check_deal(number, game)
    return number


def deal_range(first: int, last: int, game: Setup) -> range:
    _check_ordinary_deal("first", first, game)
    _check_ordinary_deal("last", last, game)
    if first > last:
        raise invalid(f"{first} is after last, {last}", "first")
    return range(first, last + 1)


def deals_to_solve(request: service_pb2.SolveDealsRequest, game: Setup) -> Sequence[int]:
    if bool(request.numbers) == bool(request.first or request.last):
        raise invalid("give either first and last, or numbers")
    if not request.numbers:
        return deal_range(request.first, request.last, game)
    check_size("numbers", request.numbers, MAX_NUMBERS, "numbers")
    with blaming("numbers"):
        for number in request.numbers:
            check_deal(number, game)
    return request.numbers


def pick_terms(request: service_pb2.PickDealRequest, game: Resolved) -> PickTerms:
    check_size("key", request.key.encode(), MAX_KEY_BYTES, "bytes")
    difficulty = choice("difficulty", request.difficulty, _DIFFICULTIES, None)
    max_number = request.max_number if request.HasField("max_number") else DEFAULT_MAX_NUMBER
    try:
        return PickTerms(
            request.key, difficulty, request.min_score, request.max_score, max_number, game.setup, game.rules
        )
    except PickError as error:
        reason = Reason.INVALID_DEAL_NUMBER if error.field == "max_number" else Reason.INVALID_REQUEST
        raise RefusalError(reason, error.problem, error.field) from None


def _check_ordinary_deal(field: str, number: int, game: Setup) -> None:
    last = game.numbering.last_deal
    if not 1 <= number <= last:
        raise RefusalError(Reason.INVALID_DEAL_NUMBER, f"must be 1 to {last:,}, not {number}", field)
