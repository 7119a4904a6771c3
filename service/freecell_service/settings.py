"""A server's settings and their defaults. It loads neither gRPC nor Numba, so `--help` can show them."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from freecell_service import cgroups

MOST_DEFAULT_MEMORY = 2 * 2**30
LAST_PORT = 65535


class SettingError(ValueError):
    """The server cannot start as asked. The message is one line for the operator."""


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        host, _, port = text.strip().rpartition(":")
        bracketed = host.startswith("[") and host.endswith("]")
        host = host[1:-1] if bracketed else host
        if not host or (":" in host and not bracketed) or not port.isdecimal() or int(port) > LAST_PORT:
            raise SettingError(f"{text!r} is not HOST:PORT, such as 127.0.0.1:50051 or [::]:50051")
        return cls(host, int(port))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def default_threads(process: Path = cgroups.THIS_PROCESS) -> int:
    """The CPUs that this process may use, or its lowest CPU limit if that is lower."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min([cpus, *cgroups.cpu_limits(process)]))


def default_memory(process: Path = cgroups.THIS_PROCESS) -> int:
    """2 GiB, or half of this process's lowest memory limit if that is lower."""
    return min([MOST_DEFAULT_MEMORY, *(limit // 2 for limit in cgroups.memory_limits(process))])


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field is a flag of `freecell serve`, which describes it. Times are in seconds, sizes in bytes."""

    listen: Address = Address("127.0.0.1", 50051)  # noqa: RUF009
    http_listen: Address | None = None
    metrics_listen: Address | None = None
    solver_threads: int = field(default_factory=default_threads)
    max_queue: int = 256
    search_memory: int = field(default_factory=default_memory)
    default_states: int = 5_000_000
    default_time: float = 10
    max_states: int = 20_000_000
    max_time: float = 60
    drain_time: float = 10
    http_keep_alive: float = 75
    max_connection_age: float | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    tls_client_ca: Path | None = None
    api_keys_file: Path | None = None
    cors_origin: tuple[str, ...] = ()
