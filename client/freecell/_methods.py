"""The methods that both clients have: their arguments, their documentation and the calls that they make."""

from collections.abc import Iterable, Sequence

from freecell._arguments import (
    GameLike,
    MovesLike,
    last_deal,
    to_budget,
    to_enum,
    to_game,
    to_long_number,
    to_number,
    to_rules,
    to_text,
)
from freecell._plans import Many, Stream, Unary
from freecell.v1 import service_pb2 as pb
from freecell.v1.game_pb2 import Deal, Game, Move, Position, Rules
from freecell.v1.search_pb2 import DealVerdict, Difficulty, SolutionKind

_DIFFICULTIES = dict(Difficulty.items())
_SOLUTION_KINDS = dict(SolutionKind.items())


def get_deal(number: int, *, rules: Rules | None = None, timeout: float | None = None) -> Unary[Deal]:
    """Lays out a numbered deal: by default 1 to 8,589,934,591, -1 or -2. `rules` says for which game."""
    long_number = to_long_number(number)
    request = pb.GetDealRequest(
        number=0 if long_number else to_number(number), long_number=long_number, rules=to_rules(rules)
    )
    return Unary("GetDeal", request, timeout, unwrap=lambda response: response.deal)


def stream_deals(
    first: int, last: int, *, rules: Rules | None = None, concurrency: int = 1, timeout: float | None = None
) -> Stream[Deal]:
    """Yields the deals from `first` to `last` inclusive, in order, with up to `concurrency` calls at once."""

    def request_for(deals: Sequence[int]) -> pb.StreamDealsRequest:
        assert isinstance(deals, range)
        return pb.StreamDealsRequest(first=deals.start, last=deals.stop - 1, rules=rules)

    return Stream(
        "StreamDeals",
        _span(first, last),
        request_for,
        lambda chunk: chunk.deals,
        timeout,
        concurrency,
        last_deal(to_rules(rules)),
    )


def pick_deal(
    key: str = "",
    *,
    difficulty: Difficulty.ValueType | str | None = None,
    max_number: int | None = None,
    min_score: int | None = None,
    max_score: int | None = None,
    rules: Rules | None = None,
    timeout: float | None = None,
) -> Unary[Deal]:
    """Picks a deal that is proved winnable: always the same for a key, or at random without one.

    `difficulty` is "easy", "medium", "hard" or "expert". `min_score` and `max_score` are from 1 to 100, and
    with either the deal has its `score`. All three are only for standard FreeCell. `max_number` is 1,000,000
    by default. `rules` says for which game.
    """
    request = pb.PickDealRequest(
        key=to_text(key),
        difficulty=to_enum(difficulty or Difficulty.DIFFICULTY_UNSPECIFIED, _DIFFICULTIES),
        max_number=None if max_number is None else to_number(max_number),
        min_score=min_score or 0,
        max_score=max_score or 0,
        rules=to_rules(rules),
    )
    return Unary("PickDeal", request, timeout, unwrap=lambda response: response.deal)


def identify_deal(layout: str | Position | Deal, *, timeout: float | None = None) -> Unary[list[int]]:
    """Finds every deal number that gives a layout. There may be none."""
    if isinstance(layout, Position | Deal):
        request = pb.IdentifyDealRequest(position=layout.position if isinstance(layout, Deal) else layout)
    else:
        request = pb.IdentifyDealRequest(board_text=to_text(str(layout)))
    return Unary("IdentifyDeal", request, timeout, unwrap=lambda response: list(response.numbers))


def validate_move(
    game: GameLike,
    move: Move | str,
    *,
    moves: MovesLike = (),
    rules: Rules | None = None,
    timeout: float | None = None,
) -> Unary[pb.ValidateMoveResponse]:
    """Checks `move`, played after `moves`. An illegal one gives `legal` false, not an exception."""
    request = pb.ValidateMoveRequest(game=to_game(game, moves, rules))
    if isinstance(move, str):
        request.move_text = to_text(move)
    else:
        request.move.CopyFrom(move)
    return Unary("ValidateMove", request, timeout)


