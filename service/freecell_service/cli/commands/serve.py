"""`freecell serve`. Every setting is a flag and a `FREECELL_*` variable; the flag wins."""

import re
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from freecell_service.cli.framework import CommandError
from freecell_service.cli.values import count, duration, size
from freecell_service.settings import Address, SettingError, Settings

F = TypeVar("F", bound=Callable[..., Any])

MOST_THREADS = 1024
MOST_OF_ANYTHING = 2**63 - 1
LEAST_MEMORY_MIB = 16

_COUNT = count(1, MOST_OF_ANYTHING)
_TIME = duration(most=MOST_OF_ANYTHING)
_PEM_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _origin(text: str) -> str:
    """As a browser writes it."""
    origin = re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", text.strip().lower().removesuffix("/"))
    if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://[a-z0-9_.:\[\]-]+", origin):
        raise ValueError(f"{text!r} is not an origin, such as https://game.example")
    return origin


def _setting(
    flag: str, metavar: str, kind: Any, description: str, default: str = "", **more: Any
) -> Callable[[F], F]:
    """An option that is None unless given. Without `default`, the help shows the one in `Settings`."""
    name = flag.removeprefix("--").replace("-", "_")
    return click.option(
        flag,
        type=kind,
        metavar=metavar,
        envvar=f"FREECELL_{name.upper()}",
        show_envvar=True,
        help=f"{description} Default: {default or _show(getattr(Settings, name), metavar)}.",
        **more,
    )


def _show(value: object, metavar: str) -> str:
    return "none" if value is None else f"{value}s" if metavar == "TIME" else str(value)


class _OneLineErrors(click.Command):
    """A supervisor's log should show the cause of a failed start, not a page of usage."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise CommandError(error.format_message()) from None


@click.command(cls=_OneLineErrors)
@_setting("--listen", "HOST:PORT", Address.parse, "Where to serve gRPC. Port 0 picks a free one.")
@_setting(
    "--http-listen", "HOST:PORT", Address.parse, "Where to serve the calls over HTTP, and the analysis board."
)
@_setting("--metrics-listen", "HOST:PORT", Address.parse, "Where to serve /metrics and /ready over HTTP.")
@_setting(
    "--solver-threads",
    "N",
    count(1, MOST_THREADS),
    "Threads that search, for all calls together.",
    "one for each CPU",
)
@_setting("--max-queue", "N", count(0, MOST_OF_ANYTHING), "Searches that may wait; more get SOLVER_BUSY.")
@_setting(
    "--search-memory",
    "SIZE",
    size(LEAST_MEMORY_MIB),
    "Memory for all searches.",
    "2GiB, or half a container's limit",
)
@_setting("--default-states", "N", _COUNT, "The state limit of a call that sets none.")
@_setting("--default-time", "TIME", _TIME, "The time limit of a call that sets none.")
@_setting("--max-states", "N", _COUNT, "The cap on any state limit.")
@_setting("--max-time", "TIME", _TIME, "The cap on any time limit.")
@_setting(
    "--drain-time",
    "TIME",
    duration(may_be_zero=True, most=MOST_OF_ANYTHING),
    "How long calls may go on after SIGTERM.",
)
@_setting("--http-keep-alive", "TIME", _TIME, "How long an HTTP connection may be idle between calls.")
@_setting("--max-connection-age", "TIME", _TIME, "When to ask a client to reconnect.")
@_setting("--tls-cert", "FILE", _PEM_FILE, "The server's certificate chain; turns TLS on.")
@_setting("--tls-key", "FILE", _PEM_FILE, "Its private key.")
@_setting("--tls-client-ca", "FILE", _PEM_FILE, "Admit only clients that these authorities certify.")
@_setting(
    "--api-keys-file",
    "FILE",
    Path,
    "Admit only calls that bring one of these keys: KEY [name=NAME] [rate=N].",
)
@_setting(
    "--cors-origin",
    "ORIGIN",
    _origin,
    "A site whose pages may call; repeat it for more.",
    "none",
    multiple=True,
)
@_setting(
    "--log-level",
    "LEVEL",
    click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    "One of debug (logs every call), info, warning and error.",
    "info",
)
@_setting(
    "--log-format",
    "FORMAT",
    click.Choice(["json", "text"], case_sensitive=False),
    "Either json or text.",
    "text on a terminal, otherwise json",
)
def serve(log_level: str | None, log_format: str | None, **given: Any) -> None:
    """Run the server."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # until the server, slow to import, takes over
    from freecell_service.transports import logs, process

    logs.configure_logs(log_level or "info", log_format or ("text" if sys.stderr.isatty() else "json"))
    try:
        process.serve(Settings(**{name: value for name, value in given.items() if value is not None}))
    except SettingError as error:
        raise CommandError(str(error)) from None


def from_environment(*names: str) -> dict[str, Any]:
    """Those of these settings that have their `FREECELL_*` variable set."""
    context, settings = click.Context(serve), {}
    for option in serve.params:
        if option.name in names and (text := option.resolve_envvar_value(context)):
            try:
                settings[option.name] = option.type_cast_value(context, text)
            except click.BadParameter as error:
                raise CommandError(f"{option.envvar}: {error.message}") from None
    return settings
