"""Abstraction refinement: looks for an abstract game in which the start is lost.

A win in a coarse game may be spurious. So while the start is won at the adopted level, a *round* makes one
*trial* for each other kind, remembering that kind too. Each component that a trial loses is a place where the
spurious win breaks down, and the kind that loses the most is adopted. If none loses any, the round combines
them, one more in each trial, and adopts the first trial that loses one. If even all together do not, the win
is real, and is left for the real searches to find.

Many adopted kinds mend only slips that the proof does not turn on, and each multiplies the abstract states.
So the first trial that grows large on top of many is given up, and refinement restarts from its kind alone.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.abstraction.abstract_search import (
    AbstractSearch,
    enter,
    explore,
    look_up,
    start_abstract_search,
)
from freecell_service.solver.abstraction.abstract_state import forget, settle_abstract
from freecell_service.solver.abstraction.component import LOST, OPEN
from freecell_service.solver.jit.decorators import inline, routine
from freecell_service.solver.jit.intrinsics import count_ones
from freecell_service.solver.jit.records import Array, Record
from freecell_service.solver.model.cardsets import ACES, CARDS, DECK, SUITS, highest, only, twins
from freecell_service.solver.model.state import State, set_up
from freecell_service.solver.model.tree import Memory
from freecell_service.solver.search.base import Search, Status

WORTH_REMEMBERING = DECK & ~ACES & ~(ACES << CARDS - SUITS)
"""An ace goes home at once, and a king lies on no card. With all the others, the game is the real one."""

LARGE_TRIAL = 250_000
_MANY_KINDS = 4


class Refinement(Record):
    # The task, which a caller may change before the first step.
    given: int
    """The cards that every level remembers."""
    candidates: int
    """The cards of the kinds that may still be adopted."""
    is_alone: Annotated[bool, np.bool_]
    """Whether the real game is left out. The status is then `WON` if the start is won with all candidates."""

    is_active: Annotated[bool, np.bool_]
    has_proof: Annotated[bool, np.bool_]
    has_restarted: Annotated[bool, np.bool_]
    combines: Annotated[bool, np.bool_]
    level: int
    """The one being tried. The start is won at all before it."""
    untried: int
    """The candidates that this round has yet to try."""
    on_trial: int
    """The kind that the latest trial added. Here and below, a kind goes by its higher card."""
    trials: int
    stored_before_trial: int
    tags: Annotated[Array, np.int64, CARDS]
    merits: Annotated[Array, np.int64, CARDS]
    """Of each kind's last trial alone: its level's tag, and how many components it lost."""
    abstract: AbstractSearch


@inline
def start_refinement(refinement: Refinement, search: Search) -> None:
    """Most searches end before refinement's first step, so that step does the rest of the setting up."""
    refinement.is_active, refinement.is_alone, refinement.has_proof = search.context.abstracts, False, False
    refinement.given, refinement.candidates = 0, WORTH_REMEMBERING
    refinement.trials = refinement.abstract.stored = 0


@routine
def advance_refinement(refinement: Refinement, search: Search, memory: Memory) -> None:
    """Takes one step, which ends the search if it shows that the start is lost."""
    abstract, context = refinement.abstract, search.context
    if not refinement.trials:
        _begin_first_trial(refinement)
    if abstract.depth and _should_restart(refinement):
        _restart(refinement)
    if abstract.depth:
        explore(abstract, search, memory)
        return
    remembered = abstract.levels[refinement.level].remembered
    start = settle_abstract(context, forget(set_up(context, search.start), remembered), remembered)
    outcome, next_level = look_up(abstract, search, memory, refinement.level, start)
    if outcome == OPEN:
        enter(abstract, search, memory, next_level, start)
    elif outcome == LOST:
        search.status, refinement.has_proof = Status.EXHAUSTED.value, True
    else:
        _weigh_trial(refinement)
        if refinement.untried:
            _try_next_kind(refinement)
        elif refinement.is_alone:
            search.status = Status.WON.value
        else:
            refinement.is_active = False


