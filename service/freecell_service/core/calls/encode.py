"""From our own types to the contract's messages.

Large messages are filled in place, because putting one message into another copies it.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from freecell.v1 import game_pb2, search_pb2, service_pb2
from freecell_service.analysis import Analysis, Hint, LosingMove, Rating, Review
from freecell_service.core.calls.rules import Resolved, in_full, of_position
from freecell_service.game import (
    CARD_NAMES,
    SUITS,
    Card,
    Game,
    GameState,
    Move,
    Position,
    Rules,
    Setup,
    Violation,
    dealing_order,
    format_deal,
    lay_out,
    rules_line,
)
from freecell_service.proof.proving import Proof
from freecell_service.solver import Result, SolutionKind, StopReason, Verdict

_CACHED_DEAL_RESULTS = 4096
_LONGEST_DURATION = 315_576_000_000  # seconds, the most that a protobuf Duration holds
_LARGEST_INT64 = 2**63 - 1

_VERDICTS = {verdict: search_pb2.Verdict.Value(f"VERDICT_{verdict.name}") for verdict in Verdict}
_STOP_REASONS = {
    None: search_pb2.STOP_REASON_UNSPECIFIED,
    StopReason.STATE_LIMIT: search_pb2.STOP_REASON_STATE_LIMIT,
    StopReason.TIME_LIMIT: search_pb2.STOP_REASON_TIME_LIMIT,
    StopReason.MEMORY_LIMIT: search_pb2.STOP_REASON_MEMORY_LIMIT,
    # Searches are also stopped by a cancellation or a shutdown, but then no answer is sent.
    StopReason.STOPPED: search_pb2.STOP_REASON_DEADLINE,
}
_STATES = {state: game_pb2.GameState.Value(f"GAME_STATE_{state.name}") for state in GameState}


def fill_deal(message: game_pb2.Deal, number: int, game: Resolved) -> None:
    fill_deals(lambda: message, [number], game)


def fill_deals(add: Callable[[], game_pb2.Deal], numbers: Iterable[int], game: Resolved) -> None:
    setup, common, last_line = game.setup, _in_every_deal(game), rules_line(*game)
    homes = _dealt_home(setup)
    for number in numbers:
        columns, cells = lay_out(dealing_order(number, setup, CARD_NAMES), setup, "", CARD_NAMES)
        message = add()
        message.MergeFromString(common)
        _fill_piles(message.position, columns, cells)
        message.text = format_deal(columns, cells, homes) + last_line
        if number <= _LARGEST_INT64:
            message.number = number
        else:
            message.long_number = str(number)


def fill_position(message: game_pb2.Position, position: Position) -> None:
    columns, cells, foundations = position.names()
    _fill_piles(message, columns, cells)
    message.foundations.extend(foundations)
    if (owned := of_position(position.setup)) is not None:
        message.rules.CopyFrom(owned)


def state(position: Position, rules: Rules) -> game_pb2.GameState.ValueType:
    return _STATES[position.state(rules)]


def move(move: Move, before: Position) -> game_pb2.Move:
    return _move(move, before.notation(move))


def violation(violation: Violation) -> game_pb2.Violation:
    reason = game_pb2.ViolationReason.Value(f"VIOLATION_REASON_{violation.reason.name}")
    card, target = _name(violation.card), _name(violation.target)
    return game_pb2.Violation(
        reason=reason, message=violation.message, max_cards=violation.max_cards, card=card, target=target
    )


def solved_game(result: Result, kind: SolutionKind) -> service_pb2.SolveResponse:
    response = service_pb2.SolveResponse(
        verdict=_VERDICTS[result.verdict],
        states_searched=result.states,
        stop_reason=_STOP_REASONS[result.stop_reason],
        shortening_stopped=_STOP_REASONS[result.shortening_stopped],
    )
    if result.verdict is Verdict.SOLVABLE and kind is not SolutionKind.NONE:
        _fill_solution(response.solution, result)
    return response


def solved_deals(numbers: Iterable[int], results: Sequence[Result]) -> service_pb2.SolveDealsResponse:
    """Most results differ only in their numbers, so the rest of each is joined from cached bytes."""
    chunk = service_pb2.SolveDealsResponse.FromString(
        b"".join([_one_deal(each.verdict, each.states, each.stop_reason) for each in results])
    )
    for answer, number, result in zip(chunk.results, numbers, results, strict=False):
        answer.number = number
        if result.moves:
            _fill_solution(answer.solution, result)
            answer.shortening_stopped = _STOP_REASONS[result.shortening_stopped]
    return chunk


def hint(hint: Hint, game: Game) -> service_pb2.GetHintResponse:
    if hint.move is None or hint.purpose is None:
        return service_pb2.GetHintResponse(
            verdict=_VERDICTS[hint.verdict], stop_reason=_STOP_REASONS[hint.stop_reason]
        )
    return service_pb2.GetHintResponse(
        verdict=_VERDICTS[hint.verdict],
        move=move(hint.move, game.position),
        moves_to_win=hint.moves_to_win,
        purpose=search_pb2.HintPurpose.Value(f"HINT_PURPOSE_{hint.purpose.name}"),
        purpose_card=_name(hint.purpose_card),
        explanation=hint.explanation,
    )


def move_analysis(analysis: Analysis, game: Game) -> service_pb2.AnalyzeMovesResponse:
    stop_reason = _STOP_REASONS[analysis.stop_reason]
    response = service_pb2.AnalyzeMovesResponse(verdict=_VERDICTS[analysis.verdict], stop_reason=stop_reason)
    for entry in analysis.moves:
        response.moves.add(
            move=move(entry.move, game.position),
            verdict=_VERDICTS[entry.verdict],
            stop_reason=stop_reason if entry.verdict is Verdict.UNKNOWN else None,
            moves_to_win=entry.moves_to_win,
        )
    return response


def losing_move(finding: LosingMove, game: Game) -> service_pb2.FindLosingMoveResponse:
    response = service_pb2.FindLosingMoveResponse(
        outcome=search_pb2.Outcome.Value(f"OUTCOME_{finding.outcome.name}"),
        stop_reason=_STOP_REASONS[finding.stop_reason],
    )
    index, played, better = finding.index, finding.move, finding.better
    if index is not None and played and better:
        [before] = game.positions_after([index])
        response.losing_move.CopyFrom(
            search_pb2.LosingMove(index=index, move=move(played, before), better_move=move(better, before))
        )
    return response


def review(found: Review, game: Game, fault: Violation | None) -> service_pb2.ReviewGameResponse:
    response = service_pb2.ReviewGameResponse(
        par=found.par,
        won=found.won,
        violation=violation(fault) if fault else None,
        stop_reason=_STOP_REASONS[found.stop_reason],
    )
    for each, before in zip(found.moves, game.positions_after(range(len(found.moves))), strict=True):
        response.moves.add(
            move=move(each.move, before),
            verdict=_VERDICTS[each.verdict],
            moves_to_win=each.moves_to_win,
            cost=each.cost,
            better=move(each.better, before) if each.better else None,
        )
    return response


def proof(proof: Proof) -> service_pb2.ProveLossResponse:
    return service_pb2.ProveLossResponse(
        verdict=_VERDICTS[proof.verdict],
        certificate=proof.certificate,
        stop_reason=_STOP_REASONS[proof.stop_reason],
        simplifying_stopped=_STOP_REASONS[proof.simplifying_stopped],
        estimated_outlines=proof.outlines,
    )


def rating(rating: Rating) -> service_pb2.RateDealResponse:
    difficulty = rating.difficulty.name if rating.difficulty else "UNSPECIFIED"
    return service_pb2.RateDealResponse(
        cells_at_least=rating.cells_at_least,
        exact=rating.exact,
        difficulty=search_pb2.Difficulty.Value(f"DIFFICULTY_{difficulty}"),
        stop_reason=_STOP_REASONS[None if rating.exact else rating.stop_reason],
        score=rating.score,
        score_stopped=_STOP_REASONS[rating.score_stopped],
    )


def budget(states: int, seconds: float) -> search_pb2.Budget:
    message = search_pb2.Budget(max_states=states)
    message.time_limit.FromNanoseconds(round(min(seconds, _LONGEST_DURATION) * 1e9))
    return message


@lru_cache
def _in_every_deal(game: Resolved) -> bytes:
    position = game_pb2.Position(foundations=_dealt_home(game.setup), rules=of_position(game.setup))
    return game_pb2.Deal(position=position, rules=in_full(game)).SerializeToString()


def _fill_piles(message: game_pb2.Position, columns: Iterable[Iterable[str]], cells: Iterable[str]) -> None:
    add_column = message.columns.add
    for cards in columns:
        add_column().cards.extend(cards)
    message.cells.extend(cells)


def _name(card: Card | None) -> str:
    return "" if card is None else CARD_NAMES[card]


def _fill_solution(message: search_pb2.Solution, result: Result) -> None:
    # Encoded messages merge when joined, and joining cached bytes is far cheaper than building each move.
    message.MergeFromString(b"".join(map(_solution_of_one_move, result.moves, result.notations)))
    message.text = " ".join(result.notations)
    message.at_least, message.shortest = result.at_least, result.is_shortest


@cache
def _solution_of_one_move(move: Move, notation: str) -> bytes:
    """Only legal moves come here, and there are few of those."""
    return search_pb2.Solution(moves=[_move(move, notation)]).SerializeToString()


def _move(move: Move, notation: str) -> game_pb2.Move:
    assert move.card is not None, "only resolved moves are sent"
    return game_pb2.Move(
        source=game_pb2.Pile.ValueType(move.source),
        destination=game_pb2.Pile.ValueType(move.destination),
        count=move.count,
        card=CARD_NAMES[move.card],
        notation=notation,
    )


@lru_cache(_CACHED_DEAL_RESULTS)
def _one_deal(verdict: Verdict, states: int, stop_reason: StopReason | None) -> bytes:
    chunk = service_pb2.SolveDealsResponse()
    chunk.results.add(
        verdict=_VERDICTS[verdict], states_searched=states, stop_reason=_STOP_REASONS[stop_reason]
    )
    return chunk.SerializeToString()


def _dealt_home(setup: Setup) -> list[str]:
    return [CARD_NAMES[card] for card in setup.variant.dealt_home] or [""] * len(SUITS)
