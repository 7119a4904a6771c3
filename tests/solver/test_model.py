"""The kernels' own model of the game agrees with `game`. Replay cannot check a proof; this does."""

import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from freecell_service.game import (
    DECK,
    AutoPlay,
    Numbering,
    Position,
    Rules,
    Supermove,
    is_red,
    rank_of,
    suit_of,
)
from freecell_service.solver import MemoryBudget, ruleset_of
from freecell_service.solver.engine import Engine
from freecell_service.solver.jit.compiler import njit
from freecell_service.solver.memory import Arena
from freecell_service.solver.model import tree
from freecell_service.solver.model.board import add_other_moves, carry, find_places
from freecell_service.solver.model.forcing import forced_home
from freecell_service.solver.model.moves import (
    MAX_MOVES,
    list_card_moves,
    listed_move,
    most_moves,
    play,
    shift,
)
from freecell_service.solver.model.state import Key, pack, set_up, unpack
from freecell_service.solver.optimal.astar import AStar
from freecell_service.solver.search.scored_expansion import list_moves
from freecell_service.solver.starts import Dealing, rows_of
from tests.solver.naive import (
    GAMES,
    HOUSE_RULES,
    WIDEST,
    endgame,
    identity,
    name_of,
    rules_id,
    successors,
    wander,
)


@njit
def first_key(search):
    return pack(set_up(search.context, search.start))


