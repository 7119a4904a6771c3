"""Limits and games that the tests of the analysis share."""

import random

from freecell_service.game import Game, Position, Rules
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


def fresh(number, rules=None):
    rules = rules or Rules()
    return Game.replay(Position.deal(number, rules.free_cells), (), rules)


def wandered(number, length, rules=None):
    game = fresh(number, rules)
    return wander(game.start, game.rules, random.Random(number), length)


def verdict_of(solver, position):
    return solver.solve(position, Rules(len(position.cells)), AMPLE, SolutionKind.NONE).verdict
