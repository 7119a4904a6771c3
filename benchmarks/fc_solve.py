"""Debian's fc-solve (the package freecell-solver-bin), as the yardstick."""

import itertools
import re
import resource
import subprocess
from typing import NamedTuple

from freecell_service.game import STANDARD_SETUP, Position

FAST = ["-l", "lg"]
SHORT = ["-l", "ve"]
COMPLETE = ["--method", "soft-dfs", "-to", "01ABCDE", "-sp", "r:tf"]
BY_RANK = ["--method", "soft-dfs", "-to", "0123456789"]


class Run(NamedTuple):
    output: str
    cpu_seconds: float

    def is_won(self):
        return "This game is solveable" in self.output

    def is_decided(self):
        return self.is_won() or "I could not solve" in self.output

    def length(self):
        return len(re.findall(r"(?m)^Move ", self.output))


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command, board=None, environment=None):
    before = _children_cpu()
    output = subprocess.run(
        command, input=board, env=environment, capture_output=True, text=True, check=False
    ).stdout
    return Run(output, _children_cpu() - before)


def solve(number, *options, setup=STANDARD_SETUP):
    return run(["fc-solve", "-sel", *map(str, options)], str(Position.from_deal(number, setup)))


def solve_range(deals, *options, report_every=None):
    """Solves in one process and one thread, despite the program's name."""
    arguments = deals[0], deals[-1], report_every or deals[-1], *options
    return run(["freecell-solver-range-parallel-solve", *map(str, arguments)])


def seconds_per_deal(deals, *options):
    """By the clock, from the time stamps that it prints."""
    output = solve_range(deals, *options, report_every=1).output
    stamps = map(float, re.findall(r"(?:Started|Reached Board No\. \d+) at ([\d.]+)", output))
    return [end - start for start, end in itertools.pairwise(stamps)]
