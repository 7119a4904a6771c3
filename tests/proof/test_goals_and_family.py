"""The checker under goals, building by rank and columns that stay empty, against the plain rules."""

import random
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from freecell_service import verify
from freecell_service.game import DECK, AutoPlay, Build, Fill, Goal, Position, Rules, Supermove
from freecell_service.proof import checker
from freecell_service.proof.certificate import write_certificate
from tests.proof.samples import LOST, any_kinds, parsed, small_position

each_way_of_play = pytest.mark.parametrize(("build", "fill"), list(product(Build, Fill)))


def successors(position, rules):
    return [position.play(move, rules) for move in position.legal_moves(rules)]


def can_be_won(start, rules, most):
    """None if that takes too long to find out."""
    seen, waiting = {start.key}, [start]
    while waiting and len(seen) < most:
        if rules.goal.is_met((position := waiting.pop()).foundations):
            return True
        fresh = {each.key: each for each in successors(position, rules) if each.key not in seen}
        seen |= fresh.keys()
        waiting += sorted(fresh.values(), key=lambda each: sum(each.foundations))
    return None if waiting else False


@each_way_of_play
def test_both_games_have_the_legal_moves(build, fill):
    def game(kind, position, kinds, rules):
        return kind(parsed(position, kinds, rules)._replace(force=False))

    rng, single_cards = random.Random(1), Rules(Supermove.SINGLE_CARD)
    for _ in range(12):
        position = replace(small_position(rng, 3, 9, 13, 3), build=build, fill=fill)
        harsh = Rules(auto_play=rng.choice(list(AutoPlay)), take_back=rng.random() < 0.5)
        for kind, kinds, rules in (
            (checker.OutlineGame, any_kinds(rng), single_cards),
            (checker.RealGame, DECK, harsh),
        ):
            here = game(kind, position, kinds, rules)
            real = {game(kind, after, kinds, rules).first() for after in successors(position, rules)}
            found = set(here.moves(here.first()))
            assert real == found if kind is checker.RealGame else real <= found | {here.first()}


@each_way_of_play
def test_just_the_lost_positions_have_a_certificate(build, fill):
    rng, seen = random.Random(2), Counter()
    for _ in range(30):
        position = replace(small_position(rng, 5, 9, 4, 1), build=build, fill=fill)
        goal = rng.choice([Goal(), Goal(rng.sample(DECK[32:], 4), rng.randint(2, 4))])
        rules = Rules(take_back=rng.random() < 0.3, goal=goal)
        if (is_won := can_be_won(position, rules, 400)) is not None:
            seen[is_won] += 1
            assert bool(verify(write_certificate(position, DECK, rules), rules=rules)) is not is_won
        if is_won and not rules.take_back:
            assert checker.check(parsed(position, any_kinds(rng), rules), 300, print)[0] != checker.HOLDS
    assert seen.keys() == {True, False}


def test_by_rank_a_card_waits_for_its_own_colour_too():
    """Microsoft's and Raymond's rules would both send the QC, which the JS needs."""
    board = "Foundations: C-J D-J H-J S-9\n: QC\n: TS JS\n: QD KD KC\n: QH QS KH KS"
    game = checker.RealGame(parsed(Position.parse(board, columns=4, build="any-suit"), DECK))
    assert game.safe(game.claim.home) == checker.CARD["TS"]


def test_a_lost_goal_proves_only_the_goals_that_need_it():
    board = "Foundations: C-T D-K H-K S-Q\n: JC KC QC\n: KS\n:\n:\nRules: columns=4 cells=0 fill=none"
    position, rules = Position.parse(board), Rules(goal=Goal("QC KS"))
    certificate = write_certificate(position, DECK, rules)
    check = verify(certificate, rules=rules)
    assert (check.holds, check.position, check.rules) == (True, position, rules)
    assert verify(certificate)
    assert verify(certificate, rules=Rules(goal=Goal("KC KS", max_moves=9)))
    assert not verify(certificate, rules=Rules(goal=Goal("QC KS", 1)))
    assert not verify(certificate.replace("goal 2", "goal 1"))
    assert not verify(LOST, rules=Rules(goal=Goal("AC")))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("goal", "from 1"),
        ("goal 0", "from 1"),
        ("goal 2 AC", "from 1"),
        ("goal 1 AC AC", "at most once"),
        ("goal 1 1Z", "lists cards"),
    ],
)
def test_a_malformed_goal_is_refused(lines, cause):
    with pytest.raises(checker.MalformedError, match=f"line 3: .*{cause}"):
        checker.parse(LOST.replace("loss 1", f"loss 2\nrules\n{lines}"))


@pytest.mark.parametrize("words", ["by-suit by-rank", "kings-only no-filling"])
def test_a_game_has_one_way_to_build_and_to_fill(words):
    with pytest.raises(checker.MalformedError, match="choose between"):
        checker.parse(LOST.replace("loss 1", f"loss 2\nrules {words}"))
