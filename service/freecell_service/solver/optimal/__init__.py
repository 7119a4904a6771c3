"""Shortest solutions: A*, its lower bound and its macro moves.

It may import all of `solver` but its facade.
"""