@njit
def expand(decider, key, with_runs):
    search = decider.search
    state = unpack(search.context, key)
    places = decider.exhaustive.scratch.places
    find_places(places, search.context, state)
    count = (
        list_moves(decider.expander, search, places, state)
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
    suit_change = {card: (state.near >> card & 1) + 2 * (state.far >> card & 1) for card in DECK}
    on_top_of |= {(card + 4) ^ suit_change[card]: card for card in cards_of(state.stacked)}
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
    starts += [endgame(rng, replace(setup, free_cells=cells), 1, 11) for cells in (0, 1, 2, 3, 4, 7, 10)]
    starts += [list(wander(rng, start, 12))[-1] for start in starts[-4:]]  # with runs under unmoved cards
    for start in starts:
        engine.set_position(start)
        key, position, keys = first_key(engine.search), start, {}
        for _ in range(25 if setup.columns <= 8 else 10):
            found = expand(engine.record, key, True)
            assert len(found) <= most_moves(setup.columns, len(setup.parents[0]))
            for after_key, played, unpacked in found:
                assert played == unpacked
                assert keys.setdefault(identity_of(played, start), after_key) == after_key
            assert len(set(keys.values())) == len(keys)

            by_cards = {identity_of(after, start) for _, after, _ in expand(engine.record, key, False)}
            assert by_cards == {identity(after) for after in successors(position)} - {identity(position)}
            legal = {identity(after): after for after in successors(position, Rules(Supermove.STANDARD))}
            assert {identity_of(after, start) for _, after, _ in found} <= legal.keys()
            if not found:
                break
            key, state, _ = rng.choice(found)
            position = legal[identity_of(state, start)]


@njit
def carried_and_found(decider, memory, picks):
    """The places after a random game, and the cards that are then home."""
    search, expander = decider.search, decider.expander
    state, carried = set_up(search.context, search.start), memory.frontier[0].places
    find_places(carried, search.context, state)
    for pick in picks:
        count = list_moves(expander, search, carried, state)
        if count:
            carry(carried, carried, listed_move(search.moves, pick % count), expander.board.vacant)
            state = play(search.context, state, listed_move(search.moves, pick % count))
    find_places(memory.frontier[1].places, search.context, state)
    return state.home


def test_places_are_carried_from_move_to_move(engine):
    rng, memory = random.Random(1), engine.arena.memory
    for setup in GAMES * 20:
        engine.set_position(endgame(rng, setup, 0, 8))
        in_play = cards_of(~carried_and_found(engine.record, memory, np.array(rng.choices(range(999), k=15))))
        carried, found = memory.frontier[:2]["places"]
        assert carried["under"][in_play].tolist() == found["under"][in_play].tolist()
        columns = set(zip(carried["column_of"][in_play], found["column_of"][in_play], strict=True))
        assert len(columns) == len(dict(columns)) == len(set(dict(columns).values()))


def test_the_list_of_moves_has_room_for_a_crowded_table(engine):
    rng, most = random.Random(1), 0
    for _ in range(300):
        engine.set_position(endgame(rng, replace(WIDEST, free_cells=10), 5, 8), Rules(unlimited_runs=True))
        most = max(most, len(expand(engine.record, first_key(engine.search), True)))
    assert 50 < most <= MAX_MOVES


@njit
def play_every_move(astar, key):
    search, context = astar.search, astar.search.context
    state = unpack(context, key)
    count = add_other_moves(
        search.moves, list_card_moves(search.moves, context, state), astar.scratch, context, state
    )
    states = [play(context, state, listed_move(search.moves, index)) for index in range(count)]
    return [(pack(after), after) for after in states]


@pytest.mark.parametrize(
    "rules", [each for each in HOUSE_RULES if each.auto_play is not AutoPlay.NONE], ids=rules_id
)
def test_literal_moves_equal_the_games_with_their_automatic_moves(rules):
    rng, engine = random.Random(str(rules)), Engine(AStar, Arena(MemoryBudget(0)))
    for setup in [each for each in GAMES if not (rules.take_back and each.build.name == "SAME_SUIT")]:
        position = start = endgame(rng, replace(setup, free_cells=rng.randint(0, 4)), 2, 9)
        engine.set_game(start, ruleset_of(start.setup, rules).counting)
        key = first_key(engine.search)
        for _ in range(6):
            found = {identity_of(state, start): key for key, state in play_every_move(engine.record, key)}
            legal = {identity(after): after for after in successors(position, rules)}
            assert found.keys() - {identity(position)} == legal.keys() - {identity(position)}, position
            if not (unfinished := [each for each in found if not legal[each].is_won]):
                break
            key, position = found[chosen := rng.choice(unfinished)], legal[chosen]


@njit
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


@njit
def forced(forcing, homes):
    return [forced_home(forcing, home) for home in homes]


@pytest.mark.parametrize("rule", AutoPlay)
def test_forced_cards_follow_the_rule_on_all_foundations(rule):
    engine = Engine(AStar, Arena(MemoryBudget(0)))
    engine.set_ruleset(ruleset_of(WIDEST, Rules(auto_play=rule)))
    suits = [[sum(1 << 4 * rank + suit for rank in range(top)) for top in range(14)] for suit in range(4)]
    all_tops = list(np.ndindex(14, 14, 14, 14))
    homes = np.array([sum(suits[suit][top] for suit, top in enumerate(tops)) for tops in all_tops])
    for tops, cards in zip(all_tops, forced(engine.search.context.forcing, homes), strict=True):
        expected = 0
        for card in (4 * top + suit for suit, top in enumerate(tops) if top < 13):
            opposite = min(tops[suit] for suit in range(4) if is_red(suit) != is_red(card))
            is_safe = rule is AutoPlay.NONE and min(tops) >= rank_of(card) - 2
            expected |= (is_safe or rule.sends(rank_of(card), opposite, tops[3 - suit_of(card)])) << card
        assert cards == expected


@pytest.mark.parametrize("numbering", Numbering)
def test_deals_equal_the_games(numbering):
    rng, dealing, last = random.Random(1), Dealing(), min(numbering.last_deal, 2**63 - 1)
    edges = [1, 31_999, 32_000, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 2**32 + 1, last]
    for setup in (replace(each, numbering=numbering) for each in GAMES):
        numbers = [each for each in edges if each <= last] + [rng.randint(1, last) for _ in range(30)]
        expected = rows_of(Position.from_deal(number, setup) for number in numbers)
        assert dealing.rows_of(numbers, setup).tolist() == expected.tolist()
