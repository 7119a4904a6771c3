"""The processor that kernels are compiled for: this one, unless Numba's usual variables name another."""

import os
from typing import Any

from llvmlite import binding

SYMBOL = "entry_point"
"""The one name that a kernel's object file exports."""

binding.initialize_native_target()
binding.initialize_native_asmprinter()

_NAME = os.environ.get("NUMBA_CPU_NAME") or binding.get_host_cpu_name()
_FEATURES = os.environ.get("NUMBA_CPU_FEATURES", binding.get_host_cpu_features().flatten())
CHECKS_BOUNDS = os.environ.get("NUMBA_BOUNDSCHECK") == "1"
DESCRIPTION = f"{binding.get_process_triple()} {_NAME} {_FEATURES} {CHECKS_BOUNDS} {object.__basicsize__}"
"""All that the machine code depends on, other than its source."""


def target_machine() -> Any:
    target = binding.Target.from_triple(binding.get_process_triple())
    return target.create_target_machine(_NAME, _FEATURES, opt=3, codemodel="jitdefault", jit=True)
