"""The searches of the real game: exhaustive search proves, best-first search wins, and beam search shortens.

`decide` lets the first two take turns with abstraction refinement. The package may import all of `solver`
but its facade.
"""
