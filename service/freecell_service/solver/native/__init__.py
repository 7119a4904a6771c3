"""What the kernels need of Numba and LLVM. Nothing here knows about FreeCell."""
