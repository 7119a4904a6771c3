"""Turns the friendly arguments of the clients' methods into messages."""

import operator
from collections.abc import Iterable, Mapping
from typing import Final, TypeAlias, TypeVar

from freecell._errors import InvalidDealNumberError, InvalidMoveError, InvalidRequestError
from freecell.v1.game_pb2 import App, Deal, Game, Move, Numbering, Position, Rules, Supermove, Variant
from freecell.v1.search_pb2 import Budget

GameLike: TypeAlias = int | str | Position | Deal | Game
"""A deal number, board text or a message."""
MovesLike: TypeAlias = str | Iterable[Move | str]
"""Move text, or a move at a time as messages or text."""

EnumValue = TypeVar("EnumValue", bound=int)

_APP_RULES: Final = ("take_back", "auto_play", "auto_play_at_start")
_INT64_MAX = 2**63 - 1
_LAST_MICROSOFT_DEAL = 2**33 - 1
_LAST_DEALS: dict[int, int] = {
    Numbering.NUMBERING_PYSOLFC: _INT64_MAX,
    Numbering.NUMBERING_KPATIENCE: 2**31 - 1,
}
_NUMBERINGS: dict[int, int] = {
    App.APP_PYSOLFC: Numbering.NUMBERING_PYSOLFC,
    App.APP_KPATIENCE: Numbering.NUMBERING_KPATIENCE,
}
_SUPERMOVES: dict[int, int] = dict.fromkeys(
    (Variant.VARIANT_BELEAGUERED_CASTLE, Variant.VARIANT_STREETS_AND_ALLEYS, Variant.VARIANT_BAKERS_DOZEN),
    Supermove.SUPERMOVE_SINGLE_CARD,
)
_LONGEST_NUMBER = 10**30
_LONGEST_DURATION = 315_576_000_000  # seconds, the most that a protobuf Duration holds
_NANOSECONDS = 10**9


def to_number(number: int) -> int:
    """Takes any integer type, such as NumPy's. The server checks the range of whatever fits in a message."""
    number = operator.index(number)
    if abs(number) > _INT64_MAX:
        raise InvalidDealNumberError("the deal number is far out of range: ranges and lists end at 2**63 - 1")
    return number


def to_long_number(number: int) -> str:
    """The text of a number that no `int64` holds, and otherwise nothing."""
    if abs(number := operator.index(number)) > _LONGEST_NUMBER:
        raise InvalidDealNumberError("the deal number is far out of range")
    return str(number) if abs(number) > _INT64_MAX else ""


def to_text(text: str) -> str:
    """A lone surrogate is what Python makes of undecodable bytes, and of some escapes in JSON."""
    try:
        str.encode(text)
    except UnicodeEncodeError as error:
        raise InvalidRequestError(f"character {error.start + 1} of the text is not valid Unicode") from None
    return text


def to_rules(rules: Rules | None) -> Rules | None:
    if not isinstance(rules, Rules | Mapping | None):
        raise TypeError(
            f"rules must be a freecell.Rules, not a {_name_of(rules)}. To convert the library's, name "
            'the same fields, as in freecell.Rules(take_back=True, auto_play="AUTO_PLAY_ALL")'
        )
    return rules


def last_deal(rules: Rules | None) -> int:
    """A range that goes beyond it is sent whole, for the server to refuse before it answers any part."""
    rules = rules or Rules()
    return _LAST_DEALS.get(rules.numbering or _NUMBERINGS.get(rules.app, 0), _LAST_MICROSOFT_DEAL)


def to_game(game: GameLike, moves: MovesLike, rules: Rules | None) -> Game:
    message, rules = _start(game), to_rules(rules)
    if isinstance(game, Deal):
        rules = _overridden(game, rules or Rules())
    if rules is not None:
        if message.HasField("rules"):
            raise TypeError("the Game already has rules")
        message.rules.CopyFrom(rules)
    played: list[Move | str] = [moves] if isinstance(moves, str) and moves else list(moves)
    if played:
        if message.moves or message.moves_text:
            raise TypeError("the Game already has moves")
        _set_moves(message, played)
    return message


def _overridden(deal: Deal, overrides: Rules) -> Rules:
    """An app's rules win over the deal's too, but its numbering does not: that would give other cards."""
    merged = Rules()
    merged.CopyFrom(deal.rules)
    for name in _APP_RULES if overrides.app else ():
        merged.ClearField(name)
    if overrides.variant not in (0, deal.rules.variant):
        # As with a board, what was only its variant's way of play gives way. A position has just the rest.
        merged.build, merged.fill = deal.position.rules.build, deal.position.rules.fill
        if merged.supermove == _SUPERMOVES.get(deal.rules.variant, Supermove.SUPERMOVE_STANDARD):
            merged.ClearField("supermove")
    if overrides.unlimited_runs:
        merged.ClearField("supermove")
    if overrides.HasField("goal"):
        merged.ClearField("goal")
    merged.MergeFrom(overrides)
    return merged


def _name_of(value: object) -> str:
    return f"{type(value).__module__}.{type(value).__name__}".removeprefix("builtins.")


def _start(game: GameLike) -> Game:
    match game:
        case Game():
            copy = Game()
            copy.CopyFrom(game)
            return copy
        case Deal():
            return _start(int(game.long_number or game.number))
        case Position():
            return Game(position=game)
        case str() if game.strip().removeprefix("-").isdecimal():
            raise TypeError("text is read as a board: pass a deal number as an int")
        case str():
            return Game(board_text=to_text(game))
    if not hasattr(game, "__index__"):
        raise TypeError(
            f"a game is a deal number, board text, Position, Deal or Game, not {_name_of(game)}. "
            "For a position of the library, pass str(position)"
        )
    long_number = to_long_number(game)
    return Game(long_deal_number=long_number) if long_number else Game(deal_number=to_number(game))


def _set_moves(game: Game, moves: list[Move | str]) -> None:
    messages = [move for move in moves if isinstance(move, Move)]
    if len(messages) == len(moves):
        game.moves.extend(messages)
    elif all(move.notation for move in messages):
        game.moves_text = to_text(
            "\n".join(each.notation if isinstance(each, Move) else each for each in moves)
        )
    else:
        raise InvalidMoveError("a Move among moves given as text needs its notation")


def to_budget(max_states: int | None, time_limit: float | None) -> Budget:
    """The server lowers a budget to its caps, so one too large for the message loses nothing by being cut."""
    budget = Budget()
    if max_states is not None:
        budget.max_states = int(min(max_states, _INT64_MAX))
    if time_limit is not None:
        if not time_limit > 0:
            raise InvalidRequestError("time_limit must be more than zero")
        budget.time_limit.FromNanoseconds(max(1, round(min(time_limit, _LONGEST_DURATION) * _NANOSECONDS)))
    return budget


def to_enum(value: EnumValue | str, values: Mapping[str, EnumValue]) -> EnumValue:
    """Takes a value, its name, or its last word in either case: "short" for SOLUTION_KIND_SHORT."""
    if not isinstance(value, str):
        return value
    words = {name.rpartition("_")[2].lower(): number for name, number in values.items() if number}
    found = values.get(value, words.get(value.lower()))
    if found is None:
        raise InvalidRequestError(f"{value!r} is not one of {', '.join(words)}")
    return found
