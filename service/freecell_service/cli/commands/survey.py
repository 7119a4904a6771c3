"""The command that decides a vast range of deals on Dask."""

import functools
import math
from collections.abc import Generator
from pathlib import Path

import click

from freecell_service.batch.deal_sets import LAST_LISTED, Deals
from freecell_service.cli.driver import drive
from freecell_service.cli.framework import Command, CommandError, Status
from freecell_service.cli.options import BudgetOptions, with_limits, with_output, with_rules
from freecell_service.cli.output import Output
from freecell_service.cli.progress import compile_solver
from freecell_service.cli.values import OUTPUT_FOLDER, count, read_deals
from freecell_service.game import check_deal
from freecell_service.game.options import Chosen, resolve
from freecell_service.settings import Settings, default_threads

_MOST_WORKERS = 1024


@click.command(cls=Command)
@click.argument("deals", nargs=-1, required=True, metavar="FIRST-LAST")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FOLDER",
    type=OUTPUT_FOLDER,
    help="Write Parquet files to this folder, or add those that it lacks.",
)
@click.option(
    "--keep",
    type=click.Choice(["unsolvable", "solvable", "all"], case_sensitive=False),
    default="unsolvable",
    help="The deals that get a row, beside the unknown ones. Default: unsolvable.",
)
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler. Default: a cluster on this machine.")
@click.option(
    "--workers",
    type=count(1, _MOST_WORKERS),
    help="The processes of that local cluster. Default: one for each CPU.",
)
@with_output
@with_rules
@with_limits
def survey(
    deals: tuple[str, ...],
    output: Path,
    keep: str,
    scheduler: str | None,
    workers: int | None,
    out: Output,
    chosen: Chosen,
    limits: BudgetOptions,
) -> Status:
    """Decide millions of deals on Dask, into Parquet files.

    Run the same command again to go on after Ctrl-C or a crash, or widen its range. The search limits are for
    each deal: by default 5,000,000 positions, and no time limit. The exit status is 0 if every deal was
    decided, and 3 if not.
    """
    if workers and scheduler:
        raise click.UsageError("--workers is for a local cluster; a --scheduler has its own")
    setup, rules = resolve(chosen)
    numbers = read_deals(deals, setup.numbering)
    last = min(setup.numbering.last_deal, LAST_LISTED)
    if not 1 <= numbers[0] <= numbers[-1] <= last:
        raise click.UsageError(f"the deals of a survey must be 1 to {last:,}")
    check_deal(numbers[0], setup)
    try:
        from freecell_service.batch.survey import Shard, Terms, connect, decide, open_folder
    except ModuleNotFoundError as error:
        advice = "install the survey extra: pip install '.[survey]', or make install EXTRA=survey"
        raise CommandError(f"surveys need {error.name}; {advice}") from error
    time_limit = None if limits["time_limit"] == math.inf else limits["time_limit"]
    terms = Terms(setup, keep, limits["max_states"] or Settings.default_states, time_limit, rules)

    def search(missing: Deals) -> Generator[Shard, None, None]:
        if scheduler is None:
            compile_solver()  # once, not in every worker
        waiting = functools.cache(lambda: click.echo("Waiting for a worker to join the cluster.", err=True))
        with connect(scheduler, workers or min(default_threads(), len(missing))) as client:
            yield from decide(client, missing, terms, waiting)

    status = drive(functools.partial(open_folder, output, numbers, terms), search, output, out)
    if status is Status.UNKNOWN:
        out.say("To try the unknown deals harder, sweep a list of their numbers with higher limits.")
    return status
