"""Verdicts for many numbered deals at once, as columns."""

import itertools
import math
import operator
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from freecell_service.game import LAST_DEAL, STANDARD_RULES, DealNumberError, Setup, Variant, check_deal
from freecell_service.library.searching import DEFAULT_STATES, limits_of, own_solver
from freecell_service.solver import Limits, Supervisor, Verdict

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
    numbers: Iterable[int],
    *,
    variant: Variant | str | None = None,
    columns: int | None = None,
    free_cells: int | None = None,
    max_states: int = DEFAULT_STATES,
    time_limit: float | None = None,
    threads: int = 1,
) -> DealTable:
    """The arrays "number", "verdict" and "states", in the order given. The limits are for each deal."""
    if threads < 1:
        raise ValueError(f"threads must be at least 1, not {threads!r}")
    setup, abandonment = Setup.of(variant, columns, free_cells), _Abandonment()
    limits = limits_of(max_states, time_limit, abandonment)
    deals = _checked(numbers, setup)
    table: DealTable = {
        "number": deals,
        "verdict": np.empty(len(deals), object),
        "states": np.empty_like(deals),
    }
    size = min(_LARGEST_BATCH, len(deals) // (threads * _BATCHES_A_THREAD) + 1)

    def fill(start: int) -> None:
        for name, values in decide_some(deals[start : start + size].tolist(), setup, limits).items():
            table[name][start : start + len(values)] = values

    pool = ThreadPoolExecutor(threads)
    try:
        for _ in (map if threads == 1 else pool.map)(fill, range(0, len(deals), size)):
            pass
    finally:
        abandonment.has_happened = True
        pool.shutdown(cancel_futures=True)
    return table


def decide_some(numbers: Sequence[int], setup: Setup, limits: Limits, seconds: float = math.inf) -> DealTable:
    """The table of the first deal, and of as many more as are begun within `seconds`."""
    results = own_solver().solve_deals(numbers, setup, STANDARD_RULES, limits, pause_after=seconds)
    return {
        "number": np.fromiter(numbers, np.int64, len(results)),
        "verdict": np.array([_WORDS[result.verdict] for result in results], object),
        "states": np.array([result.states for result in results], np.int64),
    }


def _checked(numbers: Iterable[int], setup: Setup) -> NDArray[np.int64]:
    too_many = ValueError(f"a table has up to {MOST_DEALS:,} deals: for more, use `freecell survey`")
    if isinstance(numbers, range) and numbers[MOST_DEALS:]:
        raise too_many
    # A part at a time, since Ctrl-C cannot interrupt NumPy.
    values, parts = map(operator.index, itertools.islice(numbers, MOST_DEALS + 1)), [np.empty(0, np.int64)]
    try:
        while len(part := np.fromiter(itertools.islice(values, _READ_AT_ONCE), np.int64)):
            parts.append(part)
    except OverflowError:
        raise DealNumberError(f"a number is far out of range: deals are 1 to {LAST_DEAL:,}") from None
    deals = np.concatenate(parts)
    if len(deals) > MOST_DEALS:
        raise too_many
    for doubtful in np.unique(deals[(deals < 1) | (deals > LAST_DEAL)]):
        check_deal(int(doubtful), setup)
    return deals
