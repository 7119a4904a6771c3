"""What a sweep's file and a survey's folder have in common."""

from collections.abc import Callable
from typing import Protocol, TypeAlias, TypeVar

from freecell_service.batch.deal_sets import Deals
from freecell_service.batch.tally import Tally

Found = TypeVar("Found", contravariant=True)

OnProgress: TypeAlias = Callable[[int, int], None]
"""Is told how much of a store has been read, and of how much."""


class Store(Protocol[Found]):
    tally: Tally
    """The wanted deals, and the verdicts of those that have one."""
    missing: Deals
    """Those that had none when the store was opened."""

    def add(self, found: Found, /) -> int:
        """Stores and counts verdicts, and gives their number."""
