"""Who does without when jobs want more memory than there is: only callers that want more than an equal share.

Their largest jobs go first. Each caller's oldest job goes last, so that something always ends.
"""

from collections import Counter
from collections.abc import Iterable

from freecell_service.core.scheduling.turns import Job


def left_out(jobs: Iterable[Job], cap: int) -> set[Job]:
    """The jobs that must wait, so that the memory of the others fits in the cap."""
    jobs = sorted((job for job in jobs if job.memory), key=lambda job: -job.arrival)
    oldest, wanted = {job.caller: job for job in jobs}, Counter[str]()
    for job in jobs:
        wanted[job.caller] += job.memory
    room, out = cap - wanted.total(), []
    for job in sorted(jobs, key=lambda job: 0 if job is oldest[job.caller] else -job.memory):
        if room < 0 and wanted[job.caller] > cap / len(wanted):
            out.append(job)
            wanted[job.caller] -= job.memory
            room += job.memory
    for job in out[::-1]:  # The last to go may have made room for earlier ones.
        if job.memory <= room:
            out.remove(job)
            room -= job.memory
    return set(out)
