"""The CPU time to a first answer, in a new process: `python -m benchmarks.start`."""

import os
import sys
import tempfile
from statistics import median

from benchmarks import fc_solve
from benchmarks.figures import report
from tests.servers import FREECELL

DEAL = 617
REPEATS = 9
COMMAND = [FREECELL, "solve", str(DEAL)]
LIBRARY = [
    sys.executable,
    "-c",
    f"import freecell_service as f; print(f.solve(f.Position.deal({DEAL})).verdict)",
]


def cpu_seconds(command, **environment):
    run = fc_solve.run(command, environment=os.environ | environment)
    assert "solvable" in run.output.lower(), run.output
    return run.cpu_seconds


def figures():
    with tempfile.TemporaryDirectory() as cache:
        yield f"The first start, which compiles: {cpu_seconds(COMMAND, NUMBA_CACHE_DIR=cache):.0f} s", True
        theirs = median(fc_solve.solve(DEAL, *fc_solve.FAST).cpu_seconds for _ in range(REPEATS))
        for name, command in ((f"freecell solve {DEAL}", COMMAND), ("The library's first answer", LIBRARY)):
            ours = median(cpu_seconds(command, NUMBA_CACHE_DIR=cache) for _ in range(REPEATS))
            yield f"{name}: {ours:.2f} s, {ours / theirs:.0f}x fc-solve's {theirs:.3f} s", True


if __name__ == "__main__":
    report(figures())
