"""Why a hint is given: the next gain along the line that it starts, and a sentence that says so.

A gain is something that the goal needs. A card that goes home only to be out of the way is none, and nor is
an empty column that cannot be filled, or that a smaller goal never uses.
"""

import enum
from collections.abc import Container, Sequence
from typing import NamedTuple

from freecell_service.game import (
    CELLS,
    COLUMNS,
    DECK,
    Card,
    Fill,
    Game,
    Move,
    Pile,
    Position,
    Rules,
    card_with_symbol,
    rank_of,
    suit_of,
)


class Purpose(enum.StrEnum):
    FINISH = "finish"
    """Moves to the foundations alone win, and this one takes the card there."""
    SEND_HOME = "send-home"
    """This move takes the card home."""
    FREE_CARD = "free-card"
    """Of the cards that the goal needs, this is the next to go home, by hand or by auto-play."""
    EMPTY_COLUMN = "empty-column"
    """Before any such card goes home, this one leaves the foot of a column."""


class Rationale(NamedTuple):
    purpose: Purpose
    card: Card
    explanation: str


def explain(position: Position, line: Sequence[Move], rules: Rules) -> Rationale:
    """The reason for the first move of a line that wins."""
    move = line[0]
    action = f"Move {_cards_moved(move)} {_place(move.destination, position)}"
    needed = _needed_cards(position, line, rules)
    if move.destination is Pile.FOUNDATION:
        if _finishes(position, line, rules):
            why = (
                "all the cards can go straight there"
                if rules.goal.is_whole_win
                else "such moves alone meet the goal"
            )
            return Rationale(Purpose.FINISH, _card_of(move), f"{action}: {why}.")
        if move.card in needed:
            return Rationale(Purpose.SEND_HOME, _card_of(move), f"{action}.")
    purpose, gain = _next_gain(position, line, rules, needed)
    aim = _freeing(position, move, gain) if purpose is Purpose.FREE_CARD else _emptying(position, move, gain)
    return Rationale(purpose, _card_of(gain), f"{action}, {aim}.")


def _needed_cards(position: Position, line: Sequence[Move], rules: Rules) -> Container[Card | None]:
    """The goal's cards that are home at the line's end, and those below them in their suits."""
    if rules.goal.is_whole_win:
        return DECK
    reached = Game.replay(position, line, rules).position.foundations
    counted = [card for card in rules.goal.cards if rank_of(card) <= reached[suit_of(card)]]
    return {card for top in counted for card in DECK[: top + 1] if suit_of(card) == suit_of(top)}


def _finishes(position: Position, line: Sequence[Move], rules: Rules) -> bool:
    """Under a goal, `can_finish` is not enough: it may be about other cards than this line's."""
    if rules.goal.is_plain:
        return position.can_finish
    return all(move.destination is Pile.FOUNDATION for move in line)


def _next_gain(
    position: Position, line: Sequence[Move], rules: Rules, needed: Container[Card | None]
) -> tuple[Purpose, Move]:
    """The first move, the player's or an automatic one, that takes a needed card home or frees a column."""
    table = position.table(rules)
    for index, move in enumerate(line):
        table.move(move)
        if move.destination is Pile.FOUNDATION and move.card in needed:
            return Purpose.FREE_CARD, move
        if move.source in COLUMNS and not table.piles[move.source] and position.fill is not Fill.NONE:
            is_used = any(later.destination is move.source for later in line[index:])
            if is_used or rules.goal.is_whole_win:
                return Purpose.EMPTY_COLUMN, move
        for automatic in table.auto_play(move):
            if automatic.card in needed:
                return Purpose.FREE_CARD, automatic
    raise AssertionError(f"the line takes no needed card home from {position!r}")


def _freeing(position: Position, move: Move, gain: Move) -> str:
    card = _card_of(gain)
    name = _name(card)
    if move.source in COLUMNS and card in _column(position, move.source)[: -move.count]:
        return f"to dig out {name}"
    if any(card in column[:-1] for column in position.columns):
        return f"on the way to freeing {name}"
    return f"before {name} goes home"


def _emptying(position: Position, move: Move, gain: Move) -> str:
    column = gain.source.in_words
    if position.is_empty_column(gain.source):
        return f"to use {column} for a while and empty it again"
    return f"to empty {column}" if move.source is gain.source else f"on the way to emptying {column}"


def _cards_moved(move: Move) -> str:
    name, others = _name(_card_of(move)), move.count - 1
    if move.source is Pile.FOUNDATION:
        return f"{name} back from the foundation"
    if not others:
        return name
    return f"{name} and the {'card' if others == 1 else f'{others} cards'} on it"


def _place(pile: Pile, position: Position) -> str:
    if pile is Pile.FOUNDATION:
        return "to the foundation"
    if pile in CELLS:
        return "to a cell"
    column = _column(position, pile)
    return f"onto {_name(column[-1])}" if column else "to an empty column"


def _column(position: Position, pile: Pile) -> tuple[Card, ...]:
    return position.columns[COLUMNS.index(pile)]


def _name(card: Card) -> str:
    return f"the {card_with_symbol(card)}"


def _card_of(move: Move) -> Card:
    assert move.card is not None, "a solution's moves are resolved"
    return move.card
