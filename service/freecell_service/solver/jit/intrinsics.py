"""Machine instructions that Numba has no name for. LLVM emulates those that a processor lacks."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from freecell_service.solver.jit.records import Array

WORD_BITS = 64
LANES = 32
"""A vector is this many 16-bit integers, held in registers."""

_I1, _I8, _I16, _I32, _I64 = map(ir.IntType, (1, 8, 16, 32, 64))
_BYTES, _WORDS = ir.VectorType(_I8, WORD_BITS), ir.VectorType(_I64, WORD_BITS)
_VECTOR, _WIDE_VECTOR = ir.VectorType(_I16, LANES), ir.VectorType(_I32, LANES)
_ZERO_IS_DEFINED = ir.Constant(_I1, 0)


class Vector(types.Type):  # type: ignore[misc]
    pass


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector_type: Vector) -> None:
        super().__init__(manager, vector_type, _VECTOR)


_vector = Vector("Vector")


def _instruction(result: Any, emit: Callable[..., Any]) -> Any:
    """A function for kernels, whose code is `emit(builder, *arguments)`.

    An array arrives as a function from an index to the address of that element or row.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        item_types, values = signature.args[0], cgutils.unpack_tuple(builder, values[0])
        arguments = [
            _addresses(context, builder, item_type, value) if isinstance(item_type, types.Array) else value
            for item_type, value in zip(item_types, values, strict=True)
        ]
        value = emit(builder, *arguments)
        return context.get_dummy_value() if result is types.none else value

    def typer(_: Any, *item_types: Any) -> Any:
        return result(types.StarArgTuple.from_types(item_types)), generate

    return intrinsic(typer)


def _addresses(context: Any, builder: Any, item_type: Any, value: Any) -> Callable[[Any], Any]:
    array = context.make_array(item_type)(context, builder, value)

    def address(index: Any) -> Any:
        indices = [index] + [index.type(0)] * (item_type.ndim - 1)
        checked = context.enable_boundscheck
        return cgutils.get_item_pointer(context, builder, item_type, array, indices, boundscheck=checked)

    return address


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _prefetch(builder: Any, array: Any, index: Any) -> None:
    for_reading, keep_close, as_data = _I32(0), _I32(3), _I32(1)
    address = builder.bitcast(array(index), cgutils.voidptr_t)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_reading, keep_close, as_data)


def _load(builder: Any, table: Any, row: Any) -> Any:
    return builder.load(builder.bitcast(table(row), _VECTOR.as_pointer()), align=2)


def _store(builder: Any, table: Any, row: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(table(row), _VECTOR.as_pointer()), align=2)


def _add_rows(builder: Any, vector: Any, table: Any, rows: Any, offset: Any) -> Any:
    for row in cgutils.unpack_tuple(builder, rows):
        vector = builder.add(vector, _load(builder, table, builder.add(row, offset)))
    return vector


def _rectified_dot(builder: Any, vector: Any, weights: Any) -> Any:
    zero = _VECTOR(None)
    rectified = builder.select(builder.icmp_signed(">", vector, zero), vector, zero)
    products = builder.mul(builder.sext(rectified, _WIDE_VECTOR), builder.sext(weights, _WIDE_VECTOR))
    total = _call(builder, f"llvm.vector.reduce.add.v{LANES}i32", _I32, products)
    return builder.sext(total, _I64)


def _transpose(builder: Any, array: Any, words: Any) -> None:
    result = _BYTES(None)
    for place, word in enumerate(cgutils.unpack_tuple(builder, words)):
        bits = builder.bitcast(word, ir.VectorType(_I1, WORD_BITS))
        result = builder.or_(result, builder.select(bits, _BYTES([1 << place] * WORD_BITS), _BYTES(None)))
    builder.store(result, builder.bitcast(array(_I64(0)), _BYTES.as_pointer()), align=1)


def _mirror(builder: Any, result: Any, matrix: Any) -> None:
    """Swaps the two squares off the diagonal, then does so within each quarter, and so on."""

    def pick(first: Any, second: Any, rows: list[int]) -> Any:
        return builder.shuffle_vector(first, second, ir.VectorType(_I32, len(rows))(rows))

    words = builder.load(builder.bitcast(matrix(_I64(0)), _WORDS.as_pointer()), align=8)
    for size in (32, 16, 8, 4, 2, 1):
        even = [row for row in range(WORD_BITS) if not row & size]
        odd = [row + size for row in even]
        upper, lower = pick(words, words, even), pick(words, words, odd)
        shift, mask = (upper.type([value] * len(even)) for value in (size, sum(1 << bit for bit in even)))
        change = builder.and_(builder.xor(builder.lshr(upper, shift), lower), mask)
        upper, lower = builder.xor(upper, builder.shl(change, shift)), builder.xor(lower, change)
        words = pick(upper, lower, [(even + odd).index(row) for row in range(WORD_BITS)])
    builder.store(words, builder.bitcast(result(_I64(0)), _WORDS.as_pointer()), align=8)


signed = cast(Callable[[Any], int], np.int64)
"""Kernels compute in 64 signed bits; arrays hold narrower integers."""
unsigned = cast(Callable[[Any], int], np.uint64)
"""As an index, spares the check for counting from the end."""

count_ones: Callable[[int], int] = _instruction(types.int64, ir.IRBuilder.ctpop)
trailing_zeros: Callable[[int], int] = _instruction(
    types.int64, lambda builder, word: builder.cttz(word, _ZERO_IS_DEFINED)
)
leading_zeros: Callable[[int], int] = _instruction(
    types.int64, lambda builder, word: builder.ctlz(word, _ZERO_IS_DEFINED)
)
wrapping_multiply: Callable[[int, int], int] = _instruction(types.int64, ir.IRBuilder.mul)
transpose: Callable[[Array, tuple[int, ...]], None] = _instruction(types.none, _transpose)
"""Fills `WORD_BITS` bytes: bit k of byte n is bit n of word k."""
mirror: Callable[[Array, Array], None] = _instruction(types.none, _mirror)
"""Fills `WORD_BITS` words from as many others: bit k of word n is bit n of their word k."""
prefetch: Callable[[Array, int], None] = _instruction(types.none, _prefetch)
"""Starts to bring an element into the cache."""

zero_vector: Callable[[], Vector] = _instruction(_vector, lambda builder: _VECTOR(None))
load: Callable[[Array, int], Vector] = _instruction(_vector, _load)
"""A row of a table with `LANES` columns."""
store: Callable[[Array, int, Vector], None] = _instruction(types.none, _store)
add: Callable[[Vector, Vector], Vector] = _instruction(_vector, ir.IRBuilder.add)
add_rows: Callable[[Vector, Array, tuple[int, ...], int], Vector] = _instruction(_vector, _add_rows)
"""Adds some rows of a table, each moved on by an offset, to a vector."""
rectified_dot: Callable[[Vector, Vector], int] = _instruction(types.int64, _rectified_dot)
"""The dot product of a vector's positive lanes with some weights."""
