"""A sweep's rows: what they hold, how they are written, and what they add up to."""

import bisect
import csv
import io
from collections import Counter
from collections.abc import Iterable
from typing import TypeAlias

import freecell
from freecell import AutoPlay, SolutionKind, StopReason, Supermove, Verdict
from freecell_service.batch.deal_sets import Deals
from freecell_service.cli.options import setup_of
from freecell_service.cli.words import counted, word_for

Row: TypeAlias = dict[str, int | str]

VERDICTS = {value: word_for(Verdict, value) for value in Verdict.values() if value}
STANDARD_GAME: Row = {"variant": "freecell", "columns": 8}
"""What a row without these two columns is for."""
_MOST_LISTED = 20


class RowForm:
    """Each row repeats the settings that its answer depends on, so that a file cannot mix two games."""

    def __init__(self, rules: freecell.Rules, solutions: SolutionKind.ValueType | None) -> None:
        self._solutions = solutions
        self.settings: Row = {}
        if solutions:
            self.settings["supermove"] = word_for(Supermove, rules.supermove or Supermove.SUPERMOVE_STANDARD)
            self.settings["auto_play"] = word_for(AutoPlay, rules.auto_play or AutoPlay.AUTO_PLAY_NONE)
        setup = setup_of(rules)
        self.game: Row = {"variant": setup.variant.word, "columns": setup.columns}
        if self.game != STANDARD_GAME:
            self.settings |= self.game
        # It comes last because it is one digit: a row that has it was written whole.
        self.settings["cells"] = setup.free_cells
        self.names = list(self.row(freecell.DealVerdict(verdict=Verdict.VERDICT_UNKNOWN)))

    def row(self, result: freecell.DealVerdict) -> Row:
        row: Row = {
            "number": result.number,
            "verdict": VERDICTS[result.verdict],
            "stop_reason": word_for(StopReason, result.stop_reason) if result.stop_reason else "",
            "states_searched": result.states_searched,
        }
        if self._solutions:
            row["solution"] = result.solution.text
        if self._solutions == SolutionKind.SOLUTION_KIND_SHORTEST:
            row["moves"], row["at_least"] = len(result.solution.moves), result.solution.at_least
        return row | self.settings


def csv_line(cells: Iterable[object], delimiter: str = ",") -> str:
    """Without a line ending."""
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(cells)
    return line.getvalue().removesuffix("\r\n")


class Tally:
    """Counts the verdicts of a sweep's deals, and keeps the lowest numbers of the exceptional ones."""

    def __init__(self, deals: Deals) -> None:
        self.deals = deals
        self.counts: Counter[str] = Counter()
        self._lowest: dict[str, list[int]] = {"unsolvable": [], "unknown": []}

    @property
    def total(self) -> int:
        return self.counts.total()

    def add(self, number: int, verdict: str) -> None:
        if number in self.deals:
            self.counts[verdict] += 1
            if verdict in self._lowest:
                bisect.insort(self._lowest[verdict], number)
                del self._lowest[verdict][_MOST_LISTED:]

    def as_json(self) -> dict[str, object]:
        counts = {verdict: self.counts[verdict] for verdict in VERDICTS.values()}
        return {"first": self.deals.runs[0][0], "last": self.deals.runs[-1][-1], **counts}

    def in_words(self, seconds: float, resumed: int) -> str:
        counts = ", ".join(f"{self.counts[verdict]:,} {verdict}" for verdict in VERDICTS.values())
        first, *others = self.deals.runs
        title = counted(len(self.deals), "listed deal") if others else f"Deals {first[0]}-{first[-1]}"
        lines = [f"{title}: {counts}."]
        for verdict, numbers in self._lowest.items():
            if numbers:
                rest = self.counts[verdict] - len(numbers)
                more = f" and {rest:,} more" if rest else ""
                lines.append(f"{verdict.capitalize()}: {' '.join(map(str, numbers))}{more}")
        earlier = f"; the file already had {resumed:,}" if resumed else ""
        lines.append(f"Searched {counted(self.total - resumed, 'deal')} in {seconds:.1f} s{earlier}.")
        return "\n".join(lines)
