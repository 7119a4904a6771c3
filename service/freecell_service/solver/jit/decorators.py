"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from freecell_service.solver.jit.cache import KernelCache
from freecell_service.solver.jit.compiler import EntryCompiler, Helper

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Without Numba's runtime a kernel cannot allocate, and passing an array costs no reference counting.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inline(function: _Function) -> _Function:
    """Compiles a helper that only other kernels can call, into each of them."""
    return cast(_Function, Helper(function, forceinline=True, **_OPTIONS))


def routine(function: _Function) -> _Function:
    """Like `inline`, for a helper too large or too seldom used to be worth copying."""
    return cast(_Function, Helper(function, **_OPTIONS))


def entry_point(function: _Function) -> _Function:
    """Compiles a kernel that Python calls. It releases the GIL, and its machine code is kept on disk."""
    dispatcher = numba.njit(nogil=True, pipeline_class=EntryCompiler, **_OPTIONS)(function)
    dispatcher._cache = KernelCache(function)
    return cast(_Function, dispatcher)
