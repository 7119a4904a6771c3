"""Picking many deals at once, with rising scores if need be."""

import itertools
from collections.abc import Callable

import freecell
from freecell_service.cli.framework import CommandError
from freecell_service.cli.words import counted

MOST_DEALS = 10_000
MOST_MISSES = 2_000
"""A pick fits the narrowest rung one time in a hundred, so this many miss in a row only if none can fit."""

_NO_SCORE = range(1)
"""What a pick without bounds asks for, and what its deal says."""


def pick_ladder(
    pick: Callable[..., freecell.Deal],
    key: str,
    count: int,
    scores: range | None,
    advance: Callable[[int], None],
) -> list[freecell.Deal]:
    """Different deals, one from each of `count` equal parts of the scores, easiest first.

    Each pick may fill any rung that is still open. For a hundred rungs the server then scores about five
    hundred deals, and not the ten thousand that a pick for each would take.
    """
    open_rungs = _rungs(scores or _NO_SCORE, count)
    deals: dict[int, freecell.Deal] = {}
    draws, misses = itertools.count(1), 0
    while open_rungs:
        low, high = open_rungs[0][0], open_rungs[-1][-1]
        try:
            deal = pick(key and f"{key} {next(draws)}", min_score=low, max_score=high)
        except freecell.BudgetSpentError as error:
            raise CommandError(
                f"with a score of {low} to {high}, {error}" if scores else str(error)
            ) from error
        rung = next((rung for rung in open_rungs if deal.score in rung), None)
        if rung and deal.number not in deals:
            open_rungs.remove(rung)
            deals[deal.number], misses = deal, 0
            advance(1)
        elif (misses := misses + 1) == MOST_MISSES:
            raise CommandError(
                f"too few deals match: {counted(len(deals), 'deal')} of {count:,} came up. "
                "Raise --max-number, or lower --count"
            )
    return sorted(deals.values(), key=lambda deal: deal.score)


def _rungs(scores: range, count: int) -> list[range]:
    """With more rungs than scores, neighbours share one."""
    edges = (len(scores) * index // count for index in range(count + 1))
    return [scores[start : max(end, start + 1)] for start, end in itertools.pairwise(edges)]
