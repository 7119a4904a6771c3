"""The simulated player whose effort gives a deal its score. docs/coaching.md describes how it plays.

Scores are promised for ever, so nothing here may change what it computes: not a weight, not the order of two
moves, not one draw of a random number. That is why it has its own model of standard FreeCell, and shares
only `jit` with the searches, which are free to change.
"""
