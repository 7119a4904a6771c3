"""From the path that a search found to the caller's moves, which the plain rules replay.

It may import `model`, `jit`, `search.base`, `traits` and `game`.
"""
