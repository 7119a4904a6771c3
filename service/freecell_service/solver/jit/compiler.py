"""Compiling in one pass. Numba optimises every function, and again inside each of its callers, up to the top.

Here a helper is only translated. An entry point gathers the helpers that it needs, and optimises them once.
"""

import functools
from typing import Any

from llvmlite import binding
from numba import types
from numba.core import codegen, compiler, registry


class _HelperCode(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A helper's LLVM code, which never becomes machine code of its own."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> "_HelperCode":
        """Numba asks for this only to call `set_env`."""
        return self

    def set_env(self, name: str, environment: Any) -> None:
        """Without machine code there is no place for it, and kernels use no Python objects."""

    def _get_module_for_linking(self) -> Any:
        module = self._final_module.clone()
        for library in self._callees:
            is_helper = isinstance(library, _HelperCode)
            part = library._final_module if is_helper else library._get_module_for_linking()
            module.link_in(part, preserve=True)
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


class _EntryCode(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """Numba first inlines all the raw code, to find reference counts to prune. Kernels have none."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _HelperCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _HelperCode(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class EntryCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _EntryCode(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class Helper(registry.CPUDispatcher):  # type: ignore[misc]
    """A kernel that only other kernels can call."""

    def __init__(self, function: Any, **options: Any) -> None:
        options |= {"nopython": True, "no_cpython_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_HelperCompiler)

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """Numba would compile it again for every constant that it is given."""
        return super().get_call_template([types.unliteral(item_type) for item_type in arguments], keywords)
