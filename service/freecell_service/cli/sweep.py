"""The command that decides a range of deals."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import click
from rich import progress

import freecell
from freecell import Client, SolutionKind
from freecell_service.cli.connection import with_client
from freecell_service.cli.framework import Command, Status
from freecell_service.cli.options import Limits, enum_option, with_limits, with_output, with_rules
from freecell_service.cli.output import Output, console_for
from freecell_service.cli.sweep_file import resume
from freecell_service.cli.sweep_rows import VERDICTS, Csv, JsonLines, Layout, Tally
from freecell_service.cli.values import COUNT, read_deals
from freecell_service.cli.words import counted


@click.command(cls=Command)
@click.argument("deals", nargs=-1, required=True, metavar="FIRST-LAST")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write rows to this file, or add those that it lacks: JSON Lines if it ends in .jsonl, else CSV.",
)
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
    output: Path | None,
    solutions: SolutionKind.ValueType | None,
    concurrency: int,
    out: Output,
    rules: freecell.Rules,
    limits: Limits,
    client: Client,
) -> Status:
    """Decide every deal in a range.

    With --output, run the same command again to go on after Ctrl-C or a crash. Without it, rows go to
    standard output unless that is a terminal. The search limits are for each deal. The exit status is 0 if
    every deal was decided, and 3 if not.
    """
    numbers = read_deals(deals)
    for end in (numbers[0], numbers[-1]):
        list(client.stream_deals(end, end))  # refuses a bad range before a file is made
    layout, tally = Layout(rules, with_solutions=bool(solutions)), Tally(numbers)
    rows_are_output = output is None and (out.as_json or bool(solutions) or not out.is_terminal)

    def results(gaps: list[range]) -> Iterator[freecell.DealVerdict]:
        kind = solutions or SolutionKind.SOLUTION_KIND_NONE
        for gap in gaps:
            yield from client.solve_deals(
                gap[0], gap[-1], rules=rules, solution_kind=kind, concurrency=concurrency, **limits
            )

    with ExitStack() as stack:
        gaps, writer = [numbers], None
        if output is not None:
            gaps, writer = stack.enter_context(resume(output, layout, tally))
        elif rows_are_output:
            writer = JsonLines(sys.stdout) if out.as_json else Csv.with_header(sys.stdout, layout.columns)
        resumed, started = tally.total, time.monotonic()
        bar = stack.enter_context(_progress_bar(hidden=rows_are_output and out.is_terminal))
        pending = bar.track(results(gaps), total=len(numbers), completed=resumed)
        try:
            for result in pending:
                if writer is not None:
                    writer.write(layout.row(result))
                tally.add(result.number, VERDICTS[result.verdict])
        except (KeyboardInterrupt, freecell.FreeCellError):
            bar.stop()
            advice = " Run the same command to go on." if output else ""
            click.echo(f"Stopped at {tally.total:,} of {counted(len(numbers), 'deal')}.{advice}", err=True)
            raise
    summary = tally.in_words(time.monotonic() - started, resumed)
    if rows_are_output:
        click.echo(summary, err=True)
    else:
        out.data(tally.as_json())
        out.say(summary)
    return Status.UNKNOWN if tally.counts["unknown"] else Status.YES


def _progress_bar(*, hidden: bool) -> progress.Progress:
    return progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console_for(sys.stderr),
        disable=hidden or not sys.stderr.isatty(),
        transient=True,
        redirect_stdout=False,
    )
