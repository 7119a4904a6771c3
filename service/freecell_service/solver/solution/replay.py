"""Reading the kernels' moves, and playing them in the real game, which checks each of them."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from freecell_service.game import Move, Pile, Position, Rules, format_move
from freecell_service.solver.solution.player import CODE_BASE

_PILES = tuple(Pile)


def read_codes(codes: list[int], columns: int) -> tuple[tuple[Move, ...], tuple[str, ...]]:
    """The moves, and their texts."""
    moves, texts = zip(*map(_reader(columns), codes), strict=False) if codes else ((), ())
    return moves, texts


def replay(position: Position, rules: Rules, moves: Sequence[Move]) -> None:
    """Raises unless the moves are legal, just as they are written, and win."""
    table = position.table(rules)
    table.play_all(moves)
    if not table.is_won():
        raise AssertionError(f"the solver's moves do not win {position!r}")


@cache
def _reader(columns: int) -> Callable[[int], tuple[Move, str]]:
    """Its cache is keyed on a lone integer, which is twice as quick as on a pair."""
    return cache(partial(_read_code, columns))


def _read_code(columns: int, code: int) -> tuple[Move, str]:
    source, destination, count, card, to_empty_column = (
        code // CODE_BASE**digit % CODE_BASE for digit in range(5)
    )
    move = Move.resolved(_PILES[source], _PILES[destination], count, card)
    return move, format_move(move, columns, to_empty_column=bool(to_empty_column))
