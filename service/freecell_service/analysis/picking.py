"""Winnable deals, at random or by key.

A key's deal is the first of its candidates that matches. That is a fact about the deals, so no change to the
solver or to the limits can alter it. They can only make the pick fail.
"""

from __future__ import annotations

import hashlib
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from freecell_service.analysis.rating import Difficulty
from freecell_service.analysis.scoring import SCORES, score_among
from freecell_service.game import (
    STANDARD_RULES,
    STANDARD_SETUP,
    AutoPlay,
    GameError,
    Goal,
    Position,
    Rules,
    Setup,
)
from freecell_service.game.deals import dealt_foundations
from freecell_service.solver import Limits, Result, SolutionKind, StopReason, Verdict

if TYPE_CHECKING:
    from freecell_service.solver import Solver

DEFAULT_MAX_NUMBER = 1_000_000
MAX_CANDIDATES = 10_000
"""About one deal in 140 is of the rarest class, so this many miss only where there is next to none."""
USUAL_SCORES = {
    Difficulty.EASY: range(1, 86),
    Difficulty.MEDIUM: SCORES,
    Difficulty.HARD: range(10, 101),
    Difficulty.EXPERT: range(90, 101),
}
UNUSUAL_CANDIDATES = 200
"""The most for a difficulty with none of its usual scores, since hardly any deal matches."""
LIMITED_CANDIDATES = 2_000
"""The most for a limit on moves with no other terms, so that one that no deal allows fails soon."""
QUICK_STATES = 500
"""A search of this size costs far less than a score, and rules out most candidates for a rare difficulty."""


