"""Making a win shorter: beams lower the best length, and A* raises the bound to meet it."""

from typing import NamedTuple

from freecell_service.game import Position, Supermove
from freecell_service.solver.limits import Limits, MemoryBudget
from freecell_service.solver.memory import MOST_NODES
from freecell_service.solver.optimal.raising import Raiser
from freecell_service.solver.results import Result, StopReason, Verdict
from freecell_service.solver.search.shortening import Shortener, shorter_of, states_per_width
from freecell_service.solver.traits import Ruleset, Shortcut

NARROW_BEAM, WIDE_BEAM = 16, 4000
LONGEST_BEAM, LONGEST_SOUGHT = 250, 10_000
"""The most moves that a beam and A* look ahead, while no win is known."""


class _Schedule(NamedTuple):
    widths: tuple[int, ...]
    """Of the beams, for as long as the states last."""
    patience: int
    """Before a beam, A* may have this many states for each unit of its width."""


_WIDTHS = (NARROW_BEAM, 250, *(WIDE_BEAM * 4**step for step in range(5)))
_USUAL = _Schedule(_WIDTHS, patience=8)
_SINGLE_CARDS = _Schedule(_WIDTHS[:4], patience=64)
"""With their macro moves A* mostly comes to its end, and a beam only spares it part of the last f-value."""
_PARTIAL_GOAL = _Schedule(_WIDTHS, patience=200)
"""The same goes for a goal that is near, but not for one that is far."""
_STATES_FOR_A_NEAR_GOAL = 1000
"""A* mostly settles such a goal in so many, for less than a wide beam would cost."""


def _schedule_for(ruleset: Ruleset) -> _Schedule:
    if not ruleset.rules.goal.is_whole_win:
        return _PARTIAL_GOAL
    has_macros = Shortcut.MACRO_MOVES in ruleset.shortcuts
    return _SINGLE_CARDS if has_macros and ruleset.rules.supermove is Supermove.SINGLE_CARD else _USUAL


class Optimiser:
    def __init__(self, memory: MemoryBudget, shortener: Shortener) -> None:
        self._raiser = Raiser(memory)
        self._shortener = shortener

    def tidy(self, won: Result, position: Position, ruleset: Ruleset, limits: Limits) -> Result:
        """The little care that any solution gets, if it was found for longer runs or a whole win."""
        rest = limits.part(limits.max_states - won.states)
        found = self._shortener.search(
            position, ruleset.counting, len(won.moves), NARROW_BEAM, rest, finish_early=True
        )
        return shorter_of(won, found)._replace(shortening_stopped=None)

    def shorten(self, won: Result, position: Position, ruleset: Ruleset, limits: Limits) -> Result:
        """The same result with more states, and with a shorter solution if a wide beam finds one."""
        ruleset = ruleset.counting
        if not ruleset.rules.goal.is_whole_win:
            with self._raiser.start(position, ruleset, self._shortener.bounds(position, ruleset)) as raiser:
                won = raiser.search(won, len(won.moves), _STATES_FOR_A_NEAR_GOAL, limits)
            if won.is_shortest:
                return won._replace(at_least=0, shortening_stopped=None)
        won = won._replace(at_least=0, shortening_stopped=None)
        return self._beam(won, len(won.moves), position, ruleset, WIDE_BEAM, limits)

    def optimise(self, won: Result, position: Position, ruleset: Ruleset, limits: Limits) -> Result:
        """The same result with a bound, more states, and the best solution that the limits allow."""
        best = self._close_in(won, 0, len(won.moves), position, ruleset.counting, limits)
        return best._replace(shortening_stopped=None) if best.is_shortest else best

    def fit(self, first: Result, most: int, position: Position, ruleset: Ruleset, limits: Limits) -> Result:
        """Whether a win takes at most so many moves. The first result may have no win, or a longer one."""
        best = first
        if not 0 < len(best.moves) <= most:
            unsolved = Result(Verdict.UNKNOWN, first.states)
            best = self._close_in(
                unsolved, most, min(most + 1, LONGEST_SOUGHT), position, ruleset.counting, limits
            )
        if 0 < len(best.moves) <= most:
            return Result(Verdict.SOLVABLE, best.states, best.moves, best.notations)
        if best.at_least > most:
            return Result(Verdict.UNSOLVABLE, best.states)
        return Result(
            Verdict.UNKNOWN, best.states, stop_reason=best.shortening_stopped or StopReason.STATE_LIMIT
        )

    def _close_in(
        self, best: Result, enough: int, too_long: int, position: Position, ruleset: Ruleset, limits: Limits
    ) -> Result:
        """Ends once a win has at most `enough` moves, or none can be shorter than the best or `too_long`."""
        widths, patience = _schedule_for(ruleset)
        with self._raiser.start(position, ruleset, self._shortener.bounds(position, ruleset)) as raiser:
            widest = 0
            for width in widths:
                half_of_the_rest = raiser.states + (limits.max_states - best.states) // 2
                best = raiser.search(best, too_long, min(width * patience, half_of_the_rest), limits)
                length = min(len(best.moves) or LONGEST_BEAM, too_long)
                affordable = min(
                    width, (limits.max_states - best.states) // states_per_width(length, position, ruleset)
                )
                if raiser.has_reached(best, too_long) or affordable <= 2 * widest or limits.interruption():
                    break
                best, widest = self._beam(best, length, position, ruleset, affordable, limits), affordable
                if 0 < len(best.moves) <= enough:
                    return best
            return raiser.search(best, too_long, MOST_NODES, limits)

    def _beam(
        self, best: Result, length: int, position: Position, ruleset: Ruleset, width: int, limits: Limits
    ) -> Result:
        rest = limits.part(limits.max_states - best.states)
        return shorter_of(best, self._shortener.search(position, ruleset, length, width, rest))
