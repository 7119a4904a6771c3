"""Cached code runs without Numba, and nothing that happens to the cache costs an answer."""

import mmap
import os
import subprocess
import sys

import pytest

from freecell_service.solver.jit.records import zeros

KERNEL = """
import sys
import numpy as np
from freecell_service.solver.jit.decorators import entry_point

@entry_point
def scaled_sum(numbers, factor: int) -> tuple[int, int]:
    total = 0
    for number in numbers:
        total += number * factor
    return total, len(numbers)

print(*scaled_sum(eval(sys.argv[1]), 7), "numba" in sys.modules)
"""
COMPILED, LOADED = ["42", "4", "True"], ["42", "4", "False"]


@pytest.fixture
def start(tmp_path):
    def start(numbers="np.arange(4)", cache=tmp_path / "cache"):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        command = [sys.executable, "-c", KERNEL, numbers]
        return subprocess.Popen(command, env=environment, text=True, stdout=subprocess.PIPE)

    return start


def answer(process):
    return process.communicate()[0].split()


def test_a_raced_cache_is_whole_and_a_damaged_one_is_rebuilt(start, tmp_path):
    assert [answer(process)[:2] for process in [start(), start()]] == [["42", "4"]] * 2
    assert answer(start()) == LOADED
    [cached] = tmp_path.glob("cache/*/*")
    whole = cached.read_bytes()
    cached.write_bytes(whole[:200] + bytes(200) + whole[400:])
    assert answer(start()) == COMPILED
    assert answer(start()) == LOADED


def test_code_for_other_arrays_is_not_used(start, tmp_path):
    assert answer(start()) == COMPILED
    [first] = tmp_path.glob("cache/*/*")
    strided = "np.arange(4, dtype=np.int8).repeat(2)[::2]"
    assert answer(start(strided)) == COMPILED
    [second] = set(tmp_path.glob("cache/*/*")) - {first}
    second.write_bytes(first.read_bytes())
    assert answer(start(strided)) == COMPILED


def test_a_cache_that_cannot_be_written_costs_only_time(start, tmp_path):
    (tmp_path / "file").touch()
    assert answer(start(cache=tmp_path / "file")) == COMPILED


def test_the_first_answer_does_not_wait_for_numba():
    program = "import sys, freecell_service as f;"
    program += "print(f.solve(f.Position.deal(617)).verdict, 'numba' in sys.modules)"
    subprocess.run(
        [sys.executable, "-c", program], check=True, capture_output=True
    )  # It may have to compile.
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == [
        "solvable",
        "False",
    ]


def test_huge_pages_are_optional(monkeypatch):
    monkeypatch.setattr(mmap, "MADV_HUGEPAGE", 9999, raising=False)  # advice that the system refuses
    assert zeros(3, "int64").tolist() == [0, 0, 0]
