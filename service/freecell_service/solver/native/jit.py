"""How kernels are compiled, and where the machine code is kept between runs."""

import contextlib
import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching
from numba.misc.appdirs import user_cache_dir

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Without Numba's runtime a kernel cannot allocate, and passing an array costs no reference counting.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inline(function: _Function) -> _Function:
    """Compiles a helper that only other kernels can call, into each of them."""
    return cast(_Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def routine(function: _Function) -> _Function:
    """Like `inline`, for a helper too large or too seldom used to be worth copying."""
    return cast(_Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def entry_point(function: _Function) -> _Function:
    """Compiles a kernel that Python calls. It releases the GIL, and its machine code is kept on disk."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = _Cache(function)
    return cast(_Function, dispatcher)


def _cache_directory() -> Path:
    """Named after everything that is compiled in, since Numba itself misses edits to other files."""
    package = Path(__file__).parents[2]
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in [*sorted(package.glob("solver/*/*.py")), package / "game" / "deals.py"]:
        digest.update(source.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_dir("freecell", appauthor=False)
    return Path(root, f"kernels-{digest.hexdigest()[:16]}")


CACHE_DIRECTORY = _cache_directory()


class _Locator(caching.UserWideCacheLocator):  # type: ignore[misc]
    def get_cache_path(self) -> str:
        return str(CACHE_DIRECTORY)

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> "_Locator":
        """Unlike Numba's locators, accepts a read-only directory, such as a container image's."""
        return cls(py_func, py_file)


class _Storage(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A directory that cannot be used costs a compilation at each start, and nothing worse."""

    _impl_class = _Storage

    def _guard_against_spurious_io_errors(self) -> contextlib.suppress:
        return contextlib.suppress(OSError)
