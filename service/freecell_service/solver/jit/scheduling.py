"""Sharing a processor from inside a kernel."""

import sys

from numba import types

from freecell_service.solver.jit.decorators import inline

_WORK_PER_TURN = 512
_sched_yield = types.ExternalFunction("sched_yield", types.intc())


@inline
def _yield_now_and_then(work_done: int) -> None:
    if work_done % _WORK_PER_TURN == _WORK_PER_TURN - 1:
        _sched_yield()


@inline
def _carry_on(work_done: int) -> None:
    pass


let_others_run = _yield_now_and_then if sys.platform == "linux" else _carry_on
"""Linux can leave a thread that has just woken, such as the server's, behind a search until its next tick."""
