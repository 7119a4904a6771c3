"""What every command gets from click: exit statuses, one-line errors, and options that come in sets."""

import enum
import functools
import itertools
import os
import re
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

import click

import freecell
from freecell_service.batch import BatchError
from freecell_service.game import GameError

MINUS = "\N{MINUS SIGN}"
Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]


class Status(enum.IntEnum):
    """What a command returns, and the process exits with."""

    YES = 0
    NO = 1
    ERROR = 2
    UNKNOWN = 3
    INTERRUPTED = 130  # as shells report SIGINT and SIGPIPE
    BROKEN_PIPE = 141


class CommandError(click.ClickException):
    exit_code = Status.ERROR


def without_field(error: freecell.FreeCellError) -> str:
    """The service's message starts with a field of the request, which means nothing on a command line."""
    return str(error).removeprefix(f"{error.field}: ") if error.field else str(error)


class Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Lets a command's options come before its name, as in `freecell --server HOST:PORT solve 617`."""
        at = next((index for index, arg in enumerate(args) if arg in self.commands), 0)
        if at and args[0].startswith("-") and args[0] != "--version":
            args = [args[at], *args[:at], *args[at + 1 :]]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        """Left to themselves, click and Python end these failures with status 1, which here means "lost"."""
        try:
            status = super().invoke(ctx)
            sys.stdout.flush()
        except (click.ClickException, click.exceptions.Exit):
            raise
        except (KeyboardInterrupt, click.Abort):
            click.echo(err=True)
            status = Status.INTERRUPTED
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again at exit
            status = Status.BROKEN_PIPE
        except Exception as error:
            raise CommandError(_one_line(error)) from error
        ctx.exit(status or Status.YES)


def _one_line(error: Exception) -> str:
    match error:
        case freecell.FreeCellError():
            return without_field(error)
        case BatchError() | GameError():
            return str(error)
        case OSError(filename=None):
            return error.strerror or str(error)
        case OSError():
            return f"{click.format_filename(error.filename)}: {error.strerror}"
    return f"a bug in freecell: {error!r}"


class Option(click.Option):
    """An option that `--help` lists under a heading."""

    def __init__(self, *args: Any, heading: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.heading = heading


class Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Keeps deals -1 and -2 from being taken for options, by respelling their sign."""
        options = [param for param in self.params if isinstance(param, click.Option) and not param.is_flag]
        before_a_value = {name for option in options for name in option.opts}
        respelt = [
            MINUS + arg[1:] if re.fullmatch(r"-\d+", arg) and previous not in before_a_value else arg
            for previous, arg in itertools.pairwise(["", *args])
        ]
        return super().parse_args(ctx, respelt)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                sections.setdefault(param.heading if isinstance(param, Option) else "Options", []).append(
                    record
                )
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)


def bundle(name: str, build: Callable[..., object], *parameters: Decorator) -> Decorator:
    """Adds the parameters to a command, which receives what `build` makes of them as its argument `name`."""
    probe = click.command()(functools.reduce(lambda command, add: add(command), parameters, lambda: None))
    wanted = [str(each.name) for each in probe.params]

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def run(**values: object) -> object:
            built = build(**{key: values.pop(key) for key in wanted})
            return command(**values, **{name: built})

        decorated: Callable[..., Any] = run
        for parameter in reversed(parameters):
            decorated = parameter(decorated)
        return decorated

    return decorate
