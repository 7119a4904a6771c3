"""The abstract games of the kernels call lost only what is lost, and are the checker's games."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from freecell_service.game import Build, Game, Position, Rules, Supermove
from freecell_service.proof import checker
from freecell_service.solver import Limits, SolutionKind, Verdict
from freecell_service.solver.abstraction.abstract_state import forget, list_abstract_moves
from freecell_service.solver.jit.compiler import njit
from freecell_service.solver.model.moves import list_card_moves, listed_move, shift
from freecell_service.solver.model.state import pack, set_up
from freecell_service.solver.search.base import Status
from freecell_service.solver.starts import rows_of
from tests.proof.samples import any_kinds, parsed, small_position

GAMES = [
    {"free_cells": 1},
    {"columns": 6},
    {"columns": 10, "free_cells": 0},
    {"variant": "forecell"},
    {"variant": "beleaguered_castle"},
]
UNFILLED = {"build": "any-suit", "fill": "none"}


def as_set(cards):
    return sum(1 << card for card in cards)


def run(engine, position, most, **task):
    """Searches with some of refinement's fields changed, and returns the status."""
    engine.set_position(position)
    engine.start(rows_of([position]), Limits(most), steps=0)
    for name, value in task.items():
        setattr(engine.record.refinement, name, value)
    return engine.run(engine.advance, Limits(most))[0]


@njit
def count_missing_moves(search, moves, remembered, picks):
    """Along a random game, the real moves that change the abstract state, and those that it lacks."""
    context, state = search.context, set_up(search.context, search.start)
    changes = missing = 0
    for pick in picks:
        outline, count = forget(state, remembered), list_card_moves(search.moves, context, state)
        for index in range(count):
            wanted = pack(forget(shift(context, state, listed_move(search.moves, index)), remembered))
            is_missing = wanted != pack(outline)
            changes += is_missing
            for other in range(list_abstract_moves(moves, context, outline, remembered)):
                is_missing &= pack(shift(context, outline, listed_move(moves, other))) != wanted
            missing += is_missing
        if count:
            state = shift(context, state, listed_move(search.moves, pick % count))
    return changes, missing


def test_every_real_move_is_a_move_of_the_outline_game(engine):
    """The kernels' real moves are those of the plain rules, by test_model.py."""
    rng, total = random.Random(1), 0
    for turn in range(400):
        forecell = Position.deal(turn + 1, variant="forecell", free_cells=rng.randint(4, 8))
        position = small_position(rng, 0, 10) if turn % 4 else forecell
        engine.set_position(replace(position, build=Build.ANY_SUIT) if turn % 3 == 0 else position)
        picks, moves = np.array(rng.choices(range(1000), k=100)), engine.record.refinement.abstract.moves
        changes, missing = count_missing_moves(engine.search, moves, as_set(any_kinds(rng)), picks)
        assert missing == 0, turn
        total += changes
    assert total > 100_000


def unforced_outlines(game):
    """How many of the checker's outlines have no forced move, which are those that the kernels store."""
    outlines = checker.OutlineGame(game)
    seen = [outlines.first()]
    known, count = set(seen), 0
    for now in seen:
        home, stems, _, heads, links = now
        loose = checker.DECK - home - stems
        movable = (heads | loose) & ~sum(parent for parent, _ in links)
        safe = checker.each(movable & outlines.safe(home))
        count += all(outlines.children[card] & loose & ~game.remembered for card in safe)
        seen += (new := set(outlines.moves(now)) - known)
        known |= new
    return count


def test_the_kernels_and_the_checker_play_the_same_game(engine):
    rng, sizes = random.Random(2), []
    for _ in range(300):
        position, kinds = small_position(rng, 0, 5, most_columns=7, most_cells=4), any_kinds(rng)
        status = run(engine, position, 300, is_alone=True, given=as_set(kinds), candidates=0)
        if status == Status.EXHAUSTED:
            sizes.append(engine.record.refinement.abstract.stored)
            assert sizes[-1] == unforced_outlines(parsed(position, kinds)), position
    assert sum(size > 20 for size in sizes) >= 30


@pytest.mark.parametrize("game", [*GAMES, UNFILLED | {"free_cells": 2}], ids=str)
def test_no_position_along_a_win_is_called_lost(solver, engine, game):
    rules, rng, seen = Rules(supermove=Supermove.SINGLE_CARD), random.Random(3), Counter()
    for number in range(1, 13):
        start = Position.deal(number, **game)
        moves = solver.solve(start, rules, Limits(20_000)).moves
        for position in Game.replay(start, moves, rules).positions_after(range(0, len(moves), 3)):
            seen[run(engine, position, 3000, is_alone=True, given=as_set(any_kinds(rng)), candidates=0)] += 1
    assert not seen[Status.EXHAUSTED]
    assert seen[Status.WON] >= 20, seen


@pytest.mark.parametrize("game", [*GAMES, UNFILLED | {"columns": 6, "free_cells": 1}], ids=str)
def test_refinement_changes_no_verdict(engine, game):
    compared = 0
    for number in range(1, 41):
        position = Position.deal(number, **game)
        alone = run(engine, position, 30_000, is_active=False)
        for task in ({}, {"is_alone": True}):
            status = run(engine, position, 30_000, **task)
            if Status.STATE_LIMIT not in (status, alone):
                assert status == alone, (number, task)
                compared += 1
    assert compared >= 40


def test_games_built_by_suit_have_no_outlines(engine):
    run(engine, Position.deal(11982, variant="bakers_game", free_cells=7), 20_000)
    assert not engine.record.refinement.is_active
    assert not engine.record.refinement.abstract.stored


@pytest.mark.parametrize(
    ("number", "cells", "most"),
    [(7544615715, 4, 200_000), (138026, 3, 100_000), (798194, 0, 300_000), (384243, 2, 1_000_000)],
)
def test_it_proves_losses_that_take_exhaustive_search_millions_of_states(solver, number, cells, most):
    result = solver.solve(Position.deal(number, free_cells=cells), Rules(), Limits(most), SolutionKind.NONE)
    assert result.verdict is Verdict.UNSOLVABLE


def test_it_restarts_when_needless_kinds_have_piled_up(solver):
    """This loss turns on two kinds. With the nine that are adopted first, it takes 7,500,000 states."""
    assert solver.solve(Position.deal(6825625742), Rules(), Limits(2_500_000)).verdict is Verdict.UNSOLVABLE
