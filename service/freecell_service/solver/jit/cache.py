"""Where the kernels' machine code is kept between runs. Losing it costs a compilation, and nothing worse.

A file starts with the digest of its name and its code, so a damaged or misplaced one is never run.
"""

import contextlib
import hashlib
import os
from itertools import chain
from pathlib import Path

from platformdirs import user_cache_dir

from freecell_service.solver.jit import target

_COMPILED_IN = ("solver/**/*.py", "game/*.py")  # Kernels take constants from the plain rules.
_DIGEST_BYTES = hashlib.sha256().digest_size


def _directory() -> Path:
    """Named after the processor and all that is compiled in, so that no file in it is ever stale."""
    package, digest = Path(__file__).parents[2], hashlib.sha256(target.DESCRIPTION.encode())
    for source in sorted(chain(*map(package.glob, _COMPILED_IN))):
        digest.update(source.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("freecell", appauthor=False)
    return Path(root, f"kernels-{digest.hexdigest()[:16]}")


CACHE_DIRECTORY = _directory()


def path_of(kernel: str, variant: str) -> Path:
    return CACHE_DIRECTORY / f"{kernel}-{hashlib.sha256(variant.encode()).hexdigest()[:16]}.o"


def read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    code = stored[_DIGEST_BYTES:]
    return code if stored[:_DIGEST_BYTES] == _digest(path, code) else None


def write(path: Path, code: bytes) -> None:
    """The file appears whole or not at all, whoever else writes it, and not at all in a read-only folder."""
    draft = path.with_suffix(f".{os.urandom(8).hex()}.tmp")
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(_digest(path, code) + code)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _digest(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(f"{path.parent.name}/{path.name}".encode() + code).digest()
