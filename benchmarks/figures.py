"""How benchmarks tell their results."""

import sys
from statistics import quantiles


def p99(values):
    return quantiles(values, n=100)[-1]


def report(figures):
    """Prints pairs of (figure, whether it meets its target), and exits with 1 if any does not."""
    missed = False
    for figure, met in figures:
        print(figure if met else f"{figure}: MISSED", flush=True)
        missed |= not met
    sys.exit(int(missed))
