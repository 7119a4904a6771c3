"""Runs a sweep or a survey: fills a store with what it lacks, shows the progress, and sums up."""

import time
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, ExitStack, closing
from pathlib import Path
from typing import TypeVar

import click

from freecell_service.batch.deal_sets import Deals
from freecell_service.batch.store import OnProgress, Store
from freecell_service.batch.tally import VERDICTS, Tally
from freecell_service.cli.framework import Status
from freecell_service.cli.output import Output
from freecell_service.cli.progress import counting_deals, reading
from freecell_service.cli.words import counted

Found = TypeVar("Found")


def drive(
    open_store: Callable[[OnProgress], AbstractContextManager[Store[Found]]],
    search: Callable[[Deals], Generator[Found, None, None]],
    path: Path | None,
    out: Output,
    *,
    rows_are_output: bool = False,
) -> Status:
    """`path` is the store's, if it lasts. With `rows_are_output`, nothing else goes to standard output."""
    with ExitStack() as stack:
        with reading(path or Path()) as show:
            store = stack.enter_context(open_store(show))
        tally, started = store.tally, time.monotonic()
        resumed, hidden = tally.total, rows_are_output and out.is_terminal
        if store.missing:
            advance = stack.enter_context(
                counting_deals(resumed, len(tally.deals), can_resume=path is not None, hidden=hidden)
            )
            for found in stack.enter_context(closing(search(store.missing))):
                advance(store.add(found))
    summary = _in_words(
        tally, time.monotonic() - started, resumed, "folder" if path and path.is_dir() else "file"
    )
    if rows_are_output:
        click.echo(summary, err=True)
    else:
        out.data(_as_json(tally))
        out.say(summary)
    return Status.UNKNOWN if tally.counts["unknown"] else Status.YES


def _as_json(tally: Tally) -> dict[str, object]:
    counts = {verdict: tally.counts[verdict] for verdict in VERDICTS}
    ends = {"first": tally.deals.runs[0][0], "last": tally.deals.runs[-1][-1]}
    return {**ends, **counts, "win_rate_interval": list(tally.win_rate_interval())}


def _in_words(tally: Tally, seconds: float, resumed: int, store: str) -> str:
    counts = ", ".join(f"{tally.counts[verdict]:,} {verdict}" for verdict in VERDICTS)
    first, *others = tally.deals.runs
    title = counted(len(tally.deals), "listed deal") if others else f"Deals {first[0]}-{first[-1]}"
    lines = [f"{title}: {counts}."]
    for verdict, numbers in tally.lowest.items():
        if numbers:
            rest = tally.counts[verdict] - len(numbers)
            lines.append(
                f"{verdict.capitalize()}: {' '.join(map(str, numbers))}" + f" and {rest:,} more" * bool(rest)
            )
    earlier = f"; the {store} already had {resumed:,}" if resumed else ""
    lines.append(f"Searched {counted(tally.total - resumed, 'deal')} in {seconds:.1f} s{earlier}.")
    return "\n".join([*lines, _win_rate(tally)])


def _win_rate(tally: Tally) -> str:
    """With enough digits to tell one deal from none."""
    counts, total = tally.counts, tally.total
    digits = max(0, len(str(total - 1)) - 2)
    least, most = (f"{won / total:.{digits}%}" for won in (counts["solvable"], total - counts["unsolvable"]))
    interval = "95% interval: " + " to ".join(f"{end:.{digits + 1}%}" for end in tally.win_rate_interval())
    if counts["unknown"]:
        return f"Win rate: {least} to {most}, as the unknown deals may go either way ({interval})."
    rare = min(("solvable", "unsolvable"), key=lambda verdict: counts[verdict])
    odds = f"; one deal in {total / counts[rare]:,.0f} is {rare}" if 0 < counts[rare] <= total / 10 else ""
    return f"Win rate: {least} ({interval}){odds}."
