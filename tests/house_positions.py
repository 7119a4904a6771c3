"""Small positions under house rules, most of which are won or lost because of one of those rules.

Such positions are rare, so they were found once by a search that prunes nothing, and kept in the file beside
this one.
"""

import csv
import json
from pathlib import Path
from typing import NamedTuple

from freecell_service.game import AutoPlay, Position, Rules, Supermove, Variant, parse_card


class Case(NamedTuple):
    position: Position
    rules: Rules
    is_won: bool
    turns_on: str


def _case(variant, rules, board, verdict, turns_on):
    cells, home, columns = board.split("|")
    position = Position(
        tuple(tuple(map(parse_card, column.split())) for column in columns.split("/")),
        tuple(None if name == "-" else parse_card(name) for name in cells.split()),
        tuple(map(int, home.split())),
        Variant[variant],
    )
    fields = json.loads(rules)
    fields |= {"auto_play": AutoPlay[fields["auto_play"]], "supermove": Supermove[fields["supermove"]]}
    return Case(position, Rules(**fields), verdict == "won", turns_on)


_, *_rows = csv.reader(
    Path(__file__).with_suffix(".tsv").read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE
)
CASES = [_case(*row) for row in _rows]
