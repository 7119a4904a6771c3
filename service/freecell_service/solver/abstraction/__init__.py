"""Proving a loss in a coarser game, which is refined until it is fine enough.

It may import `model`, `jit`, `search.base`, and the solver's limits and results.
"""
