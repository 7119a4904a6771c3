"""Playing the search's steps in the real game, which checks each of them."""

from freecell_service.game import CELLS, COLUMNS, AutoPlay, Move, Pile, Position, Rules
from freecell_service.solver.kernels.moves import TO_CELL, TO_EMPTY_COLUMN, TO_HOME
from freecell_service.solver.native.records import Array


def perform(steps: Array, position: Position, rules: Rules) -> tuple[Move, ...]:
    """The player's moves for some steps. Raises unless the game accepts them all and is won."""
    table, moves = position.table(rules), []
    piles, auto_plays = table.piles, rules.auto_play is AutoPlay.MICROSOFT
    places = {card: pile for pile, cards in piles.items() for card in cards}
    for card, target in steps.tolist():
        source = places[card]
        if source is Pile.FOUNDATION:
            continue  # auto-play has made this step
        if target == TO_HOME:
            destination, cards = Pile.FOUNDATION, [card]
        else:
            destination = _first_empty(piles, target) if target in _PILES_OF else places[target]
            cards = piles[source][piles[source].index(card) :]
        moves.append(table.move(Move(source, destination, len(cards), card)))
        for moved in cards:
            places[moved] = destination
        if auto_plays:
            places.update((move.card, Pile.FOUNDATION) for move in table.auto_play() if move.card is not None)
    if not table.is_won():
        raise AssertionError(f"the solver's moves do not win {position!r}")
    return tuple(moves)


_PILES_OF = {TO_CELL: CELLS, TO_EMPTY_COLUMN: COLUMNS}


def _first_empty(piles: dict[Pile, list[int]], target: int) -> Pile:
    for pile in _PILES_OF[target]:
        if not piles[pile]:
            return pile
    raise AssertionError("the solver's move has no empty pile to go to")
