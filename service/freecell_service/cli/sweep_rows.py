"""A sweep's rows: what they hold, how they are written, and what they add up to."""

import bisect
import csv
import json
from collections import Counter
from collections.abc import Sequence
from typing import Protocol, Self, TextIO, TypeAlias

import freecell
from freecell import AutoPlay, StopReason, Supermove, Verdict
from freecell_service.cli.words import counted, word_for
from freecell_service.game import STANDARD_FREE_CELLS

Row: TypeAlias = dict[str, int | str]

VERDICTS = {value: word_for(Verdict, value) for value in Verdict.values() if value}
_MOST_LISTED = 20


class Layout:
    """Each row repeats the settings that its answer depends on, so that a file cannot mix two games."""

    def __init__(self, rules: freecell.Rules, *, with_solutions: bool) -> None:
        self._with_solutions = with_solutions
        self.settings: Row = {}
        if with_solutions:
            self.settings["supermove"] = word_for(Supermove, rules.supermove or Supermove.SUPERMOVE_STANDARD)
            self.settings["auto_play"] = word_for(AutoPlay, rules.auto_play or AutoPlay.AUTO_PLAY_NONE)
        # It comes last because it is one digit: a row that has it was written whole.
        self.settings["cells"] = rules.free_cells if rules.HasField("free_cells") else STANDARD_FREE_CELLS
        self.columns = list(self.row(freecell.DealVerdict(verdict=Verdict.VERDICT_UNKNOWN)))

    def row(self, result: freecell.DealVerdict) -> Row:
        row: Row = {
            "number": result.number,
            "verdict": VERDICTS[result.verdict],
            "stop_reason": word_for(StopReason, result.stop_reason) if result.stop_reason else "",
            "states_searched": result.states_searched,
        }
        if self._with_solutions:
            row["solution"] = result.solution.text
        return row | self.settings


class Writer(Protocol):
    def write(self, row: Row) -> None:
        """Hands a whole row to the operating system, so that it outlives a crash of this process."""


class Csv:
    def __init__(
        self, stream: TextIO, columns: Sequence[str], delimiter: str = ",", newline: str = "\n"
    ) -> None:
        self._stream = stream
        self._columns = columns
        self._writer = csv.writer(stream, delimiter=delimiter, lineterminator=newline)

    @classmethod
    def with_header(cls, stream: TextIO, columns: Sequence[str]) -> Self:
        writer = cls(stream, columns)
        writer.write({column: column for column in columns})
        return writer

    def write(self, row: Row) -> None:
        self._writer.writerow([row.get(column, "") for column in self._columns])
        self._stream.flush()


class JsonLines:
    def __init__(self, stream: TextIO, newline: str = "\n") -> None:
        self._stream = stream
        self._newline = newline

    def write(self, row: Row) -> None:
        self._stream.write(json.dumps(row) + self._newline)
        self._stream.flush()


class Tally:
    """Counts the verdicts of the deals in a range, and keeps the lowest numbers of the exceptional ones."""

    def __init__(self, deals: range) -> None:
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
        return {"first": self.deals[0], "last": self.deals[-1], **counts}

    def in_words(self, seconds: float, resumed: int) -> str:
        counts = ", ".join(f"{self.counts[verdict]:,} {verdict}" for verdict in VERDICTS.values())
        lines = [f"Deals {self.deals[0]}-{self.deals[-1]}: {counts}."]
        for verdict, numbers in self._lowest.items():
            if numbers:
                rest = self.counts[verdict] - len(numbers)
                more = f" and {rest:,} more" if rest else ""
                lines.append(f"{verdict.capitalize()}: {' '.join(map(str, numbers))}{more}")
        earlier = f"; the file already had {resumed:,}" if resumed else ""
        lines.append(f"Searched {counted(self.total - resumed, 'deal')} in {seconds:.1f} s{earlier}.")
        return "\n".join(lines)
