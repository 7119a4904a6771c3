"""Calling machine code from Python. Every argument travels as one word: an array as its object's address."""

import ctypes
import threading
from collections.abc import Callable, Hashable
from typing import Any, ClassVar, get_args

import numpy as np
from llvmlite import binding

from freecell_service.solver.jit import cache
from freecell_service.solver.jit.target import SYMBOL, target_machine

_Code = Callable[[object, object, object], int]

# Numba's convention: the result is a status, and the arguments follow places for the value and for an error.
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
_RESULT = ctypes.c_int64 * 4
_LOADING = threading.Lock()


class EntryPoint:
    """Loads or compiles a kernel when it is first called, and again for arrays of other types."""

    every: ClassVar[list["EntryPoint"]] = []

    def __init__(self, function: Callable[..., Any]) -> None:
        self.every.append(self)
        self._function = function
        self._codes: dict[Hashable, _Code] = {}
        self._engines: list[object] = []  # They own the code's memory.
        self._returns = function.__annotations__["return"]
        self._values = len(get_args(self._returns))

    def __call__(self, *arguments: Any) -> Any:
        words: list[int] = []
        types: list[Hashable] = []
        for argument in arguments:
            for part in argument if isinstance(argument, tuple) else (argument,):
                if isinstance(part, np.ndarray):
                    words.append(id(part))
                    types.append((part.dtype, part.ndim, part.flags.c_contiguous))
                else:
                    words.append(part)
                    types.append(None)
        code = self._codes.get(key := tuple(types)) or self._load(key, arguments)
        result = _RESULT()
        if code(result, _RESULT(), (ctypes.c_int64 * len(words))(*words)) > 0:
            raise IndexError(f"{self._function.__name__} went past the end of an array")
        if self._values:
            return tuple(result[: self._values])
        return None if self._returns is None else result[0]

    @property
    def is_cached(self) -> bool:
        """Whether its code is there and whole, for some types of arrays."""
        return any(map(cache.read, cache.CACHE_DIRECTORY.glob(f"{self._function.__name__}-*.o")))

    def _load(self, types: tuple[Hashable, ...], arguments: tuple[Any, ...]) -> _Code:
        with _LOADING:
            if types not in self._codes:
                engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())
                engine.add_object_file(binding.ObjectFileRef.from_data(self._object_file(types, arguments)))
                engine.finalize_object()
                self._engines.append(engine)
                self._codes[types] = _SIGNATURE(engine.get_function_address(SYMBOL))
            return self._codes[types]

    def _object_file(self, types: tuple[Any, ...], arguments: tuple[Any, ...]) -> bytes:
        variant = [each and (each[0].str, each[0].names, *each[1:]) for each in types]
        path = cache.path_of(self._function.__name__, repr((self._function.__module__, variant)))
        if (code := cache.read(path)) is None:
            from freecell_service.solver.jit.compiler import compile_entry_point

            cache.write(path, code := compile_entry_point(self._function, arguments))
        return code
