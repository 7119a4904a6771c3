"""Makes the solver's weights by self-play: `python -m training`. It needs only Numba and NumPy."""
