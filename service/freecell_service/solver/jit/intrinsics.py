"""What kernels can do that Python has no words for. LLVM emulates the instructions that a processor lacks."""

# mypy: disable-error-code="empty-body"

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from freecell_service.solver.jit.decorators import inline, instruction
from freecell_service.solver.jit.records import Array

WORD_BITS = 64
_WORK_PER_TURN = 512

signed = cast(Callable[[Any], int], np.int64)
"""Kernels compute in 64 signed bits; arrays hold narrower integers."""
unsigned = cast(Callable[[Any], int], np.uint64)
"""As an index, spares the check for counting from the end."""


class Vector:
    """A row of a table of 16-bit integers, held in registers. The table must be a field of a record."""


@instruction
def count_ones(word: int) -> int: ...


@instruction
def trailing_zeros(word: int) -> int: ...


@instruction
def leading_zeros(word: int) -> int: ...


@instruction
def wrapping_multiply(word: int, other: int) -> int: ...


@instruction
def transpose(result: Array, words: tuple[int, ...]) -> None:
    """Fills `WORD_BITS` bytes: bit k of byte n is bit n of word k."""


@instruction
def matching(array: Array, value: int) -> int:
    """Of `WORD_BITS` bytes, a bit for each that has this value."""


@instruction
def repaint(result: Array, array: Array, chosen: int, value: int) -> None:
    """Copies `WORD_BITS` bytes, but gives this value to those whose bits are chosen."""


@instruction
def mirror(result: Array, words: Array) -> None:
    """Fills `WORD_BITS` words from as many others: bit k of word n is bit n of their word k."""


@instruction
def prefetch(array: Array, index: int) -> None:
    """Starts to bring an element into the cache."""


@instruction
def zero_vector(table: Array) -> Vector:
    """As wide as the table's rows."""


@instruction
def load(table: Array, row: int) -> Vector: ...


@instruction
def store(table: Array, row: int, vector: Vector) -> None: ...


@instruction
def add(vector: Vector, other: Vector) -> Vector: ...


@instruction
def add_rows(vector: Vector, table: Array, rows: tuple[int, ...], offset: int) -> Vector:
    """Adds some rows of a table, each moved on by an offset, to a vector."""


@instruction
def rectified_dot(vector: Vector, weights: Vector) -> int:
    """The dot product of a vector's positive lanes with some weights."""


@instruction
def yield_processor() -> None: ...


@inline
def let_others_run(work_done: int) -> None:
    """Linux can leave a thread that has just woken, such as the server's, behind a search for a tick."""
    if work_done % _WORK_PER_TURN == _WORK_PER_TURN - 1:
        yield_processor()
