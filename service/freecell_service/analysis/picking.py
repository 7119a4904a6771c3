"""Winnable deals, at random or by key."""

from __future__ import annotations

import hashlib
import secrets
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from freecell_service.analysis.rating import Difficulty
from freecell_service.analysis.scoring import score_deal
from freecell_service.game import (
    STANDARD_RULES,
    STANDARD_SETUP,
    DealNumberError,
    GameError,
    Position,
    Rules,
    Setup,
)
from freecell_service.solver import Limits, Shortcut, SolutionKind, StopReason, Verdict, ruleset_of

if TYPE_CHECKING:
    from freecell_service.solver import Solver

DEFAULT_MAX_NUMBER = 1_000_000
MAX_CANDIDATES = 10_000
"""About one deal in 140 is of the rarest class, so this many miss only where there is next to none."""
CLASSING_STATES = 200_000
"""A candidate that searches of this size cannot class is skipped. Changing it changes some keys' deals."""


class Pick(NamedTuple):
    number: int | None
    """None if no match was found."""
    stop_reason: StopReason | None = None
    """With no number, what cut the pick short. None if no candidate matched."""
    score: int | None = None
    """Set if the deal was picked by its score."""


class _Condition(NamedTuple):
    """The verdict that a match has in some game."""

    setup: Setup
    rules: Rules
    verdict: Verdict


def pick_deal(
    solver: Solver,
    limits: Limits,
    key: str = "",
    difficulty: Difficulty | None = None,
    max_number: int = DEFAULT_MAX_NUMBER,
    setup: Setup = STANDARD_SETUP,
    scores: range | None = None,
    rules: Rules = STANDARD_RULES,
) -> Pick:
    """The first of the key's candidates that is proved to match. An empty key is a random one.

    `limits.max_states` applies to each search. The limits can make the pick fail, but never change its deal.
    """
    last = setup.numbering.last_deal
    if not 1 <= max_number <= last:
        raise DealNumberError(f"the highest deal to pick must be from 1 to {last:,}, not {max_number}")
    if difficulty is Difficulty.IMPOSSIBLE:
        raise ValueError("only winnable deals are picked, so the difficulty cannot be IMPOSSIBLE")
    is_classed = difficulty is not None or scores is not None
    if is_classed and not setup.is_standard:
        raise GameError("only deals of FreeCell with eight columns and four cells have a difficulty or score")
    may_skip = is_classed and limits.max_states >= CLASSING_STATES
    each_search = limits.part(CLASSING_STATES) if is_classed else limits
    conditions = _conditions(difficulty, setup)
    # A deal with a class or a score has a standard win, and only harmful auto-play can take that away.
    if not is_classed or Shortcut.IGNORE_AUTO_PLAY not in ruleset_of(setup, rules).shortcuts:
        conditions.append(_Condition(setup, rules, Verdict.SOLVABLE))
    for number in _candidates(key or secrets.token_hex(), max_number):
        pick = _consider(solver, number, setup, scores, conditions, each_search)
        is_skipped = may_skip and pick.stop_reason is StopReason.STATE_LIMIT
        if pick.number or (pick.stop_reason and not is_skipped):
            return pick
    return Pick(None)


def _consider(
    solver: Solver,
    number: int,
    setup: Setup,
    scores: range | None,
    conditions: list[_Condition],
    limits: Limits,
) -> Pick:
    """The candidate, if it is proved to match. The score comes first, because its cost is small and even."""
    score = None
    if scores is not None:
        score, stop_reason = score_deal(solver, Position.from_deal(number, setup), limits)
        if score not in scores:
            return Pick(None, stop_reason)
    for game, rules, wanted in conditions:
        result = solver.solve(Position.from_deal(number, game), rules, limits, SolutionKind.NONE)
        if result.verdict is not wanted:
            return Pick(None, result.stop_reason)
    return Pick(number, score=score)


def _conditions(difficulty: Difficulty | None, setup: Setup) -> list[_Condition]:
    if difficulty is None:
        return []
    won = _Condition(replace(setup, free_cells=difficulty.value), STANDARD_RULES, Verdict.SOLVABLE)
    lost = _Condition(replace(setup, free_cells=difficulty.value - 1), STANDARD_RULES, Verdict.UNSOLVABLE)
    return [won] if difficulty is Difficulty.EASY else [lost, won]


def _candidates(key: str, max_number: int) -> Iterator[int]:
    """The key's deals in the order that the contract fixes, each the first time that it comes up."""
    seen = set()
    for index in range(MAX_CANDIDATES):
        digest = hashlib.sha256(key.encode() + index.to_bytes(8, "big")).digest()
        number = 1 + int.from_bytes(digest[:8], "big") % max_number
        if number not in seen:
            seen.add(number)
            yield number
