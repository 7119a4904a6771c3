"""A damaged cache, or a system without huge pages, costs no answer."""

import mmap
import os
import subprocess
import sys

from freecell_service.solver.jit.records import zeros

KERNEL = """
from freecell_service.solver.jit.decorators import entry_point

@entry_point
def double(number):
    return 2 * number

print(double(21), sum(double.stats.cache_hits.values()))
"""


def test_a_damaged_cache_is_rebuilt(tmp_path):
    def answer_and_hits():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, program], env=environment, text=True).split()

    program = tmp_path / "kernel.py"
    program.write_text(KERNEL)
    assert answer_and_hits() == ["42", "0"]
    [cached] = tmp_path.glob("*/*")
    whole = cached.read_bytes()
    cached.write_bytes(whole[:1000] + bytes(1000) + whole[2000:])
    assert answer_and_hits() == ["42", "0"]
    assert answer_and_hits() == ["42", "1"]


def test_huge_pages_are_optional(monkeypatch):
    monkeypatch.setattr(mmap, "MADV_HUGEPAGE", 9999, raising=False)  # advice that the system refuses
    assert zeros(3, "int64").tolist() == [0, 0, 0]
