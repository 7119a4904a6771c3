"""Certificates that a position is lost. `checker` checks one, and stands apart from all else."""
