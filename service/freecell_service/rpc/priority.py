"""Who gets the CPU: the event loop first, then callers who wait for one answer, then sweeps."""

import enum
import os
import sys
from contextlib import suppress


class Priority(enum.Enum):
    """How far a thread stands behind the event loop. The value is its niceness."""

    LOW = 14
    IDLE = 19
    """Also in the idle scheduling class: a thread that is only nice can keep a cheap call waiting a tick."""


def lower_this_thread(priority: Priority) -> None:
    """Does as much as the system allows, since a priority changes no answer."""
    # Only on Linux is priority a property of the thread; elsewhere this would slow the event loop too.
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(priority.value)
            if priority is Priority.IDLE:
                os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
