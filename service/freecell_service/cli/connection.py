"""Gets a command its client: of a remote server, or of a core in this process."""

import functools
import math
import os
import re
import sys
from pathlib import Path
from typing import Any, cast

import click

import freecell
from freecell_service.cli.commands.serve import from_environment
from freecell_service.cli.framework import CommandError, Decorator, Option, bundle
from freecell_service.cli.progress import compile_solver
from freecell_service.cli.stops import note_remote_server
from freecell_service.cli.values import SECONDS
from freecell_service.settings import Settings

_CLIENT = "freecell.client"
_FIRST_CONTACT_SECONDS = 1.5
_PEM_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_option = functools.partial(click.option, cls=Option, heading="Connection", show_envvar=True)

_OPTIONS = (
    _option(
        "--server",
        metavar="HOST:PORT",
        envvar="FREECELL_SERVER",
        help="The server to ask, or several with commas between. Default: none; the command does the work.",
    ),
    _option(
        "--timeout",
        type=SECONDS,
        default=30.0,
        envvar="FREECELL_CLIENT_TIMEOUT",
        help="How long to wait and retry, on top of any --time-limit. Default: 30.",
    ),
    _option(
        "--api-key", metavar="KEY", envvar="FREECELL_CLIENT_API_KEY", help="For a server that asks for one."
    ),
    _option("--tls", is_flag=True, envvar="FREECELL_CLIENT_TLS", help="Use TLS. Each --tls-* implies it."),
    _option("--tls-ca", type=_PEM_FILE, envvar="FREECELL_CLIENT_TLS_CA", help="The authorities to trust."),
    _option("--tls-cert", type=_PEM_FILE, envvar="FREECELL_CLIENT_TLS_CERT", help="A client certificate."),
    _option("--tls-key", type=_PEM_FILE, envvar="FREECELL_CLIENT_TLS_KEY", help="Its private key."),
    _option(
        "--tls-server-name",
        metavar="NAME",
        envvar="FREECELL_CLIENT_TLS_SERVER_NAME",
        help="The name in the server's certificate, if not its host.",
    ),
)


def with_client(*, searches: bool) -> Decorator:
    """Gives a command `client`. `searches` says whether it needs the solver, if it asks no server."""

    def connect(
        server: str | None,
        timeout: float,
        api_key: str | None,
        tls: bool,
        tls_ca: Path | None,
        tls_cert: Path | None,
        tls_key: Path | None,
        tls_server_name: str | None,
    ) -> freecell.Client:
        os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # or gRPC adds log lines of its own to our errors
        enter = click.get_current_context().with_resource
        wants_tls = any((tls, tls_ca, tls_cert, tls_key, tls_server_name))
        if server is None:
            if wants_tls:
                raise click.UsageError("TLS needs --server")
            return enter(_own_client(timeout, searches=searches))
        try:
            settings = freecell.TLS(ca=tls_ca, cert=tls_cert, key=tls_key, server_name=tls_server_name)
            client = enter(
                freecell.Client(server, tls=settings if wants_tls else None, api_key=api_key, timeout=timeout)
            )
        except ValueError as error:
            raise CommandError(str(error)) from error
        note_remote_server(_first_contact(client, server))
        return client

    def connect_and_note(**options: Any) -> freecell.Client:
        client = click.get_current_context().meta[_CLIENT] = connect(**options)
        return client

    return bundle("client", connect_and_note, *_OPTIONS)


def current_client() -> freecell.Client:
    """The one that the running command was given."""
    return cast(freecell.Client, click.get_current_context().meta[_CLIENT])


def _own_client(timeout: float, *, searches: bool) -> freecell.Client:
    """Its core serves only this user, so it has no caps on a budget."""
    from freecell_service.transports.in_process import InProcessClient

    sizes = from_environment("solver_threads", "search_memory")
    if searches:
        compile_solver()
    try:
        return InProcessClient(Settings(max_states=sys.maxsize, max_time=math.inf, **sizes), timeout)
    except (RuntimeError, MemoryError) as error:
        advice = "lower FREECELL_SOLVER_THREADS, or raise this process's limits"
        raise CommandError(f"cannot start: {str(error) or 'out of memory'}; {advice}") from error


def _first_contact(client: freecell.Client, server: str) -> freecell.GetServerInfoResponse:
    """A mistyped address should not cost the whole timeout, as a server that is slow or starting up may."""
    try:
        return client.get_server_info(timeout=_FIRST_CONTACT_SECONDS)
    except freecell.UnauthenticatedError as error:
        raise CommandError(f"{server} needs a key that it knows: see --api-key") from error
    except freecell.UnavailableError as error:
        if error.reason is None:
            raise CommandError(f"cannot reach {server}: {_cause(str(error))}") from error
    except freecell.FreeCellError:
        pass  # It is slow or busy.
    return client.get_server_info()


def _cause(details: str) -> str:
    """The gist of gRPC's long account of a failure to connect."""
    for pattern, cause in (
        ("connection refused", "connection refused; is `freecell serve` running there?"),
        ("resolv|dns", "the host name is not known"),
        ("hostname verification|peer name", "its certificate has another name; see --tls-server-name"),
        ("certificate_verify_failed", "its certificate is not trusted; see --tls-ca"),
        ("wrong_version_number", "it does not use TLS"),
        (
            "closed|reset|broken pipe",
            "it hung up; does it need --tls, or a client certificate that it trusts?",
        ),
    ):
        if re.search(pattern, details, re.IGNORECASE):
            return cause
    return " ".join(details.split())
