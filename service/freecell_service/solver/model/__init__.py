"""The game as the kernels see it: sets of cards, states, moves, and the tree that stores states.

It may import `jit` and `game`.
"""
