"""The command that decides a range or a list of deals."""

import json
import os
from collections.abc import Generator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import click

import freecell
from freecell import Client, SolutionKind, StopReason, Verdict
from freecell_service.batch.deal_lists import LARGEST_FILE, parse_deal_list
from freecell_service.batch.deal_sets import Deals, check_listable
from freecell_service.batch.sweep_file import resume
from freecell_service.batch.sweep_rows import Finding, RowForm, csv_line
from freecell_service.batch.tally import Tally
from freecell_service.cli.connection import with_client
from freecell_service.cli.driver import drive
from freecell_service.cli.framework import Command, CommandError, Status
from freecell_service.cli.inputs import read_file
from freecell_service.cli.options import (
    BudgetOptions,
    enum_option,
    message_of,
    with_limits,
    with_output,
    with_rules,
)
from freecell_service.cli.output import Output
from freecell_service.cli.stops import lowered_budget
from freecell_service.cli.values import COUNT, OUTPUT_FILE, is_file_name, read_deals
from freecell_service.cli.words import word_for
from freecell_service.game import Numbering, check_deal
from freecell_service.game.options import Chosen, resolve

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
    chosen: Chosen,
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
    setup, rules = resolve(chosen)
    wanted = _read_deals(deals, setup.numbering)
    for end in (wanted.runs[0][0], wanted.runs[-1][-1]):  # refused before a file is made
        check_deal(check_listable(end), setup)
    columns = RowForm(setup, rules, word_for(SolutionKind, solutions) if solutions else None)
    kind = solutions or SolutionKind.SOLUTION_KIND_NONE
    solve = partial(
        client.solve_deals, rules=message_of(chosen), solution_kind=kind, concurrency=concurrency, **limits
    )
    stop_reasons = set()

    def search(missing: Deals) -> Generator[Finding, None, None]:
        if output:
            _warn_if_misnamed(output)
        for batch in missing.batches(_LARGEST_BATCH):
            for result in solve(batch[0], batch[-1]) if isinstance(batch, range) else solve(numbers=batch):
                stop_reasons.add(result.stop_reason)
                yield _finding(result)

    if output:
        status = drive(
            partial(resume, output, columns, wanted, retry_unknown=retry_unknown), search, output, out
        )
    else:
        shown = any((destination, out.as_json, solutions, not out.is_terminal))
        printer = _Printer(wanted, columns if shown else None, as_json=out.as_json)
        status = drive(lambda _: nullcontext(printer), search, None, out, rows_are_output=shown)
    for lowered in filter(None, map(lowered_budget, sorted(stop_reasons))):
        click.echo(f"Some deals are unknown: {lowered}.", err=True)
    return status


class _Printer:
    """Stands in for a file, and prints the rows if it has their columns."""

    def __init__(self, deals: Deals, columns: RowForm | None, *, as_json: bool) -> None:
        self.tally, self.missing = Tally(deals), deals
        self._columns, self._as_json = columns, as_json
        if columns and not as_json:
            print(csv_line(columns.names), flush=True)

    def add(self, finding: Finding) -> int:
        if self._columns:
            row = self._columns.row(finding)
            print(json.dumps(row) if self._as_json else csv_line(row.values()), flush=True)
        self.tally.add(finding.number, finding.verdict)
        return 1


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
    text, name = read_file(path, LARGEST_FILE, "a list of deals")
    try:
        return parse_deal_list(text, numbering, lambda note: click.echo(f"{name}: {note}", err=True))
    except ValueError as error:
        raise CommandError(f"{name}: {error}") from error
