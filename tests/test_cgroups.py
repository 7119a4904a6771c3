"""The defaults that follow a container's limits."""

import os

import pytest

from freecell_service.settings import default_memory, default_threads

GIB = 2**30
V2 = "0::/pod/app", "/ {}/cgroup rw shared:4 - cgroup2 cgroup2 rw"
V1 = "3:cpu,cpuacct,memory:/pod/app\n0::/", "/ {}/cgroup rw - cgroup cgroup rw,cpu,cpuacct,memory"
V1_IN_DOCKER = "3:cpu,memory:/docker/1f/pod/app", "/docker/1f {}/cgroup ro - cgroup cgroup rw,cpu,memory"
V1_CPUS = {"pod/app/cpu.cfs_quota_us": -1, "pod/app/cpu.cfs_period_us": 100, "pod/cpu.cfs_period_us": 100}


def process(folder, hierarchy, files):
    """A stand-in for /proc/self, and the groups that it names."""
    membership, mount = hierarchy
    mounts = f"1 0 8:1 / / rw - ext4 /dev/sda1 rw\n2 1 0:30 {mount.format(folder)}"
    files = {f"cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"self/cgroup": membership, "self/mountinfo": mounts}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{text}\n")
    return folder / "self"


@pytest.mark.parametrize(
    ("hierarchy", "files", "threads"),
    [
        (V2, {}, 16),
        (V2, {"cpu.max": "max 100000"}, 16),
        (V2, {"cpu.max": "250000 100000"}, 2),
        (V2, {"cpu.max": "6400000 100000"}, 16),
        (V2, {"pod/app/cpu.max": "50000 100000"}, 1),
        (V2, {"pod/cpu.max": "300 100", "pod/app/cpu.max": "800 100", "other/cpu.max": "100 100"}, 3),
        (V1, V1_CPUS, 16),
        (V1, V1_CPUS | {"pod/cpu.cfs_quota_us": 300}, 3),
        (V1_IN_DOCKER, V1_CPUS | {"pod/cpu.cfs_quota_us": 300}, 3),
    ],
)
def test_the_threads_respect_every_cpu_limit(tmp_path, monkeypatch, hierarchy, files, threads):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    assert default_threads(process(tmp_path, hierarchy, files)) == threads


@pytest.mark.parametrize(
    ("hierarchy", "files", "memory"),
    [
        (V2, {"memory.max": "max"}, 2 * GIB),
        (V2, {"memory.max": GIB}, GIB // 2),
        (V2, {"pod/memory.max": GIB, "pod/app/memory.max": "max"}, GIB // 2),
        (V2, {"pod/app/memory.high": 2 * GIB}, GIB),
        (V1, {"pod/app/memory.limit_in_bytes": 2**63 - 4096}, 2 * GIB),
        (V1, {"pod/memory.limit_in_bytes": 2 * GIB}, GIB),
        (V1_IN_DOCKER, {"memory.limit_in_bytes": 2 * GIB, "pod/app/memory.limit_in_bytes": GIB}, GIB // 2),
    ],
)
def test_the_search_memory_respects_every_memory_limit(tmp_path, hierarchy, files, memory):
    assert default_memory(process(tmp_path, hierarchy, files)) == memory


def test_a_system_without_control_groups(tmp_path):
    assert default_memory(tmp_path) == 2 * GIB
