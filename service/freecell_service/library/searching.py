"""What every search of the library needs: a solver for its thread, and its limits."""

import math
import os
import threading
from collections.abc import Iterable
from typing import TypeAlias

from freecell_service import cgroups
from freecell_service.game import Game, Move, Position, Rules, parse_move, parse_moves
from freecell_service.game.options import word_for
from freecell_service.settings import MOST_DEFAULT_MEMORY, Settings
from freecell_service.solver import Limits, MemoryBudget, SolutionKind, Solver, Supervisor

Moves: TypeAlias = str | Iterable[Move | str]
"""A text such as "3a 6d", or the moves one by one."""

DEFAULT_STATES = Settings.default_states


def _half_of_memory() -> int:
    if not hasattr(os, "sysconf"):
        return MOST_DEFAULT_MEMORY
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min([installed, *cgroups.memory_limits(cgroups.THIS_PROCESS)]) // 2


_MEMORY = MemoryBudget(_half_of_memory())
_of_thread = threading.local()


def own_solver() -> Solver:
    if not hasattr(_of_thread, "solver"):
        _of_thread.solver = Solver(_MEMORY)
    solver: Solver = _of_thread.solver
    return solver


def limits_of(max_states: int, time_limit: float | None, supervisor: Supervisor | None = None) -> Limits:
    if not 1 <= max_states < math.inf:
        raise ValueError(f"max_states must be a number from 1 up, not {max_states!r}")
    if time_limit is not None and not time_limit > 0:
        raise ValueError(f"time_limit must be a number of seconds above zero, not {time_limit!r}")
    return Limits(int(max_states), time_limit or math.inf, supervisor)


def kind_of(word: str, allowed: Iterable[SolutionKind] = SolutionKind) -> SolutionKind:
    kinds = {word_for(kind): kind for kind in allowed}
    if word not in kinds:
        raise ValueError(f"solution_kind must be one of {', '.join(map(repr, kinds))}, not {word!r}")
    return kinds[word]


def checked(position: Position) -> Position:
    if isinstance(position, Position):
        return position
    if hasattr(position, "DESCRIPTOR"):
        raise TypeError(
            "this is the client's message: convert it with Position.parse(json_format.MessageToJson(message))"
        )
    raise TypeError(f"expected Position.deal(number) or Position.parse(text), not {type(position).__name__}")


def game_of(start: Position, moves: Moves, rules: Rules) -> Game:
    """Raises `IllegalMoveError`."""
    rules = checked(start).rules_or_usual(rules)
    return Game.replay(start.begin(rules), read_moves(moves, start), rules)


def read_moves(moves: Moves, start: Position) -> list[Move]:
    if isinstance(moves, str):
        return parse_moves(moves, start.setup)
    listed = list(moves)
    for move in listed:
        if not isinstance(move, Move | str):
            raise TypeError(f'a move is text, such as "83", or a Move, not {type(move).__name__}')
    return [parse_move(move, start.setup) if isinstance(move, str) else move for move in listed]
