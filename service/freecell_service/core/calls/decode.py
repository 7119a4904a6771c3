"""From requests to games and budgets. Whatever a caller can get wrong in them is refused here."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from freecell.v1 import game_pb2, search_pb2, service_pb2
from freecell_service.analysis import COACHING_KINDS, check_rateable
from freecell_service.core.calls.errors import Reason, RefusalError, blaming
from freecell_service.core.calls.fields import by_number, check_fields_known, check_size, choice, invalid
from freecell_service.core.calls.rules import Resolved, chosen, resolve
from freecell_service.game import (
    COLUMNS,
    MAX_FREE_CELLS,
    Card,
    Game,
    GameError,
    Move,
    NotationError,
    Pile,
    Position,
    Setup,
    Violation,
    is_dealt_as_freecell,
    options,
    parse_card,
    parse_deal_number,
    parse_move,
    read_moves,
)
from freecell_service.game.options import Chosen
from freecell_service.settings import Settings
from freecell_service.solver import SolutionKind

MAX_GAME_MOVES = 10_000
MAX_MOVE_TEXT_BYTES = 128 * 1024
MAX_BOARD_TEXT_BYTES = 16 * 1024
MAX_PLACES = 1000
"""A position with more piles or cards is refused before it is copied."""
_REMEMBERED_MOVES = 16_384

_PILES = by_number(Pile, game_pb2.Pile.DESCRIPTOR)
_SOLUTION_KINDS = by_number(SolutionKind, search_pb2.SolutionKind.DESCRIPTOR)


class Parts(NamedTuple):
    """A game before it is replayed."""

    start: Position
    moves: list[Move]
    resolved: Resolved

    def up_to_fault(self) -> tuple[Game, Violation | None]:
        return Game.replay_legal_part(self.start, self.moves, self.resolved.rules)


def game(message: game_pb2.Game) -> Game:
    start, moves, resolved = game_parts(message)
    with blaming("game.moves_text" if message.moves_text else "game.moves"):
        return Game.replay(start, moves, resolved.rules)


def game_up_to_fault(message: game_pb2.Game) -> tuple[Game, Violation | None]:
    return game_parts(message).up_to_fault()


def candidate_move(request: service_pb2.ValidateMoveRequest, setup: Setup) -> Move:
    match request.WhichOneof("candidate"):
        case "move":
            with blaming("move"):
                return _move(request.move, setup)
        case "move_text":
            check_size("move_text", request.move_text.encode(), MAX_MOVE_TEXT_BYTES, "bytes")
            with blaming("move_text"):
                return parse_move(request.move_text, setup)
    raise invalid("give move or move_text")


def layout_to_rate(request: service_pb2.RateDealRequest) -> Position:
    if not request.HasField("game"):
        with blaming("number"):
            return Position.deal(request.number)
    if request.number:
        raise invalid("give number or game, not both")
    start, moves, resolved = game_parts(request.game)
    if not resolved.rules.goal.is_plain:
        raise invalid("only a whole win is rated, and not a goal", "game")
    if moves:
        raise invalid("only a layout without moves is rated", "game")
    with blaming("game"):
        check_rateable(start)
    return start


def layout(request: service_pb2.IdentifyDealRequest) -> Position:
    """Only the columns tell deals apart, so the layout may list any number of cells."""
    any_cells = {"free_cells": MAX_FREE_CELLS}
    match field := request.WhichOneof("layout"):
        case "position":
            start, _ = _position(field, request.position, any_cells)
        case "board_text":
            start, _ = _board(field, request.board_text, any_cells)
        case _:
            raise invalid("give position or board_text")
    if not is_dealt_as_freecell(start.setup):
        raise invalid("only games that are dealt as FreeCell is, to eight columns, are identified", field)
    return start


def solution_kind(number: int, default: SolutionKind) -> SolutionKind:
    return choice("solution_kind", number, _SOLUTION_KINDS, default)


def coaching_kind(number: int) -> SolutionKind:
    if (kind := solution_kind(number, SolutionKind.ANY)) not in COACHING_KINDS:
        raise invalid(
            f"must be SOLUTION_KIND_ANY or SOLUTION_KIND_SHORT, not SOLUTION_KIND_{kind.name}",
            "solution_kind",
        )
    return kind


def budget(message: search_pb2.Budget | None, settings: Settings) -> tuple[int, float]:
    """The states and seconds, completed by the server's defaults and lowered to its caps.

    A request that has no field for a budget gets the caps.
    """
    if message is None:
        return settings.max_states, settings.max_time
    states, seconds = settings.default_states, settings.default_time
    if message.HasField("max_states"):
        states = message.max_states
        if states <= 0:
            raise invalid(f"must be 1 or more, not {states}", "budget.max_states")
    if message.HasField("time_limit"):
        whole, nanos = message.time_limit.seconds, message.time_limit.nanos
        seconds = whole + nanos / 1e9
        if seconds == 0 or min(whole, nanos) < 0:
            raise invalid("must be more than zero", "budget.time_limit")
    return min(states, settings.max_states), min(seconds, settings.max_time)


def game_parts(message: game_pb2.Game) -> Parts:
    check_fields_known("game", message)
    resolved = resolve(message.rules, "game.rules")
    match message.WhichOneof("start"):
        case "deal_number":
            with blaming("game.deal_number"):
                start = Position.from_deal(message.deal_number, resolved.setup)
        case "long_deal_number":
            with blaming("game.long_deal_number"):
                number = parse_deal_number(message.long_deal_number).checked(resolved.setup.numbering)
                start = Position.from_deal(number, resolved.setup)
        case "position" if not message.position.HasField("rules"):
            start = _cards("game.position", message.position, resolved.setup)
        case "position":
            start, resolved = _position("game.position", message.position, chosen(message.rules))
        case "board_text":
            start, resolved = _board("game.board_text", message.board_text, chosen(message.rules))
        case _:
            raise invalid("give deal_number, position or board_text", "game")
    return Parts(start, _moves(message, resolved.setup), resolved)


def _position(field: str, message: game_pb2.Position, request: Chosen) -> tuple[Position, Resolved]:
    with blaming(f"{field}.rules"):
        resolved = Resolved(*options.resolve(request, chosen(message.rules, f"{field}.rules")))
    return _cards(field, message, resolved.setup), resolved


def _cards(field: str, message: game_pb2.Position, setup: Setup) -> Position:
    check_fields_known(field, message)
    columns, cells, homes = message.columns, message.cells, message.foundations
    if (
        len(columns) + len(cells) + len(homes) > MAX_PLACES
        or sum(map(len, piles := [column.cards for column in columns[:]])) > MAX_PLACES
    ):
        raise RefusalError(Reason.INVALID_POSITION, "it has far more cards or piles than a game", field)
    with blaming(field):
        # Slicing a repeated field copies it in one step, which is far quicker than iterating over it.
        return Position.from_names([pile[:] for pile in piles], cells[:], homes[:], setup)


def _board(field: str, text: str, request: Chosen) -> tuple[Position, Resolved]:
    check_size(field, text.encode(), MAX_BOARD_TEXT_BYTES, "bytes")
    with blaming(field):
        start, setup, rules = Position.read(text, request)
    return start, Resolved(setup, rules)


def _moves(message: game_pb2.Game, setup: Setup) -> list[Move]:
    text, listed = message.moves_text, message.moves
    if not text:
        return _listed_moves(listed, setup) if listed else []
    if listed:
        raise invalid("give moves or moves_text, not both", "game")
    check_size("game.moves_text", text.encode(), MAX_MOVE_TEXT_BYTES, "bytes")
    with blaming("game.moves_text"):
        moves = list(islice(read_moves(text, setup), MAX_GAME_MOVES + 1))
    if len(moves) > MAX_GAME_MOVES:
        raise RefusalError(
            Reason.TOO_LARGE, f"the moves are over the limit of {MAX_GAME_MOVES:,}", "game.moves_text"
        )
    return moves


def _listed_moves(messages: Sequence[game_pb2.Move], setup: Setup) -> list[Move]:
    check_size("game.moves", messages, MAX_GAME_MOVES, "moves")
    moves: list[Move] = []
    try:
        for message in messages[:]:
            moves.append(_move(message, setup))
    except GameError:
        with blaming(f"game.moves[{len(moves)}]"):
            raise
    return moves


def _move(message: game_pb2.Move, setup: Setup) -> Move:
    card = parse_card(name) if (name := message.card) else None
    return _move_between(message.source, message.destination, message.count, card, setup.columns)


@lru_cache(_REMEMBERED_MOVES)
def _move_between(source: int, destination: int, count: int, card: Card | None, columns: int) -> Move:
    if count < 0:
        raise NotationError(f"count must not be negative, but is {count}")
    return Move(_pile("source", source, columns), _pile("destination", destination, columns), count, card)


def _pile(role: str, number: int, columns: int) -> Pile:
    if columns < number <= len(COLUMNS):
        raise NotationError(f"there is no column {number}: this game has {columns}")
    if number in _PILES:
        return _PILES[number]
    raise GameError(f"{role} {number} is not a pile") if number else NotationError(f"it has no {role}")