def validate_game(
    game: GameLike, moves: MovesLike = (), *, rules: Rules | None = None, timeout: float | None = None
) -> Unary[pb.ValidateGameResponse]:
    """Replays `moves` up to the first illegal one, and says whether they win."""
    return Unary("ValidateGame", pb.ValidateGameRequest(game=to_game(game, moves, rules)), timeout)


def list_legal_moves(
    game: GameLike, moves: MovesLike = (), *, rules: Rules | None = None, timeout: float | None = None
) -> Unary[pb.ListLegalMovesResponse]:
    """Lists the moves that may be played after `moves`."""
    return Unary("ListLegalMoves", pb.ListLegalMovesRequest(game=to_game(game, moves, rules)), timeout)


def solve(
    game: GameLike,
    moves: MovesLike = (),
    *,
    rules: Rules | None = None,
    solution_kind: SolutionKind.ValueType | str = "any",
    max_states: int | None = None,
    time_limit: float | None = None,
    timeout: float | None = None,
) -> Unary[pb.SolveResponse]:
    """Decides whether the game can be won after `moves`, and how.

    `solution_kind` is "any", "short", "shortest" or "none". A search that reaches `max_states`, or
    `time_limit` in seconds, gives the verdict UNKNOWN, or if it has a win by then, `shortening_stopped`.
    "shortest" also proves `solution.at_least`, and sets `solution.shortest` once that is the length.
    """
    request = pb.SolveRequest(
        game=to_game(game, moves, rules),
        budget=to_budget(max_states, time_limit),
        solution_kind=to_enum(solution_kind, _SOLUTION_KINDS),
    )
    return Unary("Solve", request, timeout, time_limit)


def solve_many(
    games: Iterable[GameLike],
    *,
    rules: Rules | None = None,
    solution_kind: SolutionKind.ValueType | str = "any",
    max_states: int | None = None,
    time_limit: float | None = None,
    concurrency: int = 4,
    timeout: float | None = None,
) -> Many[pb.SolveResponse]:
    """Yields `solve`'s answer for each game, in order, with up to `concurrency` calls under way.

    `games` is read as the answers are, so it may be endless. The limits and `timeout` are for each game.
    """
    if isinstance(games, str):
        raise TypeError("games is a collection of games, not the text of one")
    calls = (
        solve(
            game,
            rules=rules,
            solution_kind=solution_kind,
            max_states=max_states,
            time_limit=time_limit,
            timeout=timeout,
        )
        for game in games
    )
    return Many(calls, concurrency)


def solve_deals(
    first: int | None = None,
    last: int | None = None,
    *,
    numbers: Iterable[int] | None = None,
    rules: Rules | None = None,
    solution_kind: SolutionKind.ValueType | str = "none",
    max_states: int | None = None,
    time_limit: float | None = None,
    concurrency: int = 1,
    timeout: float | None = None,
) -> Stream[DealVerdict]:
    """Yields a verdict for each deal from `first` to `last` inclusive, or for each of `numbers`, in order.

    The limits are for each deal, and `timeout` for all of them. One call keeps one server busy, so to use
    several replicas set `concurrency` to about twice their number.
    """
    deals: Sequence[int]
    if numbers is None and first is not None and last is not None:
        deals = _span(first, last)
    elif numbers is not None and first is None and last is None:
        deals = [to_number(number) for number in numbers]
    else:
        raise TypeError("give either first and last, or numbers=")
    common = pb.SolveDealsRequest(
        rules=to_rules(rules),
        budget=to_budget(max_states, time_limit),
        solution_kind=to_enum(solution_kind, _SOLUTION_KINDS),
    )

    def request_for(deals: Sequence[int]) -> pb.SolveDealsRequest:
        if isinstance(deals, range):
            request = pb.SolveDealsRequest(first=deals.start, last=deals.stop - 1)
        else:
            request = pb.SolveDealsRequest(numbers=deals)
        request.MergeFrom(common)
        return request

    return Stream(
        "SolveDeals",
        deals,
        request_for,
        lambda chunk: chunk.results,
        timeout,
        concurrency,
        last_deal(to_rules(rules)),
    )