@inline
def is_written_off(refinement: Refinement, search: Search, memory: Memory, state: State) -> bool:
    """Whether a real position has been proved lost, at the adopted level or a coarser one."""
    if not refinement.abstract.stored:
        return False
    return look_up(refinement.abstract, search, memory, max(refinement.level - 1, 0), state)[0] == LOST


@inline
def _weigh_trial(refinement: Refinement) -> None:
    """After a trial that won. It may end the round, and begin another."""
    level = refinement.abstract.levels[refinement.level]
    if refinement.level == 0 or (refinement.level == 1 and refinement.has_restarted):
        _adopt(refinement)
    elif refinement.combines:
        if level.lost_components:
            _adopt(refinement)
    else:
        refinement.tags[refinement.on_trial], refinement.merits[refinement.on_trial] = (
            level.tag,
            level.lost_components,
        )
        if not refinement.untried:
            best = _best_of(refinement, refinement.candidates)
            if refinement.merits[best]:
                # Back to that trial, whose abstract states are still in the tree.
                level.remembered, level.tag = _adopted(refinement) | _kind_of(best), refinement.tags[best]
                _adopt(refinement)
            else:
                refinement.combines, refinement.untried = True, refinement.candidates


@inline
def _adopt(refinement: Refinement) -> None:
    """Keeps the level that is being tried, and begins a round on top of it."""
    refinement.level, refinement.combines = refinement.level + 1, False
    refinement.untried = refinement.candidates = refinement.candidates & ~_adopted(refinement)


@inline
def _adopted(refinement: Refinement) -> int:
    return int(refinement.abstract.levels[refinement.level - 1].remembered)


@inline
def _begin_first_trial(refinement: Refinement) -> None:
    start_abstract_search(refinement.abstract)
    refinement.level, refinement.has_restarted = 0, False
    for card in range(CARDS):
        refinement.merits[card] = 0
    _begin_trial(refinement, refinement.given)


@inline
def _should_restart(refinement: Refinement) -> bool:
    """Only while no component of a coarser level is under way, since the first level's states are kept."""
    abstract = refinement.abstract
    added = abstract.levels[refinement.level].remembered & ~refinement.given
    return (
        abstract.stored - refinement.stored_before_trial > LARGE_TRIAL
        and not refinement.has_restarted
        and count_ones(added) > 2 * _MANY_KINDS
        and abstract.components[abstract.depth - 1].level == refinement.level
    )


@inline
def _restart(refinement: Refinement) -> None:
    refinement.candidates |= _adopted(refinement) & ~refinement.given
    refinement.level, refinement.has_restarted, refinement.abstract.depth = 1, True, 0
    _begin_trial(refinement, refinement.given | _kind_of(refinement.on_trial))


@inline
def _try_next_kind(refinement: Refinement) -> None:
    refinement.on_trial = _best_of(refinement, refinement.untried)
    refinement.untried &= ~_kind_of(refinement.on_trial)
    added = (
        refinement.candidates & ~refinement.untried if refinement.combines else _kind_of(refinement.on_trial)
    )
    _begin_trial(refinement, _adopted(refinement) | added)


@inline
def _begin_trial(refinement: Refinement, remembered: int) -> None:
    refinement.trials += 1  # at most four for each level and kind, so a tag fits in eleven bits
    refinement.stored_before_trial = refinement.abstract.stored
    level = refinement.abstract.levels[refinement.level]
    level.remembered, level.tag, level.lost_components = remembered, refinement.trials, 0


@routine
def _best_of(refinement: Refinement, cards: int) -> int:
    """The kind with the most merit, and of those the highest."""
    best = highest(cards)
    for card in range(best - 1, -1, -1):
        if cards & only(card) and refinement.merits[card] > refinement.merits[best]:
            best = card
    return best


@inline
def _kind_of(card: int) -> int:
    return only(card) | twins(only(card))