class PickError(GameError):
    """Terms that no pick can have."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(field, problem)
        self.field, self.problem = field, problem

    def __str__(self) -> str:
        return f"{self.field}: {self.problem}"


@dataclass(frozen=True)
class PickTerms:
    """What a pick is asked for, as in `PickDealRequest`. Raises `PickError`."""

    key: str = ""
    difficulty: Difficulty | None = None
    min_score: int = 0
    max_score: int = 0
    max_number: int = DEFAULT_MAX_NUMBER
    setup: Setup = STANDARD_SETUP
    rules: Rules = STANDARD_RULES

    def __post_init__(self) -> None:
        if self.difficulty is Difficulty.IMPOSSIBLE:
            raise PickError("difficulty", "only winnable deals are picked, so it cannot be IMPOSSIBLE")
        for field in ("difficulty", "min_score", "max_score"):
            if getattr(self, field) and not self.setup.is_standard:
                raise PickError(
                    field,
                    "only deals of FreeCell with eight columns and four cells have a score or a difficulty",
                )
        for field, bound in (("min_score", self.min_score), ("max_score", self.max_score)):
            if bound and bound not in SCORES:
                raise PickError(field, f"must be {SCORES[0]} to {SCORES[-1]}, or 0 for no bound, not {bound}")
        if self.min_score > self.max_score > 0:
            raise PickError("min_score", f"{self.min_score} is above max_score, {self.max_score}")
        last = self.setup.numbering.last_deal
        if not 1 <= self.max_number <= last:
            raise PickError("max_number", f"must be 1 to {last:,}, not {self.max_number}")
        limit = self.rules.goal.max_moves
        if limit is not None and self.rules.auto_play is AutoPlay.NONE:
            fewest = _fewest_cards(self.rules.goal, self.setup)
            if limit < fewest:
                raise PickError(
                    "rules.goal.max_moves",
                    f"must be at least {fewest} to send the goal's cards home without auto-play, not {limit}",
                )

    @property
    def scores(self) -> range | None:
        """None without a bound, since the deal then needs no score."""
        if not (self.min_score or self.max_score):
            return None
        return range(self.min_score or SCORES[0], (self.max_score or SCORES[-1]) + 1)


def _fewest_cards(goal: Goal, setup: Setup) -> int:
    """That must go home after the deal. It takes a suit at a time, with the fewest for each tally so far."""
    fewest = {0: 0}
    for tallies, dealt in zip(goal.tallies, dealt_foundations(setup), strict=True):
        ways = product(fewest.items(), enumerate(tallies[dealt:]))
        totals = sorted((cards + more, tally + gain) for (tally, cards), (more, gain) in ways)
        fewest = {tally: cards for cards, tally in reversed(totals)}
    return min(cards for tally, cards in fewest.items() if tally >= goal.count)


@dataclass(frozen=True, kw_only=True)
class Pick:
    number: int | None
    """None if no deal was proved to match."""
    score: int | None = None
    """Set if the deal was picked by its score."""
    stop_reason: StopReason | None = None
    """With no number, what cut the pick short. None if no candidate matched."""


class _Condition(NamedTuple):
    """The verdict that a match has in some game."""

    setup: Setup
    rules: Rules
    verdict: Verdict

    def search(self, solver: Solver, number: int, limits: Limits) -> Result:
        start = Position.from_deal(number, self.setup).begin(self.rules)
        return solver.solve(start, self.rules, limits, SolutionKind.NONE)

    def is_refuted_by(self, result: Result) -> bool:
        return result.verdict not in (self.verdict, Verdict.UNKNOWN)


def pick_deal(solver: Solver, terms: PickTerms, limits: Limits) -> Pick:
    """It fails at a candidate that it cannot decide. `limits.max_states` applies to each search."""
    conditions = _conditions(terms)
    for number in _candidates(terms):
        pick = _consider(solver, number, terms, conditions, limits)
        if pick.number or pick.stop_reason:
            return pick
    return Pick(number=None)


def _consider(
    solver: Solver, number: int, terms: PickTerms, conditions: list[_Condition], limits: Limits
) -> Pick:
    """The candidate, if it is proved to match. What rules it out most cheaply comes first."""
    score = undecided = None
    if terms.scores:
        first = conditions[0]
        if terms.difficulty and first.is_refuted_by(first.search(solver, number, limits.part(QUICK_STATES))):
            return Pick(number=None)
        score, stop_reason = score_among(terms.scores, Position.from_deal(number, terms.setup), limits)
        if score is None:
            return Pick(number=None, stop_reason=stop_reason)
    for condition in conditions:
        result = condition.search(solver, number, limits)
        if condition.is_refuted_by(result):
            return Pick(number=None)
        undecided = undecided or result.stop_reason  # A later condition may still rule the candidate out.
    return Pick(number=None, stop_reason=undecided) if undecided else Pick(number=number, score=score)


def _conditions(terms: PickTerms) -> list[_Condition]:
    """A difficulty and a score are of the standard game, whatever the house rules."""
    winnable = _Condition(terms.setup, terms.rules, Verdict.SOLVABLE)
    if terms.difficulty is None:
        return [winnable, winnable._replace(rules=STANDARD_RULES)] if terms.scores else [winnable]
    cells = terms.difficulty.most_cells
    won = _Condition(replace(terms.setup, free_cells=cells), STANDARD_RULES, Verdict.SOLVABLE)
    lost = _Condition(replace(terms.setup, free_cells=cells - 1), STANDARD_RULES, Verdict.UNSOLVABLE)
    return [won, winnable] if terms.difficulty is Difficulty.EASY else [lost, won, winnable]


def _candidates(terms: PickTerms) -> Iterator[int]:
    """The key's deals in the order that the contract fixes, each the first time that it comes up."""
    key, seen = terms.key or secrets.token_hex(), set()
    for index in range(_most_candidates(terms)):
        digest = hashlib.sha256(key.encode() + index.to_bytes(8, "big")).digest()
        number = 1 + int.from_bytes(digest[:8], "big") % terms.max_number
        if number not in seen:
            seen.add(number)
            yield number


def _most_candidates(terms: PickTerms) -> int:
    if terms.difficulty and terms.scores and set(USUAL_SCORES[terms.difficulty]).isdisjoint(terms.scores):
        return UNUSUAL_CANDIDATES
    if terms.rules.goal.max_moves is not None and not (terms.difficulty or terms.scores):
        return LIMITED_CANDIDATES
    return MAX_CANDIDATES