def get_hint(
    game: GameLike,
    moves: MovesLike = (),
    *,
    rules: Rules | None = None,
    solution_kind: SolutionKind.ValueType | str = "any",
    max_states: int | None = None,
    time_limit: float | None = None,
    timeout: float | None = None,
) -> Unary[pb.GetHintResponse]:
    """Suggests the next move. Adding each hint to `moves`, with the same start and rules, reaches the win.

    With `solution_kind="short"`, hints follow a short win.
    """
    request = pb.GetHintRequest(
        game=to_game(game, moves, rules),
        budget=to_budget(max_states, time_limit),
        solution_kind=to_enum(solution_kind, _SOLUTION_KINDS),
    )
    return Unary("GetHint", request, timeout, time_limit)


def analyze_moves(
    game: GameLike,
    moves: MovesLike = (),
    *,
    rules: Rules | None = None,
    solution_kind: SolutionKind.ValueType | str = "any",
    max_states: int | None = None,
    time_limit: float | None = None,
    timeout: float | None = None,
) -> Unary[pb.AnalyzeMovesResponse]:
    """Gives a verdict for every move that may be played after `moves`, the solvable ones first.

    With `solution_kind="short"`, each of those has its `moves_to_win`, and the best come first.
    """
    request = pb.AnalyzeMovesRequest(
        game=to_game(game, moves, rules),
        budget=to_budget(max_states, time_limit),
        solution_kind=to_enum(solution_kind, _SOLUTION_KINDS),
    )
    return Unary("AnalyzeMoves", request, timeout, time_limit)


def find_losing_move(
    game: GameLike,
    moves: MovesLike = (),
    *,
    rules: Rules | None = None,
    max_states: int | None = None,
    time_limit: float | None = None,
    timeout: float | None = None,
) -> Unary[pb.FindLosingMoveResponse]:
    """Finds the one of `moves` that threw the game away, and a better one."""
    request = pb.FindLosingMoveRequest(
        game=to_game(game, moves, rules), budget=to_budget(max_states, time_limit)
    )
    return Unary("FindLosingMove", request, timeout, time_limit)


def review_game(
    game: GameLike,
    moves: MovesLike = (),
    *,
    rules: Rules | None = None,
    max_states: int | None = None,
    time_limit: float | None = None,
    timeout: float | None = None,
) -> Unary[pb.ReviewGameResponse]:
    """Judges each of `moves` up to the first illegal one: its verdict, its cost, and a better move."""
    request = pb.ReviewGameRequest(game=to_game(game, moves, rules), budget=to_budget(max_states, time_limit))
    return Unary("ReviewGame", request, timeout, time_limit)


def prove_loss(
    game: GameLike,
    moves: MovesLike = (),
    *,
    rules: Rules | None = None,
    max_states: int | None = None,
    time_limit: float | None = None,
    timeout: float | None = None,
) -> Unary[pb.ProveLossResponse]:
    """Decides a game and, if it is lost, gives a certificate that `freecell verify` checks."""
    request = pb.ProveLossRequest(game=to_game(game, moves, rules), budget=to_budget(max_states, time_limit))
    return Unary("ProveLoss", request, timeout, time_limit)


def rate_deal(
    number: GameLike,
    *,
    rules: Rules | None = None,
    max_states: int | None = None,
    time_limit: float | None = None,
    timeout: float | None = None,
) -> Unary[pb.RateDealResponse]:
    """Finds the fewest free cells that win a deal, and its `score` from 1 to 100.

    In place of a number it takes any layout of standard FreeCell. Of `rules`, only the numbering matters.
    """
    request, game = pb.RateDealRequest(budget=to_budget(max_states, time_limit)), to_game(number, (), rules)
    if game == Game(deal_number=game.deal_number):
        request.number = game.deal_number
    else:
        request.game.CopyFrom(game)
    return Unary("RateDeal", request, timeout, time_limit)


def get_server_info(*, timeout: float | None = None) -> Unary[pb.GetServerInfoResponse]:
    """Tells a server's version, its default and largest budgets, and its variants."""
    return Unary("GetServerInfo", pb.GetServerInfoRequest(), timeout)


def _span(first: int, last: int) -> range:
    return range(to_number(first), to_number(last) + 1)
