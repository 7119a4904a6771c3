"""What the ports have in common: binding an address, and sharing the process's limit of open files."""

import errno
import os
import socket
import sys
from contextlib import suppress
from typing import NamedTuple

from freecell_service.settings import Address, SettingError, Settings

MAX_HTTP_CONNECTIONS = 4096
MOST_FILES = 65_536
RESERVED_FILES = 128
"""For the metrics port, the page's files, the solver's cache and Python itself."""

_BACKLOG = 2048


class ConnectionCaps(NamedTuple):
    http: int
    grpc: int


def connection_caps(settings: Settings) -> ConnectionCaps:
    """So many connections fit at once, so that a flood on one port leaves room for the others."""
    files = _raise_file_limit()
    files -= min(RESERVED_FILES, files // 2)
    http = min(MAX_HTTP_CONNECTIONS, files // 2)
    return ConnectionCaps(http, files - http if settings.http_listen else files)


def _raise_file_limit() -> int:
    """A process may raise its own soft limit, which is usually 1,024, as far as its hard limit."""
    if sys.platform == "win32":
        return MOST_FILES
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, MOST_FILES)
    if 0 < soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return wanted
    return soft if soft > 0 else MOST_FILES


def bind(address: Address) -> list[socket.socket]:
    """A listening socket for each of the host's addresses that this machine has. `[::]` takes IPv4 too."""
    listeners: list[socket.socket] = []
    try:
        choices = dict.fromkeys(socket.getaddrinfo(*address, type=socket.SOCK_STREAM))
        for index, (family, *_, (host, port, *scope)) in enumerate(choices, 1):
            target = (host, listeners[0].getsockname()[1] if listeners else port, *scope)
            both = host == "::" and socket.has_dualstack_ipv6()
            try:
                listeners.append(
                    socket.create_server(target, family=family, backlog=_BACKLOG, dualstack_ipv6=both)
                )
            except OSError as error:
                if error.errno == errno.EADDRINUSE or (index == len(choices) and not listeners):
                    raise
    except (OSError, UnicodeError) as error:
        for listener in listeners:
            listener.close()
        raise cannot_listen(address, error) from error
    return listeners


def cannot_listen(address: Address, error: OSError | UnicodeError) -> SettingError:
    if isinstance(error, socket.gaierror | UnicodeError):
        cause = "the host is not known"
    elif error.errno == errno.EADDRINUSE:
        cause = "the port is already in use"
    else:
        cause = os.strerror(error.errno or errno.EINVAL).lower()
    return SettingError(f"cannot listen on {address}: {cause}")
