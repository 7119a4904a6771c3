"""Verdicts under other apps' rules, and the table that says which shortcuts those allow."""

import random
from collections import Counter
from dataclasses import dataclass, replace

import pytest

from freecell_service.game import AutoPlay, Build, Game, Goal, Numbering, Position, Rules, Setup
from freecell_service.solver import Limits, Shortcut, SolutionKind, Verdict, ruleset_of, traits
from tests.house_positions import CASES
from tests.solver.naive import GAMES, HOUSE_RULES, can_be_won, endgame, rules_id

AMPLE = Limits(5_000_000)
LOST_DEALS = [11982, 146692, 186216, 455889, 495505, 512118, 517776, 781948]


def is_won(solver, position, rules, kind=SolutionKind.ANY):
    result = solver.solve(position.begin(rules), rules, Limits(200_000), kind)
    assert result.verdict is not Verdict.UNKNOWN
    assert result.verdict is Verdict.UNSOLVABLE or Game.replay(position, result.moves, rules).position.is_won
    return result.verdict is Verdict.SOLVABLE


@pytest.mark.parametrize("kind", [SolutionKind.ANY, SolutionKind.SHORT, SolutionKind.SHORTEST])
def test_positions_that_turn_on_a_rule_get_their_verdict(solver, kind):
    assert [case for case in CASES if is_won(solver, case.position, case.rules, kind) != case.is_won] == []


def test_each_rule_changes_some_of_those_verdicts(solver):
    without = {
        "take_back": False,
        "unlimited_runs": False,
        "auto_play": AutoPlay.NONE,
        "supermove": Rules().supermove,
    }
    changed = Counter(
        name
        for position, rules, won, _ in CASES
        for name, value in without.items()
        if is_won(solver, position, replace(rules, **{name: value})) != won
    )
    assert changed.keys() == without.keys()


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=rules_id)
def test_verdicts_equal_a_search_that_prunes_nothing(solver, rules):
    rng, seen = random.Random(str(rules)), Counter()
    narrow = [case.position for case in rng.sample(CASES, 40)]
    for position in narrow + [
        endgame(rng, replace(setup, free_cells=0), 0, 8, evenly=True) for setup in GAMES
    ]:
        if (expected := can_be_won(position, 120, rules)) is not None:
            assert is_won(solver, position, rules) == expected, repr(position)
            seen[expected] += 1
    assert min(seen[True], seen[False]) >= 2


@pytest.mark.parametrize(
    ("rules", "numbering", "numbers", "lost"),
    [
        (Rules(unlimited_runs=True), "microsoft", LOST_DEALS, []),
        (Rules(take_back=True), "microsoft", LOST_DEALS, LOST_DEALS),
        (
            Rules(auto_play=AutoPlay.ALL, auto_play_at_start=True),
            "microsoft",
            [617, 1941, 98714],
            [1941, 98714],
        ),
        (Rules(), Numbering.PYSOLFC, [11982, 146692, 217703, 228190, 10**20], [11982, 217703, 228190]),
    ],
    ids=["fc-solve", "take-back", "macroxue", "Pringle"],
)
def test_published_results(solver, rules, numbering, numbers, lost):
    results = solver.solve_deals(numbers, Setup.of(numbering=numbering), rules, AMPLE)
    verdicts = [Verdict.UNSOLVABLE if number in lost else Verdict.SOLVABLE for number in numbers]
    assert [result.verdict for result in results] == verdicts


def test_a_batch_makes_the_automatic_moves_before_the_first_move(solver):
    for position, rules, won, _ in CASES:
        assert (solver.decide_positions([position], rules, AMPLE)[0].verdict is Verdict.SOLVABLE) == won


def test_a_rule_that_the_table_does_not_know_is_refused(solver):
    @dataclass(frozen=True)
    class WithWrapping(Rules):
        kings_go_on_aces: bool = False

    with pytest.raises(traits.UnknownRuleError, match="kings_go_on_aces"):
        solver.solve(Position.deal(1), WithWrapping(kings_go_on_aces=True), AMPLE)


def test_so_is_a_new_value_of_a_known_rule(solver, monkeypatch):
    monkeypatch.delitem(traits.GIVES["auto_play"], AutoPlay.ALL)
    with pytest.raises(traits.UnknownRuleError, match="auto_play"):
        solver.solve_deals([1], Setup.of(), Rules(auto_play=AutoPlay.ALL, goal=Goal(count=47)), AMPLE)


def test_every_shortcut_states_what_it_needs():
    assert set(traits.NEEDS) == set(Shortcut)
    harshest = Rules(auto_play=AutoPlay.ALL, take_back=True, unlimited_runs=True)
    assert not ruleset_of(Setup.of(), harshest).shortcuts


@pytest.mark.parametrize("auto_play", [each for each in AutoPlay if each is not AutoPlay.NONE])
def test_no_auto_play_rule_is_taken_for_harmless_in_a_game_built_by_rank(auto_play):
    ruleset = ruleset_of(Setup.of(build=Build.ANY_SUIT), Rules(auto_play=auto_play))
    assert ruleset.forcing is None
    assert Shortcut.IGNORE_AUTO_PLAY not in ruleset.shortcuts
