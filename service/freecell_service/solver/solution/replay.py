"""Reading the kernels' moves, and playing them in the real game, which checks each of them."""

from collections.abc import Sequence
from functools import cache

from freecell_service.game import Move, Pile, Position, Rules, format_move
from freecell_service.solver.solution.player import FIELD_BITS

_PILES = tuple(Pile)


def read_codes(codes: list[int]) -> tuple[tuple[Move, ...], tuple[str, ...]]:
    """The moves, and their texts."""
    return tuple(map(_move, codes)), tuple(map(_text, codes))


def replay(position: Position, rules: Rules, moves: Sequence[Move]) -> None:
    """Raises unless the moves are legal, just as they are written, and win."""
    table = position.table(rules)
    if list(table.play_all(moves)) != list(moves) or not table.is_won():
        raise AssertionError(f"the solver's moves do not win {position!r}")


@cache
def _move(code: int) -> Move:
    source, destination, count, card = (
        code >> FIELD_BITS * field & (1 << FIELD_BITS) - 1 for field in range(4)
    )
    return Move.resolved(_PILES[source], _PILES[destination], count, card)


@cache
def _text(code: int) -> str:
    return format_move(_move(code), to_empty_column=bool(code >> FIELD_BITS * 4))
