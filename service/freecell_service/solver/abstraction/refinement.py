"""Looks for an outline game in which the start is lost, by choosing which kinds to remember.

While the start is won at the adopted level, a *round* tries each other kind on top of it. A try follows that
win as far as it can, and each stage that it loses is a place where the win breaks down. The kind that loses
the most stages is adopted. If none loses any, a round *combines* them, one more in each try, and adopts the
first try that loses one. If even all together do not, the win is real, and is left for the flood to find.

Many adopted kinds mend only slips that the proof does not turn on, and each multiplies the outlines. So the
first try that grows large on top of many is given up, and the prover *restarts* from that try's kind alone.
"""

from typing import Annotated

import numpy as np

from freecell_service.solver.abstraction.abstract_search import (
    Explorer,
    enter,
    explore,
    look_up,
    start_explorer,
)
from freecell_service.solver.abstraction.abstract_state import forget, settle_outline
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

LARGE_TRY = 250_000
_MANY_KINDS = 4


class Prover(Record):
    # The task, which a caller may change before the first step.
    given: int
    """The cards that every level remembers."""
    candidates: int
    """The cards of the kinds that may still be adopted."""
    is_alone: Annotated[bool, np.bool_]
    """Whether the flood is left out. The status is then `WON` if the start is won with all the candidates."""

    is_active: Annotated[bool, np.bool_]
    has_proof: Annotated[bool, np.bool_]
    has_restarted: Annotated[bool, np.bool_]
    combines: Annotated[bool, np.bool_]
    level: int
    """The one being tried. The start is won at all before it."""
    untried: int
    """The candidates that this round has yet to try."""
    trying: int
    """The kind that the latest try added. Here and below, a kind goes by its higher card."""
    tries: int
    stored_before_try: int
    tags: Annotated[Array, np.int64, CARDS]
    merits: Annotated[Array, np.int64, CARDS]
    """Of each kind's last try alone: its level's tag, and how many stages it lost."""
    explorer: Explorer


@inline
def start_prover(prover: Prover, search: Search) -> None:
    """Most searches end before the prover's first step, so that step does the rest of the setting up."""
    prover.is_active, prover.is_alone, prover.has_proof = not search.frame.by_suit, False, False
    prover.given, prover.candidates = 0, WORTH_REMEMBERING
    prover.tries = prover.explorer.stored = 0


@routine
def advance_prover(prover: Prover, search: Search, memory: Memory) -> None:
    """Takes one step, which ends the search if it shows that the start is lost."""
    explorer, frame = prover.explorer, search.frame
    if not prover.tries:
        _begin_first_try(prover)
    if explorer.depth and _should_restart(prover):
        _restart(prover)
    if explorer.depth:
        explore(explorer, search, memory)
        return
    remembered = explorer.levels[prover.level].remembered
    start = settle_outline(frame, forget(set_up(frame, search.start), remembered), remembered)
    standing, next_level = look_up(explorer, search, memory, prover.level, start)
    if standing == OPEN:
        enter(explorer, search, memory, next_level, start)
    elif standing == LOST:
        search.status, prover.has_proof = Status.EXHAUSTED.value, True
    else:
        _weigh_try(prover)
        if prover.untried:
            _try_next_kind(prover)
        elif prover.is_alone:
            search.status = Status.WON.value
        else:
            prover.is_active = False


@inline
def is_written_off(prover: Prover, search: Search, memory: Memory, state: State) -> bool:
    """Whether a real position has been proved lost, at the adopted level or a coarser one."""
    if not prover.explorer.stored:
        return False
    return look_up(prover.explorer, search, memory, max(prover.level - 1, 0), state)[0] == LOST


@inline
def _weigh_try(prover: Prover) -> None:
    """After a try that won. It may end the round, and begin another."""
    level = prover.explorer.levels[prover.level]
    if prover.level == 0 or (prover.level == 1 and prover.has_restarted):
        _adopt(prover)
    elif prover.combines:
        if level.lost_stages:
            _adopt(prover)
    else:
        prover.tags[prover.trying], prover.merits[prover.trying] = level.tag, level.lost_stages
        if not prover.untried:
            best = _best_of(prover, prover.candidates)
            if prover.merits[best]:
                # Back to that try, whose outlines are still in the tree.
                level.remembered, level.tag = _adopted(prover) | _kind_of(best), prover.tags[best]
                _adopt(prover)
            else:
                prover.combines, prover.untried = True, prover.candidates


@inline
def _adopt(prover: Prover) -> None:
    """Keeps the level that is being tried, and begins a round on top of it."""
    prover.level, prover.combines = prover.level + 1, False
    prover.untried = prover.candidates = prover.candidates & ~_adopted(prover)


@inline
def _adopted(prover: Prover) -> int:
    return int(prover.explorer.levels[prover.level - 1].remembered)


@inline
def _begin_first_try(prover: Prover) -> None:
    start_explorer(prover.explorer)
    prover.level, prover.has_restarted = 0, False
    for card in range(CARDS):
        prover.merits[card] = 0
    _begin_try(prover, prover.given)


@inline
def _should_restart(prover: Prover) -> bool:
    """Only while no stage of a coarser level is under way, since the first level's outlines are kept."""
    explorer = prover.explorer
    added = explorer.levels[prover.level].remembered & ~prover.given
    return (
        explorer.stored - prover.stored_before_try > LARGE_TRY
        and not prover.has_restarted
        and count_ones(added) > 2 * _MANY_KINDS
        and explorer.stages[explorer.depth - 1].level == prover.level
    )


@inline
def _restart(prover: Prover) -> None:
    prover.candidates |= _adopted(prover) & ~prover.given
    prover.level, prover.has_restarted, prover.explorer.depth = 1, True, 0
    _begin_try(prover, prover.given | _kind_of(prover.trying))


@inline
def _try_next_kind(prover: Prover) -> None:
    prover.trying = _best_of(prover, prover.untried)
    prover.untried &= ~_kind_of(prover.trying)
    added = prover.candidates & ~prover.untried if prover.combines else _kind_of(prover.trying)
    _begin_try(prover, _adopted(prover) | added)


@inline
def _begin_try(prover: Prover, remembered: int) -> None:
    prover.tries += 1  # at most four for each level and kind, so a tag fits in eleven bits
    prover.stored_before_try = prover.explorer.stored
    level = prover.explorer.levels[prover.level]
    level.remembered, level.tag, level.lost_stages = remembered, prover.tries, 0


@routine
def _best_of(prover: Prover, cards: int) -> int:
    """The kind with the most merit, and of those the highest."""
    best = highest(cards)
    for card in range(best - 1, -1, -1):
        if cards & only(card) and prover.merits[card] > prover.merits[best]:
            best = card
    return best


@inline
def _kind_of(card: int) -> int:
    return only(card) | twins(only(card))
