"""How far some positions are from a win, measured alike so that they can be compared.

A wide search of one position and a narrow one of the next would put their difference on the move between, so
every position gets a beam of the same width. All the wins that are found go into one `WinGraph`, so what is
found for one position serves every other that can reach it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from freecell_service.analysis.win_graph import WinGraph, most_bytes
from freecell_service.solver import Limits, SolutionKind, StopReason

if TYPE_CHECKING:
    from freecell_service.solver import Solver

COACHING_KINDS = (SolutionKind.ANY, SolutionKind.SHORT)
"""Those that hints and verdicts on moves take."""
FIRST_WIDTH = 20
"""A round of narrow beams comes first, so that a call that runs out of time is still even."""
LONGEST_SOUGHT = 150


def measure(solver: Solver, wins: WinGraph, width: int, limits: Limits) -> StopReason | None:
    """Adds what beams find to the graph, and returns the limit that narrowed or ended them."""
    widths = FIRST_WIDTH, width
    size = most_bytes(wins.size, len(widths) * LONGEST_SOUGHT)
    with solver.memory.holding(limits.supervisor, size) as has_room:
        stopped = _run_beams(solver, wins, widths, limits) if has_room else StopReason.MEMORY_LIMIT
        wins.settle()
        return stopped


def _run_beams(solver: Solver, wins: WinGraph, widths: tuple[int, ...], limits: Limits) -> StopReason | None:
    states_left, stopped = limits.max_states, None
    for widest in widths:
        wins.settle()
        lengths = [min(length, LONGEST_SOUGHT) for length in wins.lengths()]
        per_width = sum(solver.beam_states(each, wins.rules, lengths[at]) for at, each in wins.unfinished())
        if not per_width:
            break
        wanted = min(widest, FIRST_WIDTH + max(lengths) ** 2)  # A near goal needs no wide beam.
        if (width := min(wanted, states_left // per_width)) < wanted:
            stopped = StopReason.STATE_LIMIT
        for index, position in wins.unfinished() if width > 0 else ():
            found = solver.beam_search(position, wins.rules, lengths[index], width, limits)
            states_left, stopped = states_left - found.states, found.shortening_stopped or stopped
            wins.add(position, found.moves)
            if interruption := limits.interruption():
                return interruption
    return stopped
