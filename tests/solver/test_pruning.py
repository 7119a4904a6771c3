"""In a game built by suit, exhaustive search leaves moves out and still reaches all that matters."""

import random
from dataclasses import replace

import pytest

from freecell_service.game import Position
from freecell_service.solver.jit.compiler import njit
from freecell_service.solver.memory import allocate
from freecell_service.solver.model import tree
from freecell_service.solver.model.moves import MAX_MOVES, list_moves_of, listed_move, play, settle
from freecell_service.solver.model.state import pack, set_up, unpack
from freecell_service.solver.search.pruning import cards_worth_moving
from tests.solver.naive import GAMES, endgame, name_of

MOST = 30_000


@njit(_nrt=False)
def add(search, memory, state):
    key = pack(state)
    node, slot = tree.find(search.tree, memory, key, tree.hash_of(key))
    if node == tree.NO_NODE:
        tree.insert(search.tree, memory, key, tree.hash_of(key), slot)


@njit(_nrt=False)
def reach_everything(search, memory, prunes):
    """Goes on past a win. Returns the number of positions, or 0 if there are too many."""
    context, done = search.context, 0
    tree.clear(search.tree, memory)
    add(search, memory, settle(context, set_up(context, search.start)))
    while done < search.tree.size < MOST:
        if tree.make_room(search.tree, memory, MAX_MOVES):
            done += 1
            state = unpack(context, tree.key_of(memory, done))
            movers = cards_worth_moving(context, state) if prunes else -1
            for index in range(list_moves_of(search.moves, context, state, movers)):
                add(search, memory, play(context, state, listed_move(search.moves, index)))
    return done * (done == search.tree.size)


def essentials(memory, count):
    """Each position's fixed cards, feet and cards in play. The others are in cells or on parents."""
    keys = memory.nodes[1 : count + 1][["first", "second", "third"]].tolist()
    return {(second & third, third & ~second, first | second | third) for first, second, third in keys}


@pytest.mark.parametrize("setup", [game for game in GAMES if game.build.name == "SAME_SUIT"], ids=name_of)
def test_pruning_reaches_all_that_every_move_reaches(engine, setup):
    rng, memory, sizes = random.Random(name_of(setup)), allocate(2 * MOST, 1), []
    starts = [Position.from_deal(number, setup) for number in range(1, 11)]
    starts += [endgame(rng, replace(setup, free_cells=cells), 0, 9) for cells in list(range(7)) * 6]
    for start in starts:
        engine.set_position(start)
        if everything := reach_everything(engine.search, memory, False):
            expected = essentials(memory, everything)
            pruned = reach_everything(engine.search, memory, True)
            assert essentials(memory, pruned) == expected, repr(start)
            sizes.append((pruned, everything))
    assert sum(pruned < everything for pruned, everything in sizes) >= 5
