"""The ways to reach the core, each a thin adapter, and the life of the server that holds them.

It may import `core`, `settings`, and from `solver` the means to warm it up.
"""
