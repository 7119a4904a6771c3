"""Boards and moves, read and written."""
