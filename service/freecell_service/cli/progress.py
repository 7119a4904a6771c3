"""Signs of progress, on standard error. Bars are drawn only if that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich import progress

from freecell_service.cli.output import console_for
from freecell_service.cli.words import counted


def compile_solver() -> None:
    """Unless it is in the cache, so that no search's time limit is spent on that."""
    from freecell_service.solver import is_compiled, warm_up

    if not is_compiled():
        click.echo("Compiling the solver. This takes up to a minute, the first time only.", err=True)
        warm_up()


@contextmanager
def reading(path: Path) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with how much has been read, and of how much. Until then nothing is drawn."""
    title = progress.TextColumn("{task.description}", markup=False)
    with _bar(title, progress.BarColumn()) as bar:
        task = bar.add_task(f"Reading {click.format_filename(path.name)}", visible=False)
        yield lambda read, size: bar.update(task, completed=read, total=size, visible=True)


@contextmanager
def counting_deals(
    done: int, total: int, *, can_resume: bool, hidden: bool = False
) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each further count. If the work is cut short, it says where."""
    bar = _bar(progress.BarColumn(), progress.MofNCompleteColumn(), hidden=hidden)
    task = bar.add_task("", total=total, completed=done)
    try:
        with bar:
            yield lambda count: bar.advance(task, count)
    except BrokenPipeError:
        raise
    except (KeyboardInterrupt, Exception):
        advice = " Run the same command to go on." if can_resume else ""
        click.echo(
            f"Stopped at {int(bar.tasks[0].completed):,} of {counted(total, 'deal')}.{advice}", err=True
        )
        raise


def _bar(*columns: progress.ProgressColumn, hidden: bool = False) -> progress.Progress:
    return progress.Progress(
        *columns,
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console_for(sys.stderr),
        disable=hidden or not sys.stderr.isatty(),
        transient=True,
        redirect_stdout=False,
    )
