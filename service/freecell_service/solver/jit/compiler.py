"""From Python to an object file. Numba translates each kernel, and LLVM optimises an entry point as a whole.

Left to itself, Numba would optimise every function, and again inside each of its callers, up to the top.
`_Translation` stops that, and is the one place that relies on Numba's insides.
"""

import functools
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numba
import numpy as np
from llvmlite import binding
from numba import types
from numba.core import codegen, compiler, registry
from numba.extending import typeof_impl

from freecell_service.solver.jit import instructions
from freecell_service.solver.jit.decorators import Helper, Instruction
from freecell_service.solver.jit.target import SYMBOL, target_machine

njit = numba.njit
"""For tests and training. Its functions can call helpers, now that this module has taught Numba of them."""

# Without Numba's runtime a kernel cannot allocate, and passing an array costs no reference counting.
_OPTIONS = {
    "nopython": True,
    "_nrt": False,
    "no_rewrites": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
}
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Numba makes millions of objects, and looking for garbage among them takes a tenth of its time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@_collecting_seldom()
def compile_entry_point(function: Callable[..., Any], examples: tuple[Any, ...]) -> bytes:
    """Machine code that calls a kernel with arguments like these, given the address of their words."""
    kernel, read = Helper(function), instructions.reader_of(numba.typeof(tuple(map(_widened, examples))))
    main = _Translator(lambda address: kernel(*read(address)))
    main.compile((types.int64,))
    [result] = main.overloads.values()
    module, machine = result.library._get_module_for_linking(), target_machine()
    for each in (*module.functions, *module.global_variables):
        if not each.is_declaration:
            each.linkage = binding.Linkage.internal
    exported = module.get_function(result.fndesc.mangled_name)
    exported.name, exported.linkage = SYMBOL, binding.Linkage.external
    builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    return bytes(machine.emit_object(module))


def _widened(example: Any) -> Any:
    return example if isinstance(example, np.ndarray | tuple) else np.int64(example)


@typeof_impl.register(Helper)  # type: ignore[untyped-decorator]
def _type_of(helper: Helper, _: object) -> Any:
    context, function = registry.cpu_target.typing_context, _for_numba(helper)
    context.refresh()  # The function may be newer than the translation that asks for it.
    return context.resolve_value_type(function)


@functools.cache
def _for_numba(helper: Helper) -> Any:
    if isinstance(helper, Instruction):
        return instructions.implement(helper.function)
    return _Translator(helper.function, forceinline=helper.is_inlined)


class _Translation(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A kernel's LLVM code, which never becomes machine code of its own."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> "_Translation":
        """Numba asks for this only to call `set_env`."""
        return self

    def set_env(self, name: str, environment: Any) -> None:
        """Without machine code there is no place for it, and kernels use no Python objects."""

    def _get_module_for_linking(self) -> Any:
        module = self._final_module.clone()
        for library in self._callees:
            is_ours = isinstance(library, _Translation)
            module.link_in(library._final_module if is_ours else library._get_module_for_linking(), True)
        for function in module.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                function.linkage = binding.Linkage.linkonce_odr  # copies merge, and unused ones vanish
        return module

    @functools.cached_property
    def _callees(self) -> dict[Any, None]:
        """Direct and indirect, callers first: the linker leaves out what nothing has asked for yet."""
        found: dict[Any, None] = {}
        for library in self._linking_libraries:
            for callee in (library, *getattr(library, "_callees", ())):
                found.pop(callee, None)
                found[callee] = None
        return found


class _Pipeline(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Translation(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _Translator(registry.CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Any, **options: Any) -> None:
        super().__init__(function, targetoptions=_OPTIONS | options, pipeline_class=_Pipeline)

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """Numba would translate it again for every constant that it is given."""
        return super().get_call_template([types.unliteral(item_type) for item_type in arguments], keywords)
