"""All that touches Numba and LLVM. It knows nothing of FreeCell, and imports nothing of ours.

A *kernel* is a function that is compiled to machine code. Kernels trust their input, allocate nothing, and
write only to their arguments.

Only `compiler` and `instructions` import Numba, and they are loaded only if the cache lacks some code.
"""
