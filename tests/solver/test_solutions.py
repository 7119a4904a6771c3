import itertools
import random
from dataclasses import replace
from functools import partial

import pytest

from freecell_service.game import AutoPlay, Game, Position, Rules, Setup, Supermove
from freecell_service.solver import Limits, SolutionKind, Verdict
from tests.solver.naive import GAMES, HOUSE_RULES, endgame, identity, rules_id, successors, wander

LIMITS = Limits(20_000)


def games(rng):
    for setup in [Setup.of(free_cells=rng.randint(0, 8)) for _ in range(6)] + GAMES:
        yield endgame(rng, setup, 0, 8)
        start = Position.from_deal(rng.randint(1, 10**6), replace(setup, free_cells=max(setup.free_cells, 2)))
        yield list(wander(rng, start, rng.randint(1, 6)))[-1]


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=rules_id)
def test_solutions_win_and_read_like_a_persons(solver, rules):
    won = 0
    for index, start in enumerate(games(random.Random(str(rules)))):
        result = solver.solve(start, rules, LIMITS, SolutionKind.ANY if index % 5 else SolutionKind.SHORT)
        if result.verdict is not Verdict.SOLVABLE:
            continue
        won += 1
        game = Game.replay(start, result.moves, rules)
        assert game.position.is_won
        assert game.moves == result.moves
        positions = list(
            itertools.accumulate(result.moves, partial(Position.play, rules=rules), initial=start)
        )
        assert result.notations == tuple(map(Position.notation, positions, result.moves))
        assert len(set(map(identity, positions))) == len(positions), "a position comes back"
        for at, (move, following) in enumerate(itertools.pairwise(result.moves)):
            if move.card == following.card:
                in_one_move = map(identity, successors(positions[at], rules))
                assert identity(positions[at + 2]) not in in_one_move, "a card takes a detour"
    assert won >= 15


@pytest.mark.parametrize("cells", range(4))
@pytest.mark.parametrize("supermove", Supermove)
def test_the_longest_runs_are_split_to_fit_the_rules(solver, supermove, cells):
    start = Position.parse(
        """Foundations: C-0 D-0 H-K S-K
        : AC AD 2D KC QD JC TD 9C 8D 7C 6D 5C 4D 3C
        : 2C KD QC JD TC 9D 8C 7D 6C 5D 4C 3D
        :\n:\n:\n:\n:\n:\n""",
        free_cells=cells,
    )
    rules = Rules(supermove)
    assert Game.replay(start, solver.solve(start, rules, LIMITS).moves, rules).position.is_won


@pytest.mark.parametrize("auto_play", [AutoPlay.NONE, AutoPlay.MICROSOFT, AutoPlay.ALL])
@pytest.mark.parametrize("supermove", [Supermove.STANDARD, Supermove.SINGLE_CARD])
def test_short_solutions_are_shorter(solver, supermove, auto_play):
    limits = Limits(100_000)
    any_, short = (
        [
            len(result.moves)
            for result in solver.solve_deals(
                range(1, 11), Setup.of(), Rules(supermove, auto_play), limits, kind
            )
        ]
        for kind in (SolutionKind.ANY, SolutionKind.SHORT)
    )
    assert all(fewer <= more for fewer, more in zip(short, any_, strict=True))
    assert sum(short) < sum(any_)


def test_a_verdict_alone_has_no_moves(solver):
    result = solver.solve(Position.deal(1), Rules(), LIMITS, SolutionKind.NONE)
    assert (result.verdict, result.moves) == (Verdict.SOLVABLE, ())
