"""The limits that Linux's control groups, v1 or v2, put on a process. Every enclosing group counts."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

THIS_PROCESS = Path("/proc/self")


def cpu_limits(process: Path) -> Iterator[int]:
    """In whole CPUs, rounded down."""
    for group in _groups(process, "cpu"):
        match _numbers(group, "cpu.max") or _numbers(group, "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                yield quota // period


def memory_limits(process: Path) -> Iterator[int]:
    """In bytes."""
    for group in _groups(process, "memory"):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            yield from _numbers(group, name)


def _groups(process: Path, controller: str) -> Iterator[Path]:
    """The folders of the process's own group and of those above it, as far up as is mounted."""
    for line in _read(process / "cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        own = PurePosixPath(path)
        for top, folder in _mounts(process, controller if controllers else None):
            yield folder
            if own.is_relative_to(top):
                below = own.relative_to(top)
                yield from (folder / group for group in (below, *below.parents))


def _mounts(process: Path, controller: str | None) -> Iterator[tuple[str, Path]]:
    """The group at the top of each mount of a v1 controller, or with `None` of v2, and its folder."""
    for line in _read(process / "mountinfo").splitlines():
        _, _, _, top, folder, *_, kind, _, options = line.split(" ")
        if (kind == "cgroup" and controller in options.split(",")) if controller else kind == "cgroup2":
            yield _unescaped(top), Path(_unescaped(folder))


def _unescaped(path: str) -> str:
    return path.replace(r"\040", " ").replace(r"\134", "\\")


def _numbers(group: Path, *names: str) -> list[int]:
    """The numbers in a group's files; none if the files are missing or say "max" (v2) or -1 (v1)."""
    words = [word for name in names for word in _read(group / name).split()]
    return [int(word) for word in words] if all(word.isdecimal() for word in words) else []


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="surrogateescape")
    except OSError:
        return ""
