"""Certificates that a position is lost. It may import `game` and `solver`, but `checker` imports nothing."""
