"""Chooses the kinds that a certificate remembers, so that it is quick to check.

Refinement's own proof will not do: it leans on coarser games, which a checker does not play, and most of its
kinds may be needless. But the kind that it added last was needed. So it starts again with that one given,
and so on, until the given kinds suffice. That last search is exactly the checker's.
"""

from collections.abc import Callable
from typing import NamedTuple

from freecell_service.game import DECK, Card
from freecell_service.solver.abstraction.refinement import WORTH_REMEMBERING, Refinement
from freecell_service.solver.limits import Limits
from freecell_service.solver.model.cardsets import TWIN
from freecell_service.solver.results import Result, StopReason, Verdict


class Kinds(NamedTuple):
    cards: tuple[Card, ...] = tuple(DECK)
    """With all of them the game is the real one, in which every lost position is lost."""
    stopped: StopReason | None = None
    """The limit that ended the search for fewer."""
    states: int = 0
    """About how many states that game has, or 0 if that is not known."""


def choose_kinds(
    refinement: Refinement, run_alone: Callable[[int, int, Limits], Result], limits: Limits
) -> Kinds:
    """After a loss in which refinement took part. `run_alone` runs it on given kinds and candidates."""
    states = refinement.abstract.stored
    given, candidates, states_left = 0, WORTH_REMEMBERING, limits.max_states
    while not (refinement.has_proof and refinement.level == 0):
        if refinement.has_proof:
            needed = int(refinement.on_trial)
            given |= 1 << needed | 1 << (needed ^ TWIN)
            candidates = int(refinement.abstract.levels[refinement.level]["remembered"]) & ~given
        result = run_alone(given, candidates, limits.part(states_left))
        if result.verdict is not Verdict.UNSOLVABLE:
            return Kinds(stopped=result.stop_reason)
        states_left, states = states_left - result.states, result.states
    return Kinds(tuple(card for card in DECK if given >> card & 1), states=int(states))
