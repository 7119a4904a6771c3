"""What the verdicts of a sweep or a survey add up to."""

import bisect
import math
from collections import Counter
from statistics import NormalDist

from freecell_service.batch.deal_sets import Deals

VERDICTS = ("solvable", "unsolvable", "unknown")
_MOST_LISTED = 20
_Z_95 = NormalDist().inv_cdf(0.975)


class Tally:
    def __init__(self, deals: Deals) -> None:
        self.deals = deals
        self.counts: Counter[str] = Counter()
        self.lowest: dict[str, list[int]] = {"unsolvable": [], "unknown": []}
        """The first few deals with these verdicts, of those that were added one by one."""

    @property
    def total(self) -> int:
        return self.counts.total()

    def add(self, number: int, verdict: str) -> None:
        if number in self.deals:
            self.counts[verdict] += 1
            if verdict in self.lowest:
                bisect.insort(self.lowest[verdict], number)
                del self.lowest[verdict][_MOST_LISTED:]

    def win_rate_interval(self) -> tuple[float, float]:
        """Wilson's 95% interval. The unknown deals count as lost for its low end, and as won for its high."""
        won, total = self.counts["solvable"], self.total
        return _wilson(won, total, -_Z_95), _wilson(won + self.counts["unknown"], total, _Z_95)


def _wilson(won: int, total: int, z: float) -> float:
    spread = z * math.sqrt(won * (total - won) / total + z**2 / 4)
    return min(1.0, max(0.0, (won + z**2 / 2 + spread) / (total + z**2)))
