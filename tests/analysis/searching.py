"""Limits and games that the tests of the analysis share."""

import random

from freecell_service.game import STANDARD_RULES, Game, Position
from freecell_service.solver import Limits, SolutionKind, StopReason
from tests.game.positions import wander
from tests.solver.supervisors import StopsAfter

AMPLE = Limits(3_000_000)
LOST_DEAL = 11982

SPENT = [
    (Limits(1), StopReason.STATE_LIMIT),
    (Limits(AMPLE.max_states, seconds=0), StopReason.TIME_LIMIT),
    (Limits(AMPLE.max_states, supervisor=StopsAfter(0)), StopReason.STOPPED),
]
"""Limits under which nothing can be proved about the lost deal, with the reason to be given."""


def fresh(number, rules=STANDARD_RULES, **setup):
    return Game.replay(Position.deal(number, **setup), (), rules)


def wandered(number, length, rules=STANDARD_RULES, **setup):
    game = fresh(number, rules, **setup)
    return wander(game.start, game.rules, random.Random(number), length)


def verdict_of(solver, position):
    return solver.solve(position, STANDARD_RULES, AMPLE, SolutionKind.NONE).verdict
