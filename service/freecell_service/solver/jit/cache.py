"""Where the kernels' machine code is kept between runs. Losing it costs a compilation, and nothing worse."""

import contextlib
import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, registry, serialize
from numba.misc.appdirs import user_cache_dir

_COMPILED_IN = ("solver/**/*.py", "game/*.py")  # Kernels take constants from the plain rules.
_DIGEST_BYTES = hashlib.sha256().digest_size


def _directory() -> Path:
    """Named after the CPU and all that is compiled in, since Numba itself misses edits to other files."""
    package = Path(__file__).parents[2]
    cpu = registry.cpu_target.target_context.codegen().magic_tuple()
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {numba.config.BOUNDSCHECK} {cpu}".encode())
    for source in sorted(chain(*map(package.glob, _COMPILED_IN))):
        digest.update(source.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("freecell", appauthor=False)
    return Path(root, f"kernels-{digest.hexdigest()[:16]}")


CACHE_DIRECTORY = _directory()


class _CheckedFiles:
    """A file for each compiled form of a kernel, which starts with the digest of the rest.

    Numba's own files are unpickled unchecked, and a damaged one crashes the process.
    """

    def __init__(self, kernel: str) -> None:
        self._kernel = kernel

    def load(self, key: object) -> object:
        """None if the file is damaged, so that the kernel is compiled and saved again."""
        stored = self._path(key).read_bytes()
        digest, code = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
        return pickle.loads(code) if hashlib.sha256(code).digest() == digest else None

    def save(self, key: object, compiled: object) -> None:
        code = serialize.dumps(compiled)
        draft = CACHE_DIRECTORY / f"{uuid.uuid4()}.tmp"
        try:
            draft.write_bytes(hashlib.sha256(code).digest() + code)
            draft.replace(self._path(key))
        finally:
            draft.unlink(missing_ok=True)

    def _path(self, key: object) -> Path:
        return CACHE_DIRECTORY / f"{self._kernel}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"


class _Locator(caching.UserWideCacheLocator):  # type: ignore[misc]
    def get_cache_path(self) -> str:
        return str(CACHE_DIRECTORY)

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> "_Locator":
        """Unlike Numba's locators, accepts a read-only directory, such as a container image's."""
        return cls(py_func, py_file)


class _Storage(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Storage

    def __init__(self, kernel: Callable[..., Any]) -> None:
        super().__init__(kernel)
        self._cache_file = _CheckedFiles(f"{kernel.__module__.rpartition('.')[2]}.{kernel.__name__}")

    def _guard_against_spurious_io_errors(self) -> contextlib.suppress:
        return contextlib.suppress(OSError)
