"""A shard: the verdicts of consecutive deals, as one Parquet file that says what it covers."""

import json
import re
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from freecell_service.batch import BatchError
from freecell_service.batch.house_rules import NONE, house_rules, mismatch
from freecell_service.batch.tally import VERDICTS
from freecell_service.game import STANDARD_RULES, Rules, Setup

FORMATS = (1, 2)
"""Only a shard with house rules has the second, so that a release that lacks them refuses it."""
LEFT_OUT = {"unsolvable": "solvable", "solvable": "unsolvable", "all": None}
"""For each choice of rows to keep, the verdict that gets none."""

_NAME = re.compile(r"[0-9]{10}-[0-9]{10}\.parquet")
_KEY = b"freecell.survey"
_SCHEMA = pa.schema([("number", pa.int64()), ("verdict", pa.string()), ("states", pa.int64())])


@dataclass(frozen=True)
class Terms:
    setup: Setup
    keep: str
    max_states: int
    time_limit: float | None
    rules: Rules = STANDARD_RULES

    def stored_rules(self) -> dict[str, str | int]:
        setup, house = self.setup, house_rules(self.setup, self.rules, has_solutions=False)
        game: dict[str, str | int] = {
            "variant": setup.variant.word,
            "columns": setup.columns,
            "cells": setup.free_cells,
        }
        return game if house == NONE else game | {"house_rules": house}


class Shard(NamedTuple):
    deals: range
    counts: Counter[str]
    content: bytes
    seconds: float


def shard_name(deals: range) -> str:
    return f"{deals[0]:010}-{deals[-1]:010}.parquet"


def make_shard(deals: range, terms: Terms, seconds: float) -> Shard:
    """A worker's task. The shard starts at the first of the deals, and ends early if the seconds run out."""
    # The process that only collects shards never loads the solver.
    from freecell_service.library.searching import limits_of
    from freecell_service.library.tables import decide_some

    began = time.monotonic()
    table = decide_some(
        deals, terms.setup, terms.rules, limits_of(terms.max_states, terms.time_limit), seconds
    )
    deals, counts = deals[: len(table["number"])], Counter(table["verdict"].tolist())
    record = {
        "format": FORMATS["house_rules" in terms.stored_rules()],
        "first": deals[0],
        "last": deals[-1],
        "rules": terms.stored_rules(),
        "budget": {"max_states": terms.max_states, "time_limit": terms.time_limit},
        "keep": terms.keep,
        "counts": {verdict: counts[verdict] for verdict in VERDICTS},
    }
    kept = np.flatnonzero(table["verdict"] != LEFT_OUT[terms.keep])
    schema = _SCHEMA.with_metadata({_KEY: json.dumps(record)})
    content = pa.BufferOutputStream()
    parquet.write_table(
        pa.table({name: values[kept] for name, values in table.items()}, schema),
        content,
        compression="zstd",
        use_dictionary=["verdict"],
        column_encoding={"number": "DELTA_BINARY_PACKED"},
        write_page_checksum=True,
    )
    return Shard(deals, counts, content.getvalue().to_pybytes(), time.monotonic() - began)


def read_shard(path: Path, terms: Terms, wanted: range) -> tuple[range, Counter[str]]:
    """The deals that a stored shard covers, and the verdicts of those among them that are wanted."""
    try:
        # Not a Python file, which one of Arrow's threads could still hold at exit, and so abort the process.
        with (
            pa.OSFile(str(path)) as stream,
            parquet.ParquetFile(stream, page_checksum_verification=True) as file,
        ):
            record = json.loads((file.metadata.metadata or {})[_KEY])
            _check_terms(path, record, terms)
            deals = range(record["first"], record["last"] + 1)
            rows = file.read()
            counts = Counter(record["counts"])
            if not (_is_intact(file, rows, deals) and _count(rows, deals, terms.keep) == counts):
                raise ValueError("the rows disagree with the footer")
            if counts.total() != len(deals) or (
                _NAME.fullmatch(path.name) and path.name != shard_name(deals)
            ):
                raise ValueError("the footer has the wrong deals")
            return deals, _count(
                rows, range(max(deals.start, wanted.start), min(deals.stop, wanted.stop)), terms.keep
            )
    except PermissionError:
        raise
    except (OSError, ValueError, LookupError, TypeError, pa.ArrowException) as error:
        raise BatchError(
            f"{path.name} is damaged, or no survey wrote it; move it away to have its deals searched again"
        ) from error


def _check_terms(path: Path, record: dict[str, Any], terms: Terms) -> None:
    if record["format"] not in FORMATS:
        raise BatchError(f"a later release of freecell wrote {path.name}; upgrade")
    found = {"house_rules": NONE} | record["rules"] | {"keep": record["keep"]}
    for option, wanted in ({"house_rules": NONE} | terms.stored_rules() | {"keep": terms.keep}).items():
        if found[option] != wanted:
            raise BatchError(
                f"{path.name} was surveyed with {mismatch(option, found[option], wanted)}, or another folder"
            )


def _is_intact(file: parquet.ParquetFile, rows: pa.Table, deals: range) -> bool:
    """Parquet's checksums cover only the pages of rows, so the footer is checked against those."""
    if not rows.schema.equals(_SCHEMA) or rows.num_rows != file.metadata.num_rows:
        return False
    numbers = rows["number"].to_numpy()
    return bool(np.all(np.diff(numbers, prepend=deals.start - 1, append=deals.stop) > 0))


def _count(rows: pa.Table, deals: range, keep: str) -> Counter[str]:
    first, stop = np.searchsorted(rows["number"].to_numpy(), [deals.start, deals.start + len(deals)])
    found = rows["verdict"][first:stop].value_counts().to_pylist()
    counts = Counter({each["values"]: each["counts"] for each in found})
    if left_out := LEFT_OUT[keep]:
        counts[left_out] += len(deals) - counts.total()
    return counts
