"""How a function is marked as a kernel."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar, cast

from freecell_service.solver.jit.calling import EntryPoint

_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class Helper:
    """A kernel that only other kernels can call."""

    function: Callable[..., Any]
    is_inlined: bool = True

    def __call__(self, *arguments: object) -> NoReturn:
        raise TypeError(f"only a kernel can call {self.function.__name__}")


class Instruction(Helper):
    """A helper without a body. Its namesake in `instructions` writes its LLVM code."""


def inline(function: _Function) -> _Function:
    """A helper that is compiled into each of its callers."""
    return cast(_Function, Helper(function))


def routine(function: _Function) -> _Function:
    """A helper too large or too seldom used to be worth copying."""
    return cast(_Function, Helper(function, is_inlined=False))


def instruction(function: _Function) -> _Function:
    return cast(_Function, Instruction(function))


def entry_point(function: _Function) -> _Function:
    """A kernel that Python calls. It releases the GIL, and its machine code is kept on disk.

    It takes integers, arrays and named tuples of arrays. It returns None, an integer or a tuple of integers,
    as its annotation says.
    """
    return cast(_Function, EntryPoint(function))
