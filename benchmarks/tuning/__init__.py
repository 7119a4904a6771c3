"""Makes the solver's weights by self-play: `python -m benchmarks.tuning`. It needs only Numba and NumPy."""
