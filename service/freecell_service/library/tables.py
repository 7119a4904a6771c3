"""Verdicts for many numbered deals or positions at once, as columns."""

import itertools
import math
import operator
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from freecell_service.game import (
    STANDARD_SETUP,
    Build,
    DealNumberError,
    Fill,
    Numbering,
    Position,
    Rules,
    Setup,
    Variant,
    check_deal,
)
from freecell_service.game.rules import STANDARD_RULES, rules_or_usual
from freecell_service.library.searching import DEFAULT_STATES, checked, kind_of, limits_of, own_solver
from freecell_service.solver import Limits, Result, SolutionKind, Supervisor, Verdict

DealTable: TypeAlias = dict[str, NDArray[Any]]

MOST_DEALS = 100_000_000
_READ_AT_ONCE = 500_000
_LARGEST_BATCH = 2000
_BATCHES_A_THREAD = 16  # some deals take far longer than others
_WORDS = {verdict: str(verdict) for verdict in Verdict}


class _Abandonment(Supervisor):
    """Stops the other threads when the caller's is interrupted."""

    has_happened = False

    def check_in(self) -> bool:
        return self.has_happened


def decide_deals(
    numbers: Iterable[int] | Iterable[Position],
    *,
    solution_kind: str = "none",
    variant: Variant | str | None = None,
    columns: int | None = None,
    free_cells: int | None = None,
    build: Build | str | None = None,
    fill: Fill | str | None = None,
    numbering: Numbering | str = Numbering.MICROSOFT,
    rules: Rules = STANDARD_RULES,
    max_states: int = DEFAULT_STATES,
    time_limit: float | None = None,
    threads: int = 1,
) -> DealTable:
    """The arrays "number", "verdict" and "states", in the order given. The limits are for each deal.

    With a `solution_kind`, "moves" is the length of each solution, or 0 where there is none.

    It takes positions in place of numbers too. Each then brings its own game, and its "number" is its index.
    """
    if threads < 1:
        raise ValueError(f"threads must be at least 1, not {threads!r}")
    setup, abandonment = (
        Setup.of(variant, columns, free_cells, numbering, build=build, fill=fill),
        _Abandonment(),
    )
    kind, limits = kind_of(solution_kind), limits_of(max_states, time_limit, abandonment)
    deals_rules = rules_or_usual(rules, setup.variant)
    deals, positions = _read(numbers, setup)
    table: DealTable = {"number": deals}
    table |= {name: np.empty(len(deals), each.dtype) for name, each in _columns([], kind).items()}
    size = min(_LARGEST_BATCH, len(deals) // (threads * _BATCHES_A_THREAD) + 1)

    def decide(start: int) -> None:
        part = slice(start, start + size)
        if positions:
            results = _decide_positions(positions[part], rules, limits, kind)
        else:
            results = own_solver().solve_deals(deals[part].tolist(), setup, deals_rules, limits, kind)
        for name, values in _columns(results, kind).items():
            table[name][start : start + len(values)] = values

    pool = ThreadPoolExecutor(threads)
    try:
        for _ in (map if threads == 1 else pool.map)(decide, range(0, len(deals), size)):
            pass
    finally:
        abandonment.has_happened = True
        pool.shutdown(cancel_futures=True)
    return table


def decide_some(
    numbers: Sequence[int], setup: Setup, rules: Rules, limits: Limits, seconds: float = math.inf
) -> DealTable:
    """The table of the first deal, and of as many more as are begun within `seconds`."""
    results = own_solver().solve_deals(numbers, setup, rules, limits, pause_after=seconds)
    return {"number": np.fromiter(numbers, np.int64, len(results)), **_columns(results)}


def _decide_positions(
    positions: list[Position], given: Rules, limits: Limits, kind: SolutionKind
) -> list[Result]:
    solver, results = own_solver(), []
    for setup, alike in itertools.groupby(positions, operator.attrgetter("setup")):
        rules = rules_or_usual(given, setup.variant)
        starts, rules = [each.begin(rules) for each in alike], rules.after(0)
        if kind is SolutionKind.NONE:
            results += solver.decide_positions(starts, rules, limits)
        else:
            results += [solver.solve(start, rules, limits.renewed(), kind) for start in starts]
    return results


def _columns(results: list[Result], kind: SolutionKind = SolutionKind.NONE) -> DealTable:
    columns: DealTable = {
        "verdict": np.array([_WORDS[result.verdict] for result in results], object),
        "states": np.array([result.states for result in results], np.int64),
    }
    if kind is not SolutionKind.NONE:
        columns["moves"] = np.array([len(result.moves) for result in results], np.int64)
    return columns


def _read(games: Iterable[Any], setup: Setup) -> tuple[NDArray[np.int64], list[Position]]:
    """The table's numbers, and its positions if it was given those."""
    if isinstance(games, range):
        return _checked(games, setup), []
    first = list(itertools.islice(games := iter(games), 1))
    if not any(isinstance(each, Position) or hasattr(each, "DESCRIPTOR") for each in first):
        return _checked(itertools.chain(first, games), setup), []
    if setup != STANDARD_SETUP:
        raise ValueError(
            "a position brings its own game: leave out variant, columns and the other options of a deal"
        )
    positions = list(map(checked, itertools.islice(itertools.chain(first, games), MOST_DEALS + 1)))
    return _checked(range(1, len(positions) + 1), setup) - 1, positions


def _checked(numbers: Iterable[int], setup: Setup) -> NDArray[np.int64]:
    too_many = ValueError(f"a table has up to {MOST_DEALS:,} deals: for more, use `freecell survey`")
    if isinstance(numbers, range) and numbers[MOST_DEALS:]:
        raise too_many
    last = min(setup.numbering.last_deal, np.iinfo(np.int64).max)
    # A part at a time, since Ctrl-C cannot interrupt NumPy.
    values, parts = map(operator.index, itertools.islice(numbers, MOST_DEALS + 1)), [np.empty(0, np.int64)]
    try:
        while len(part := np.fromiter(itertools.islice(values, _READ_AT_ONCE), np.int64)):
            parts.append(part)
    except OverflowError:
        raise DealNumberError(f"a number is far out of range: a table's deals end at {last:,}") from None
    deals = np.concatenate(parts)
    if len(deals) > MOST_DEALS:
        raise too_many
    for doubtful in np.unique(deals[(deals < 1) | (deals > last)]):
        check_deal(int(doubtful), setup)
    return deals
