"""From the path that a search found to the caller's moves, which the plain rules replay.

It may import all of `solver` but its facade.
"""
