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
from freecell import Client, SolutionKind, StopReason, Verdict
from freecell_service.batch.deal_lists import LARGEST_FILE, parse_deal_list
from freecell_service.batch.deal_sets import Deals, check_listable
from freecell_service.batch.sweep_file import resume
from freecell_service.batch.sweep_rows import Finding, Row, RowForm, csv_line
from freecell_service.batch.tally import Tally
from freecell_service.cli.connection import with_client
from freecell_service.cli.framework import Command, CommandError, Status
from freecell_service.cli.inputs import decode_text
from freecell_service.cli.options import (
    BudgetOptions,
    enum_option,
    resolved,
    with_limits,
    with_output,
    with_rules,
)
from freecell_service.cli.output import Output
from freecell_service.cli.progress import counting_deals, reading
from freecell_service.cli.stops import lowered_budget
from freecell_service.cli.summary import status_of, summary_as_json, summary_in_words
from freecell_service.cli.values import COUNT, OUTPUT_FILE, is_file_name, read_deals
from freecell_service.cli.words import word_for
from freecell_service.game import Numbering, check_deal

_LARGEST_BATCH = 20_000
_MISLEADING_SUFFIXES = (".parquet", ".pq", ".feather", ".xlsx", ".gz", ".bz2", ".xz", ".zst", ".zip")
_VERDICTS = {value: word_for(Verdict, value) for value in Verdict.values()}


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
    setup, game_rules = resolved(rules)
    tally = Tally(_read_deals(deals, setup.numbering))
    for end in (tally.deals.runs[0][0], tally.deals.runs[-1][-1]):  # refused before a file is made
        check_deal(check_listable(end), setup)
    client.solve(1, rules=rules, solution_kind="none", max_states=1)  # and so are rules that the server lacks
    columns = RowForm(setup, game_rules, word_for(SolutionKind, solutions) if solutions else None)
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
            _warn_if_misnamed(output)
        resumed, started, lowered = tally.total, time.monotonic(), None
        hidden = rows_are_output and out.is_terminal
        advance = stack.enter_context(
            counting_deals(resumed, len(tally.deals), can_resume=output is not None, hidden=hidden)
        )
        for result in results(wanted):
            write(columns.row(_finding(result)))
            tally.add(result.number, _VERDICTS[result.verdict])
            advance(1)
            if result.stop_reason and not lowered:
                lowered = lowered_budget(result.stop_reason)
    summary = summary_in_words(tally, time.monotonic() - started, resumed, "file")
    if rows_are_output:
        click.echo(summary, err=True)
    else:
        out.data(
            {"first": tally.deals.runs[0][0], "last": tally.deals.runs[-1][-1], **summary_as_json(tally)}
        )
        out.say(summary)
    if lowered:
        click.echo(f"Some deals are unknown: {lowered}.", err=True)
    return status_of(tally)


def _warn_if_misnamed(output: Path) -> None:
    if output.suffix.lower() in _MISLEADING_SUFFIXES:
        advice = "For compressed Parquet, use `freecell survey`."
        click.echo(
            f"Warning: {click.format_filename(output)} gets plain CSV, despite its name. {advice}", err=True
        )


def _finding(result: freecell.DealVerdict) -> Finding:
    solution, stop_reason = (
        result.solution,
        word_for(StopReason, result.stop_reason) if result.stop_reason else "",
    )
    return Finding(
        result.number,
        _VERDICTS[result.verdict],
        stop_reason,
        result.states_searched,
        solution.text,
        len(solution.moves),
        solution.at_least,
    )


def _read_deals(words: tuple[str, ...], numbering: Numbering) -> Deals:
    """What reads as a range is one; a file with such a name is ./1-100."""
    if len(words) == 1 and is_file_name(words[0]):
        return _read_list(words[0], numbering)
    try:
        numbers = read_deals(words, numbering)
    except click.UsageError as error:
        if len(words) == 1 and (words[0] == "-" or os.path.lexists(words[0])):
            return _read_list(words[0], numbering)
        raise click.UsageError(f"{error.message}, and no file has that name") from None
    if numbers[0] < 1:
        raise CommandError(f"the deals of a range must be 1 to {numbering.last_deal:,}, not {numbers[0]}")
    return Deals([numbers])


def _read_list(path: str, numbering: Numbering) -> Deals:
    """The path "-" is standard input."""
    name = "standard input" if path == "-" else click.format_filename(path)
    with click.open_file(path, "rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise CommandError(f"{name}: a list of deals may have up to {LARGEST_FILE >> 20} MiB")
    try:
        return parse_deal_list(
            decode_text(data, name), numbering, lambda note: click.echo(f"{name}: {note}", err=True)
        )
    except ValueError as error:
        raise CommandError(f"{name}: {error}") from error


def _printer(columns: RowForm, *, as_json: bool) -> Callable[[Row], None]:
    if as_json:
        return lambda row: print(json.dumps(row), flush=True)
    print(csv_line(columns.names), flush=True)
    return lambda row: print(csv_line(row.values()), flush=True)
