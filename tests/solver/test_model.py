"""The kernels' own model of the game agrees with `game`. Replay cannot check a proof; this does."""

import itertools
import random
from dataclasses import replace

import numba
import numpy as np
import pytest

from freecell_service.game import DECK, LAST_DEAL, Position, Rules, is_red, rank_of, suit_of
from freecell_service.solver import MemoryBudget
from freecell_service.solver.memory import Arena
from freecell_service.solver.model import tree
from freecell_service.solver.model.building_rule import forced_home
from freecell_service.solver.model.cardsets import NO_CARD
from freecell_service.solver.model.deals import deal
from freecell_service.solver.model.moves import MAX_MOVES, list_card_moves, listed_move, shift
from freecell_service.solver.model.state import Key, pack, set_up, unpack
from freecell_service.solver.search.scored_expansion import list_moves
from tests.solver.naive import GAMES, endgame, identity, name_of, successors, wander


@numba.njit
def first_key(search):
    return pack(set_up(search.context, search.start))


@numba.njit
def expand(decider, key, with_runs):
    search = decider.search
    state = unpack(search.context, key)
    count = (
        list_moves(decider.expander, search, state)
        if with_runs
        else list_card_moves(search.moves, search.context, state)
    )
    states = [shift(search.context, state, listed_move(search.moves, index)) for index in range(count)]
    return [(pack(after), after, unpack(search.context, pack(after))) for after in states]


def cards_of(cardset):
    return [card for card in DECK if cardset >> card & 1]


def identity_of(state, start):
    """Builds the columns from what each card lies on."""
    pairs = [pair for column in start.columns for pair in itertools.pairwise(column)]
    on_top_of = {lower: upper for lower, upper in pairs if state.fixed >> upper & 1}
    on_top_of |= {(card + 4) ^ (not start.variant.builds_by_suit): card for card in cards_of(state.near)}
    on_top_of |= {(card + 4) ^ 2: card for card in cards_of(state.far)}
    columns = [[foot] for foot in cards_of(state.feet)]
    for column in columns:
        while column[-1] in on_top_of:
            column.append(on_top_of[column[-1]])
    assert cards_of(state.exposed) == sorted(column[-1] for column in columns)
    empty = {()} if len(columns) < len(start.columns) else set()
    return frozenset(map(tuple, columns)) | empty, frozenset(cards_of(state.cells))


@pytest.mark.parametrize("setup", GAMES, ids=name_of)
def test_moves_equal_the_games(engine, setup):
    rng = random.Random(name_of(setup))
    starts = [Position.from_deal(rng.randint(1, 10**6), setup) for _ in range(2)]
    starts += [endgame(rng, replace(setup, free_cells=cells), 1, 11) for cells in range(9)]
    starts += [list(wander(rng, start, 12))[-1] for start in starts[-4:]]  # with runs under unmoved cards
    for start in starts:
        engine.set_position(start)
        key, position, keys = first_key(engine.search), start, {}
        for _ in range(25):
            found = expand(engine.record, key, True)
            assert len(found) <= MAX_MOVES
            for after_key, played, unpacked in found:
                assert played == unpacked
                assert keys.setdefault(identity_of(played, start), after_key) == after_key
            assert len(set(keys.values())) == len(keys)

            by_cards = {identity_of(after, start) for _, after, _ in expand(engine.record, key, False)}
            assert by_cards == {identity(after) for after in successors(position)} - {identity(position)}
            legal = {identity(after): after for after in successors(position, Rules())}
            assert {identity_of(after, start) for _, after, _ in found} <= legal.keys()
            if not found:
                break
            key, state, _ = rng.choice(found)
            position = legal[identity_of(state, start)]


@numba.njit
def count_positions(decider, memory, worst_hash):
    """With `worst_hash`, all keys share four hashes, and the count ends before the index would double."""
    search = decider.search
    tree.clear(search.tree, memory)
    keys, done = [first_key(search)], 0
    while True:
        while not tree.make_room(search.tree, memory, MAX_MOVES):
            if worst_hash:
                return done, search.tree.size
        for key in keys:
            hashed = tree.hash_of(key) & (3 if worst_hash else -1)
            node, slot = tree.find(search.tree, memory, key, hashed)
            if node == tree.NO_NODE:
                tree.insert(search.tree, memory, key, hashed, slot)
        if done == search.tree.size:
            return done, done
        done += 1
        keys = [key for key, _, _ in expand(decider, tree.key_of(memory, done), False)]


def test_deal_11982_has_as_many_positions_as_fc_solve_counts(engine):
    engine.set_position(Position.deal(11982))
    assert count_positions(engine.record, Arena(MemoryBudget(0)).memory, False) == (83_239, 83_239)


def test_equal_hashes_do_not_make_equal_positions(engine):
    engine.set_position(Position.deal(11982))
    memory = Arena(MemoryBudget(0)).memory
    expanded, size = count_positions(engine.record, memory, True)
    stored = [Key(*node) for node in memory.nodes[1 : size + 1][["first", "second", "third"]].tolist()]
    reached = {after for key in stored[: expanded - 1] for after, _, _ in expand(engine.record, key, False)}
    assert len(set(stored)) == size > 900
    assert reached <= set(stored)


def test_forced_cards_follow_the_rule_on_all_foundations(engine):
    @numba.njit
    def forced(context, homes):
        return [forced_home(context, home) for home in homes]

    suits = [[sum(1 << 4 * rank + suit for rank in range(top)) for top in range(14)] for suit in range(4)]
    all_tops = list(np.ndindex(14, 14, 14, 14))
    homes = np.array([sum(suits[suit][top] for suit, top in enumerate(tops)) for tops in all_tops])
    for tops, cards in zip(all_tops, forced(engine.search.context, homes), strict=True):
        expected = 0
        for card in (4 * top + suit for suit, top in enumerate(tops) if top < 13):
            opposite = min(tops[suit] for suit in range(4) if is_red(suit) != is_red(card))
            rank, twin = rank_of(card), tops[3 - suit_of(card)]
            if opposite >= rank - 1 or (opposite >= rank - 2 and twin >= rank - 3):
                expected |= 1 << card
        assert cards == expected


@numba.njit
def piles_of(search, number):
    deal(search.start, search.context, number)
    return search.start.piles.copy()


@pytest.mark.parametrize("setup", GAMES, ids=name_of)
def test_deals_equal_the_games(engine, setup):
    rng = random.Random(1)
    engine.set_setup(setup)
    edges = [1, 2**31 - 1, 2**31, 2**32 - 1, 2**32, LAST_DEAL]
    for number in edges + [rng.randint(1, LAST_DEAL) for _ in range(50)]:
        rows, position = piles_of(engine.search, number).tolist(), Position.from_deal(number, setup)
        *columns, cells = (tuple(row[: row.index(NO_CARD)]) for row in [*rows[: setup.columns], rows[-1]])
        assert (tuple(columns), set(cells)) == (position.columns, set(position.cells) - {None})
