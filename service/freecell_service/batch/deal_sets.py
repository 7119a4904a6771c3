"""Sets of deal numbers, held as runs of consecutive ones, so that a range takes no memory."""

import bisect
import itertools
from collections.abc import Iterable, Iterator
from operator import attrgetter

from freecell_service.game import DealNumberError

LAST_LISTED = 2**63 - 1
_START = attrgetter("start")


def check_listable(number: int) -> int:
    if number > LAST_LISTED:
        raise DealNumberError(
            f"ranges and lists end at deal {LAST_LISTED:,}: ask about deal {number} by itself"
        )
    return number


class Deals:
    """It iterates in rising order."""

    def __init__(self, runs: Iterable[range]) -> None:
        """The runs may overlap, and come in any order."""
        self.runs: list[range] = []
        for run in sorted(filter(None, runs), key=_START):
            if self.runs and run.start <= self.runs[-1].stop:
                self.runs[-1] = range(self.runs[-1].start, max(run.stop, self.runs[-1].stop))
            else:
                self.runs.append(run)

    def __len__(self) -> int:
        return sum(map(len, self.runs))

    def __iter__(self) -> Iterator[int]:
        return itertools.chain.from_iterable(self.runs)

    def __contains__(self, number: int) -> bool:
        after = bisect.bisect_right(self.runs, number, key=_START)
        return after > 0 and number in self.runs[after - 1]

    def __sub__(self, other: "Deals") -> "Deals":
        left = []
        for run in self.runs:
            start = run.start
            first = bisect.bisect_right(other.runs, run.start, key=attrgetter("stop"))
            for hole in other.runs[first : bisect.bisect_left(other.runs, run.stop, key=_START)]:
                left.append(range(start, hole.start))
                start = hole.stop
            left.append(range(start, run.stop))
        return Deals(left)

    def batches(self, size: int) -> Iterator[range | list[int]]:
        """Each run of at least `size` deals whole, and the deals between them in lists of up to `size`."""
        for are_long, runs in itertools.groupby(self.runs, key=lambda run: len(run) >= size):
            if are_long:
                yield from runs
            else:
                numbers = itertools.chain.from_iterable(runs)
                while batch := list(itertools.islice(numbers, size)):
                    yield batch
