"""All that touches the insides of Numba and LLVM. It knows nothing of FreeCell, and imports nothing of ours.

A *kernel* is a function that is compiled to machine code. Kernels trust their input, allocate nothing, and
write only to their arguments.
"""
