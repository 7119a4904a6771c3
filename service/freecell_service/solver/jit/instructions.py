"""The LLVM code of each of the `intrinsics`, under the same name, and of reading an entry point's arguments.

Each function takes a builder, and then the intrinsic's arguments. An array arrives as a `_Places`.
"""

import functools
import itertools
import sys
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model
from numba.np.arrayobj import populate_array

from freecell_service.solver.jit.intrinsics import WORD_BITS, Vector

_I1, _I8, _I16, _I32, _I64 = map(ir.IntType, (1, 8, 16, 32, 64))
_BITS, _BYTES, _WORDS = (ir.VectorType(each, WORD_BITS) for each in (_I1, _I8, _I64))
_ZERO_IS_DEFINED = ir.Constant(_I1, 0)

# NumPy's PyArrayObject, whose layout its C interface fixes: after the header, `data`, `nd`, and so on.
_WORD_BYTES = WORD_BITS // 8
_DATA, _, _SHAPE, _STRIDES = range(
    object.__basicsize__ // _WORD_BYTES, object.__basicsize__ // _WORD_BYTES + 4
)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"Vector({lanes})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector_type: _VectorType) -> None:
        super().__init__(manager, vector_type, ir.VectorType(_I16, vector_type.lanes))


def _result_type(annotation: object, arguments: Any) -> Any:
    """A vector is as wide as the first argument, which is a vector or a table."""
    if annotation is not Vector:
        return types.int64 if annotation else types.none
    return arguments[0] if isinstance(arguments[0], _VectorType) else _VectorType(arguments[0].shape[-1])


def implement(declaration: Callable[..., Any]) -> Any:
    """One of the intrinsics, as a function that Numba can call."""
    emit, annotation = globals()[declaration.__name__], declaration.__annotations__["return"]

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        item_types, values = signature.args[0], cgutils.unpack_tuple(builder, values[0])
        arguments = [
            _Places(context, builder, item_type, value) if isinstance(item_type, types.Array) else value
            for item_type, value in zip(item_types, values, strict=True)
        ]
        value = emit(builder, *arguments)
        return value if annotation else context.get_dummy_value()

    def typer(_: Any, *item_types: Any) -> Any:
        return _result_type(annotation, item_types)(types.StarArgTuple.from_types(item_types)), generate

    return intrinsic(typer)


def reader_of(arguments: Any) -> Any:
    """A function for kernels, which makes a tuple of this type from the words at an address."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = (_word(builder, values[0], index) for index in itertools.count())

        def read(item_type: Any) -> Any:
            if isinstance(item_type, types.BaseTuple):
                return context.make_tuple(builder, item_type, list(map(read, item_type)))
            is_array = isinstance(item_type, types.Array)
            return _array(context, builder, item_type, next(words)) if is_array else next(words)

        return read(arguments)

    return intrinsic(lambda _, address: (arguments(address), generate))


def _word(builder: Any, address: Any, index: int) -> Any:
    return builder.load(builder.gep(builder.inttoptr(address, _I64.as_pointer()), [_I64(index)]))


def _array(context: Any, builder: Any, item_type: Any, address: Any) -> Any:
    array, axes = context.make_array(item_type)(context, builder), range(item_type.ndim)
    data, shape, strides = (_word(builder, address, field) for field in (_DATA, _SHAPE, _STRIDES))
    populate_array(
        array,
        data=builder.inttoptr(data, array.data.type),
        shape=[_word(builder, shape, axis) for axis in axes],
        strides=[_word(builder, strides, axis) for axis in axes],
        itemsize=context.get_abi_sizeof(context.get_data_type(item_type.dtype)),
        meminfo=None,
    )
    return array._getvalue()


class _Places:
    """An array. Calling it with an index gives the address of that element or row."""

    def __init__(self, context: Any, builder: Any, item_type: Any, value: Any) -> None:
        self._item_type, self._checked = item_type, context.enable_boundscheck
        array = context.make_array(item_type)(context, builder, value)
        self._address = functools.partial(cgutils.get_item_pointer, context, builder, item_type, array)

    def __call__(self, index: Any) -> Any:
        return self._address(
            [index] + [index.type(0)] * (self._item_type.ndim - 1), boundscheck=self._checked
        )

    @property
    def row_type(self) -> Any:
        return ir.VectorType(_I16, self._item_type.shape[-1])


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def prefetch(builder: Any, array: Any, index: Any) -> None:
    for_reading, keep_close, as_data = _I32(0), _I32(3), _I32(1)
    address = builder.bitcast(array(index), cgutils.voidptr_t)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_reading, keep_close, as_data)


def load(builder: Any, table: Any, row: Any) -> Any:
    return builder.load(builder.bitcast(table(row), table.row_type.as_pointer()), align=2)


def store(builder: Any, table: Any, row: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(table(row), table.row_type.as_pointer()), align=2)


def add_rows(builder: Any, vector: Any, table: Any, rows: Any, offset: Any) -> Any:
    for row in cgutils.unpack_tuple(builder, rows):
        vector = builder.add(vector, load(builder, table, builder.add(row, offset)))
    return vector


def rectified_dot(builder: Any, vector: Any, weights: Any) -> Any:
    zero, wide = vector.type(None), ir.VectorType(_I32, vector.type.count)
    rectified = builder.select(builder.icmp_signed(">", vector, zero), vector, zero)
    products = builder.mul(builder.sext(rectified, wide), builder.sext(weights, wide))
    total = _call(builder, f"llvm.vector.reduce.add.v{wide.count}i32", _I32, products)
    return builder.sext(total, _I64)


def transpose(builder: Any, array: Any, words: Any) -> None:
    result = _BYTES(None)
    for place, word in enumerate(cgutils.unpack_tuple(builder, words)):
        bits = builder.bitcast(word, _BITS)
        result = builder.or_(result, builder.select(bits, _BYTES([1 << place] * WORD_BITS), _BYTES(None)))
    builder.store(result, _bytes_of(builder, array), align=1)


def matching(builder: Any, array: Any, value: Any) -> Any:
    bytes_ = builder.load(_bytes_of(builder, array), align=1)
    return builder.bitcast(builder.icmp_unsigned("==", bytes_, _in_every_byte(builder, value)), _I64)


def repaint(builder: Any, result: Any, array: Any, chosen: Any, value: Any) -> None:
    old, new = builder.load(_bytes_of(builder, array), align=1), _in_every_byte(builder, value)
    builder.store(
        builder.select(builder.bitcast(chosen, _BITS), new, old), _bytes_of(builder, result), align=1
    )


def _bytes_of(builder: Any, array: Any) -> Any:
    return builder.bitcast(array(_I64(0)), _BYTES.as_pointer())


def _in_every_byte(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_BYTES(None), builder.trunc(value, _I8), _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, WORD_BITS)(None))


def mirror(builder: Any, result: Any, matrix: Any) -> None:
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


count_ones, wrapping_multiply, add = ir.IRBuilder.ctpop, ir.IRBuilder.mul, ir.IRBuilder.add


def trailing_zeros(builder: Any, word: Any) -> Any:
    return builder.cttz(word, _ZERO_IS_DEFINED)


def leading_zeros(builder: Any, word: Any) -> Any:
    return builder.ctlz(word, _ZERO_IS_DEFINED)


def zero_vector(builder: Any, table: Any) -> Any:
    return table.row_type(None)


def yield_processor(builder: Any) -> None:
    if sys.platform == "linux":
        _call(builder, "sched_yield", _I32)
