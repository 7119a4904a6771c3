"""The command that decides a range or a list of deals."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

import freecell
from freecell import Client, SolutionKind
from freecell_service.batch.deal_lists import read_deal_list
from freecell_service.batch.deal_sets import Deals
from freecell_service.batch.sweep_file import resume
from freecell_service.batch.sweep_rows import VERDICTS, Row, RowForm, Tally, csv_line
from freecell_service.cli.connection import with_client
from freecell_service.cli.framework import Command, Status
from freecell_service.cli.options import BudgetOptions, enum_option, with_limits, with_output, with_rules
from freecell_service.cli.output import Output
from freecell_service.cli.progress import counting_deals, reading
from freecell_service.cli.stops import lowered_budget
from freecell_service.cli.values import COUNT, OUTPUT_FILE, is_file_name, read_deals

_LARGEST_BATCH = 20_000


@click.command(cls=Command)
@click.argument("deals", nargs=-1, required=True, metavar="FIRST-LAST|FILE")
@click.option(
    "-o",
    "--output",
    "destination",
    type=OUTPUT_FILE,
    help="Write rows to this file, or add those that it lacks: JSON Lines if it ends in .jsonl, else CSV.",
)
@click.option("--retry-unknown", is_flag=True, help="Search the file's unknown rows again, and replace them.")
@enum_option(
    "--solutions", enum=SolutionKind, without=SolutionKind.SOLUTION_KIND_NONE, help="Also write solutions."
)
@click.option(
    "--concurrency",
    type=COUNT,
    default=1,
    help="Calls at once; use twice the number of replicas. Default: 1.",
)
@with_output
@with_rules
@with_limits
@with_client(searches=True)
def sweep(
    deals: tuple[str, ...],
    destination: Path | str | None,
    retry_unknown: bool,
    solutions: SolutionKind.ValueType | None,
    concurrency: int,
    out: Output,
    rules: freecell.Rules,
    limits: BudgetOptions,
    client: Client,
) -> Status:
    """Decide every deal in a range, or in a file of deal numbers (- for standard input).

    With --output, run the same command again to go on after Ctrl-C or a crash. Without it, rows go to
    standard output unless that is a terminal. The search limits are for each deal. The exit status is 0 if
    every deal was decided, and 3 if not.
    """
    output = destination if isinstance(destination, Path) else None
    if retry_unknown and output is None:
        raise click.UsageError("--retry-unknown needs --output, the file that has the rows")
    if rules.variant or rules.columns:
        client.get_deal(1, rules=rules)  # refuses a game that the server cannot deal before a file is made
    columns, tally = RowForm(rules, solutions), Tally(_read_deals(deals, client))
    rows_are_output = output is None and any((destination, out.as_json, solutions, not out.is_terminal))

    def results(wanted: Deals) -> Iterator[freecell.DealVerdict]:
        kind = solutions or SolutionKind.SOLUTION_KIND_NONE
        solve = partial(
            client.solve_deals, rules=rules, solution_kind=kind, concurrency=concurrency, **limits
        )
        for batch in wanted.batches(_LARGEST_BATCH):
            yield from solve(batch[0], batch[-1]) if isinstance(batch, range) else solve(numbers=batch)

    with ExitStack() as stack:
        wanted = tally.deals
        write = _printer(columns, as_json=out.as_json) if rows_are_output else lambda row: None
        if output is not None:
            with reading(output) as show:
                file = stack.enter_context(resume(output, columns, tally, show, retry_unknown=retry_unknown))
            wanted, write = wanted - file.settled, file.write
        resumed, started, lowered = tally.total, time.monotonic(), None
        hidden = rows_are_output and out.is_terminal
        advance = stack.enter_context(
            counting_deals(resumed, len(tally.deals), can_resume=output is not None, hidden=hidden)
        )
        for result in results(wanted):
            write(columns.row(result))
            tally.add(result.number, VERDICTS[result.verdict])
            advance(1)
            if result.stop_reason and not lowered:
                lowered = lowered_budget(result.stop_reason)
    summary = tally.in_words(time.monotonic() - started, resumed)
    if rows_are_output:
        click.echo(summary, err=True)
    else:
        out.data(tally.as_json())
        out.say(summary)
    if lowered:
        click.echo(f"Some deals are unknown: {lowered}.", err=True)
    return Status.UNKNOWN if tally.counts["unknown"] else Status.YES


def _read_deals(words: tuple[str, ...], client: Client) -> Deals:
    """What reads as a range is one; a file with such a name is ./1-100."""
    if len(words) == 1 and is_file_name(words[0]):
        return read_deal_list(words[0])
    try:
        numbers = read_deals(words)
    except click.UsageError as error:
        if len(words) == 1 and (words[0] == "-" or os.path.lexists(words[0])):
            return read_deal_list(words[0])
        raise click.UsageError(f"{error.message}, and no file has that name") from None
    for end in (numbers[0], numbers[-1]):
        list(client.stream_deals(end, end))  # refuses a bad range before a file is made
    return Deals([numbers])


def _printer(columns: RowForm, *, as_json: bool) -> Callable[[Row], None]:
    if as_json:
        return lambda row: print(json.dumps(row), flush=True)
    print(csv_line(columns.names), flush=True)
    return lambda row: print(csv_line(row.values()), flush=True)
