"""A sweep's rows: what they hold, and how they are written."""

import csv
import io
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from freecell_service.batch.house_rules import NONE, house_rules
from freecell_service.game import Rules, Setup
from freecell_service.game.options import word_for

Row: TypeAlias = dict[str, int | str]

STANDARD_GAME: Row = {"variant": "freecell", "columns": 8}
"""What a row without these two columns is for."""


class Finding(NamedTuple):
    """What is known of a deal. The fields are the names of its columns."""

    number: int
    verdict: str
    stop_reason: str
    states_searched: int
    solution: str
    moves: int
    at_least: int


class RowForm:
    """Each row repeats the settings that its answer depends on, so that a file cannot mix two games."""

    def __init__(self, setup: Setup, rules: Rules, solutions: str | None) -> None:
        """`solutions` is "any", "short" or "shortest"."""
        self.settings: Row = {}
        if solutions:
            self.settings |= {"supermove": word_for(rules.supermove), "auto_play": word_for(rules.auto_play)}
        self.game: Row = {"variant": setup.variant.word, "columns": setup.columns}
        if self.game != STANDARD_GAME:
            self.settings |= self.game
        self.house_rules = house_rules(setup, rules, has_solutions=bool(solutions))
        if self.house_rules != NONE:
            self.settings["house_rules"] = self.house_rules
        # It comes last because it is short and known: a row that has it was written whole.
        self.settings["cells"] = setup.free_cells
        last = "at_least" if solutions == "shortest" else "solution" if solutions else "states_searched"
        self._found = Finding._fields[: Finding._fields.index(last) + 1]
        self.names = [*self._found, *self.settings]

    def row(self, finding: Finding) -> Row:
        values: Iterable[int | str] = finding
        return dict(zip(self._found, values, strict=False)) | self.settings


def csv_line(cells: Iterable[object], delimiter: str = ",") -> str:
    """Without a line ending."""
    line = io.StringIO()
    csv.writer(line, delimiter=delimiter).writerow(cells)
    return line.getvalue().removesuffix("\r\n")
