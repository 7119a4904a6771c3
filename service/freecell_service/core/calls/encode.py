"""From our own types to the contract's messages.

Large messages are filled in place, because putting one message into another copies it.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain
from operator import itemgetter

from freecell.v1 import game_pb2, search_pb2, service_pb2
from freecell_service.analysis import Hint, Measure, MoveAnalysis, PostMortem, Rating, Review
from freecell_service.core.calls.decode_rules import Resolved
from freecell_service.game import (
    CARD_NAMES,
    SUITS,
    Card,
    Game,
    GameState,
    Move,
    Position,
    Rules,
    Violation,
    dealing_order,
    format_deal,
    lay_out,
    make_card,
)
from freecell_service.proof.proving import Proof
from freecell_service.solver import Result, SolutionKind, StopReason, Verdict

_CACHED_DEAL_RESULTS = 4096
_LONGEST_DURATION = 315_576_000_000  # seconds, the most that a protobuf Duration holds
_LARGEST_INT64 = 2**63 - 1
_ENCODED_NAMES = [name.encode() for name in CARD_NAMES]
_ANY_NAME = re.compile(b"|".join(_ENCODED_NAMES))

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
    template, in_its_order = _deal_template(game)
    for number in numbers:
        message = add()
        message.MergeFromString(template % in_its_order(dealing_order(number, game.setup, _ENCODED_NAMES)))
        if number <= _LARGEST_INT64:
            message.number = number
        else:
            message.long_number = str(number)


def fill_position(message: game_pb2.Position, position: Position) -> None:
    """Filling the gaps in encoded parts is far cheaper than building the message."""
    names = tuple(map(_ENCODED_NAMES.__getitem__, chain(*position.columns)))
    columns = b"".join(map(_column_template, map(len, position.columns))) % names
    others = *map(_one_cell, position.cells), *map(_one_foundation, position.foundations, range(len(SUITS)))
    message.MergeFromString(columns + b"".join(others))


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
    if hint.reason is None:
        return service_pb2.GetHintResponse(
            verdict=_VERDICTS[hint.verdict], stop_reason=_STOP_REASONS[hint.stop_reason]
        )
    return service_pb2.GetHintResponse(
        verdict=_VERDICTS[hint.verdict],
        move=move(hint.line[0], game.position),
        moves_to_win=len(hint.line),
        purpose=search_pb2.HintPurpose.Value(f"HINT_PURPOSE_{hint.reason.purpose.name}"),
        purpose_card=CARD_NAMES[hint.reason.card],
        explanation=hint.reason.explanation,
    )


def move_analysis(analysis: MoveAnalysis, game: Game) -> service_pb2.AnalyzeMovesResponse:
    stop_reason = _STOP_REASONS[analysis.stop_reason]
    response = service_pb2.AnalyzeMovesResponse(verdict=_VERDICTS[analysis.verdict], stop_reason=stop_reason)
    for entry in analysis.moves:
        response.moves.add(
            move=move(entry.move, game.position),
            verdict=_VERDICTS[entry.verdict],
            stop_reason=stop_reason if entry.verdict is Verdict.UNKNOWN else None,
        )
    return response


def post_mortem(finding: PostMortem, game: Game) -> service_pb2.FindLosingMoveResponse:
    response = service_pb2.FindLosingMoveResponse(
        outcome=search_pb2.Outcome.Value(f"OUTCOME_{finding.outcome.name}"),
        stop_reason=_STOP_REASONS[finding.stop_reason],
    )
    if finding.losing_move:
        index, played, better = finding.losing_move
        [before] = game.positions_after([index])
        response.losing_move.CopyFrom(
            search_pb2.LosingMove(index=index, move=move(played, before), better_move=move(better, before))
        )
    return response


def review(found: Review, game: Game, fault: Violation | None) -> service_pb2.ReviewGameResponse:
    response = service_pb2.ReviewGameResponse(
        par=found.par,
        won=fault is None and game.position.is_won,
        violation=violation(fault) if fault else None,
        stop_reason=_STOP_REASONS[found.stop_reason],
    )
    for each in found.moves:
        response.moves.add(
            move=move(each.move, each.before),
            verdict=_VERDICTS[each.verdict],
            moves_to_win=each.moves_to_win,
            cost=each.cost,
            better=move(each.better, each.before) if each.better else None,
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


def rating(rating: Rating, score: Measure) -> service_pb2.RateDealResponse:
    difficulty = rating.difficulty.name if rating.difficulty else "UNSPECIFIED"
    return service_pb2.RateDealResponse(
        cells_at_least=rating.cells_at_least,
        exact=rating.exact,
        difficulty=search_pb2.Difficulty.Value(f"DIFFICULTY_{difficulty}"),
        stop_reason=_STOP_REASONS[rating.stop_reason],
        score=score.value,
        score_stopped=_STOP_REASONS[score.stop_reason],
    )


def budget(states: int, seconds: float) -> search_pb2.Budget:
    message = search_pb2.Budget(max_states=states)
    message.time_limit.FromNanoseconds(round(min(seconds, _LONGEST_DURATION) * 1e9))
    return message


@lru_cache
def _deal_template(game: Resolved) -> tuple[bytes, Callable[[list[bytes]], tuple[bytes, ...]]]:
    """An encoded deal with a gap for each card's name, and what picks their names from the dealing order.

    A game's deals differ in nothing else, and filling the gaps is far cheaper than building the message.
    """
    columns, cells = lay_out(list(CARD_NAMES), game.setup, "")
    position = game_pb2.Position(
        columns=[game_pb2.Column(cards=cards) for cards in columns],
        cells=cells,
        foundations=[""] * len(SUITS),
    )
    unshuffled = game_pb2.Deal(rules=_rules(game), text=format_deal(columns, cells), position=position)
    encoded = unshuffled.SerializeToString().replace(b"%", b"%%")
    places = map(_ENCODED_NAMES.index, _ANY_NAME.findall(encoded))
    return _ANY_NAME.sub(b"%b", encoded), itemgetter(*places)


def _rules(game: Resolved) -> game_pb2.Rules:
    setup, rules, has_house_rule = game
    message = game_pb2.Rules(
        variant=game_pb2.Variant.Value(f"VARIANT_{setup.variant.name}"),
        columns=setup.columns,
        free_cells=setup.free_cells,
    )
    if has_house_rule:
        message.MergeFrom(
            game_pb2.Rules(
                supermove=game_pb2.Supermove.Value(f"SUPERMOVE_{rules.supermove.name}"),
                auto_play=game_pb2.AutoPlay.Value(f"AUTO_PLAY_{rules.auto_play.name}"),
                empty_column_move=game_pb2.EmptyColumnMove.Value(
                    f"EMPTY_COLUMN_MOVE_{rules.empty_column_move.name}"
                ),
                take_back=rules.take_back,
                unlimited_runs=rules.unlimited_runs,
                auto_play_at_start=rules.auto_play_at_start,
                numbering=game_pb2.Numbering.Value(f"NUMBERING_{setup.numbering.name}"),
            )
        )
    return message


@cache
def _column_template(height: int) -> bytes:
    """A gap is as long as the name that fills it, so the encoded lengths stay right."""
    return game_pb2.Position(columns=[game_pb2.Column(cards=["%b"] * height)]).SerializeToString()


@cache
def _one_cell(card: Card | None) -> bytes:
    return game_pb2.Position(cells=[_name(card)]).SerializeToString()


@cache
def _one_foundation(rank: int, suit: int) -> bytes:
    return game_pb2.Position(foundations=[_name(make_card(rank, suit) if rank else None)]).SerializeToString()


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
