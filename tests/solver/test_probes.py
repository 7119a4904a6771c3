"""The relaxed game writes off only what is really lost."""

import random
from collections import Counter

import numba
import numpy as np

from freecell_service.game import Position, Rules, Setup
from freecell_service.solver import Limits, MemoryBudget, SolutionKind, Verdict
from freecell_service.solver.kernels.entry import advance, start_search
from freecell_service.solver.kernels.moves import list_card_moves, listed_move, shift
from freecell_service.solver.kernels.probe import is_written_off
from freecell_service.solver.kernels.relaxed import relaxed_key, unpack_relaxed
from freecell_service.solver.kernels.search import Status
from freecell_service.solver.kernels.state import pack, set_up, unpack
from freecell_service.solver.kernels.tree import NO_NODE, key_of
from freecell_service.solver.memory import Arena
from tests.solver.naive import endgame


@numba.njit
def successors(search, state):
    count = list_card_moves(search.moves, search.frame, state)
    return [shift(search.frame, state, listed_move(search.moves, index)) for index in range(count)]


@numba.njit
def moves_missing_from_the_relaxed_game(search, picks):
    """Counts them along a random game, and also the moves that only the relaxed game has."""
    state, missing, extra = set_up(search.frame, search.start), 0, 0
    for pick in picks:
        key, real = relaxed_key(state), successors(search, state)
        relaxed = [relaxed_key(after) for after in successors(search, unpack_relaxed(search.frame, key))]
        expected = [relaxed_key(after) for after in real]
        missing += len([after for after in expected if after not in relaxed])
        extra += len([after for after in relaxed if after not in expected and after != key])
        if real:
            state = unpack(search.frame, pack(real[pick % len(real)]))
    return missing, extra


@numba.njit
def writes_off_its_own_win(probe, search, memory):
    node = search.goal
    while node != NO_NODE and not is_written_off(
        probe, search, memory, unpack(search.frame, key_of(memory, node))
    ):
        node = memory.nodes[node].parent
    return node != NO_NODE


def test_the_relaxed_game_has_every_real_move(engine):
    rng, extras = random.Random(1), 0
    for cells in list(range(8)) * 25:
        engine.set_position(
            endgame(rng, Setup.of(rng.choice(["freecell", "forecell"]), free_cells=cells), 0, 10)
        )
        picks = np.array(rng.choices(range(1000), k=200))
        missing, extra = moves_missing_from_the_relaxed_game(engine.search, picks)
        assert missing == 0
        extras += extra
    assert extras > 0


def test_probing_from_the_start_changes_no_verdict(solver, engine):
    arena, seen = Arena(MemoryBudget(0)), Counter()
    for number in range(1, 301):
        position, rules = Position.deal(number, free_cells=1), Rules()
        plain = solver.solve(position, rules, Limits(20_000), SolutionKind.NONE)
        if plain.verdict is Verdict.UNKNOWN:
            continue
        engine.set_position(position)
        start_search(engine.box, arena.memory, arena.room)
        engine.record.probe.credit = 10**12
        status, _ = advance(engine.box, arena.memory, arena.room, 100_000)
        if status in (Status.WON, Status.EXHAUSTED):
            assert (status == Status.WON) == (plain.verdict is Verdict.SOLVABLE), number
            assert status != Status.WON or not writes_off_its_own_win(
                engine.record.probe, engine.search, arena.memory
            ), number
            seen[plain.verdict] += engine.record.probe.proofs > 0
    assert min(seen[Verdict.SOLVABLE], seen[Verdict.UNSOLVABLE]) >= 5, seen


def test_probes_prove_a_loss_that_takes_the_flood_alone_eight_million_states(solver):
    assert (
        solver.solve(Position.deal(31830, free_cells=1), Rules(), Limits(1_000_000)).verdict
        is Verdict.UNSOLVABLE
    )
