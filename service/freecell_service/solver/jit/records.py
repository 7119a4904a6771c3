"""Mutable structures that Python allocates and kernels receive as a single pointer."""

import functools
import mmap
from contextlib import suppress
from typing import Annotated, Any, Self, TypeAlias, cast, get_args, get_origin

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]

LANES = -1
"""In a shape, it stands for the `lanes` of the outermost record: the width of its vectors."""

_CACHE_LINE = 64


class Record:
    """Declares a NumPy record. Each field is an `int` (of 64 bits), another `Record`, or one of

    Annotated[int, dtype]
    Annotated[Array, dtype or Record, *shape]
    """

    lanes = 0

    @classmethod
    @functools.cache  # Every call of a kernel compares dtypes, which is quick only for the same object.
    def dtype(cls, lanes: int = 0) -> np.dtype[np.void]:
        """A part that fills a cache line starts on one, so that none of its vectors lies across two."""
        item_types = [_dtype_of(item_type, lanes or cls.lanes) for item_type in cls.__annotations__.values()]
        offsets, end = [], 0
        for item_type in item_types:
            offsets.append(end + -end % _alignment_of(item_type))
            end = offsets[-1] + item_type.itemsize
        size = end + -end % max(map(_alignment_of, item_types))
        names = list(cls.__annotations__)
        return np.dtype(
            {"names": names, "formats": item_types, "offsets": offsets, "itemsize": size}, align=True
        )

    @classmethod
    def inside(cls, box: Array) -> Self:
        """The one record of an array, with its fields as attributes."""
        return cast(Self, box.view(np.recarray)[0])


def zeros(length: int, dtype: DTypeLike) -> Array:
    """An array straight from the system: it takes memory only as it is written, and frees it all."""
    pages = mmap.mmap(-1, length * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    if hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):  # the system was built without huge pages
            pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, dtype)


def _alignment_of(item_type: np.dtype[Any]) -> int:
    return _CACHE_LINE if item_type.itemsize >= _CACHE_LINE else item_type.alignment


def _dtype_of(item_type: Any, lanes: int) -> np.dtype[Any]:
    if get_origin(item_type) is Annotated:
        _, element, *shape = get_args(item_type)
        return np.dtype(
            (_dtype_of(element, lanes), tuple(lanes if size == LANES else size for size in shape))
        )
    if issubclass(item_type, Record):
        return cast(np.dtype[Any], item_type.dtype(lanes))
    return np.dtype(np.int64 if item_type is int else item_type)
