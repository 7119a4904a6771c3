"""The checker accepts no false certificate, and says what is wrong with a malformed one."""

import io
import random
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from freecell_service.game import DECK, AutoPlay, Position, Rules, Setup, Variant
from freecell_service.proof import checker
from freecell_service.proof.certificate import write_certificate
from tests.house_positions import CASES
from tests.proof.samples import LOST, any_kinds, parsed, small_position
from tests.solver.naive import GAMES, HOUSE_RULES, can_be_won, endgame, rules_id, successors, wander


def outcome(game, limit=checker.MAX_OUTLINES):
    return checker.check(game, limit, lambda *_: None)


def test_deal_11982_is_lost_with_the_black_tens_remembered():
    assert outcome(checker.parse(LOST)) == (checker.HOLDS, 9_501)


@pytest.mark.parametrize("variant", ["freecell", "bakers_game", "ko_bakers_game", "super_challenge"])
def test_every_legal_move_is_a_move_of_the_outline_game(variant):
    rng, changes = random.Random(1), 0
    for _ in range(40):
        kinds, cards = any_kinds(rng), small_position(rng, 0, 9)
        start = Position(cards.columns, cards.cells, cards.foundations, Variant.named(variant))
        for position in wander(rng, start, 12):
            game = checker.OutlineGame(parsed(position, kinds)._replace(force=False))
            real = {checker.OutlineGame(parsed(after, kinds)).first() for after in successors(position)}
            assert real - {game.first()} <= set(game.moves(game.first())), write_certificate(position, kinds)
            changes += len(real)
    assert changes > 700


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=rules_id)
def test_the_real_game_has_just_the_legal_moves(rules):
    def real_game(position):
        return checker.RealGame(parsed(position, DECK, rules)._replace(force=False))

    rng = random.Random(str(rules))
    for setup in rng.sample(GAMES, 8):
        position = endgame(rng, replace(setup, free_cells=rng.randint(0, 4)), 2, 9)
        for each in wander(rng, position, 4):
            game = real_game(each)
            assert set(game.moves(game.first())) == {
                real_game(after).first() for after in successors(each, rules)
            }


def test_no_certificate_holds_for_a_position_that_a_house_rule_wins():
    """Even if it claims every shortcut, and leaves out the auto-play."""
    for position, rules, *_ in (case for case in CASES if case.is_won):
        looser = Rules(take_back=rules.take_back, unlimited_runs=rules.unlimited_runs)
        claims = [parsed(position.begin(rules), DECK, each) for each in (rules, looser)]
        with suppress(checker.MalformedError):
            claims.append(parsed(position, (), looser))
        assert all(outcome(claim, 3000)[0] != checker.HOLDS for claim in claims), (position, rules)


def test_only_lost_positions_have_a_certificate_and_all_of_them_do():
    rng, seen = random.Random(2), Counter()
    for _ in range(90):
        position = small_position(rng, 6, 9, most_columns=5, most_cells=2)
        if (winnable := can_be_won(position, 300)) is None:
            continue
        seen[winnable] += 1
        for force in (True, False):
            exact, coarse = (
                parsed(position, kinds)._replace(force=force) for kinds in (DECK, any_kinds(rng))
            )
            assert outcome(exact)[0] == (checker.FAILS if winnable else checker.HOLDS), position
            assert not winnable or outcome(coarse)[0] == checker.FAILS, position
    assert min(seen[True], seen[False]) >= 10, seen


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("cells 4", "cells 5"),
        ("remember Tb", "remember"),
        ("remember Tb", "remember Tr"),
        ("7S5H", "7S5H -"),
        ("AH3D", "3D"),
    ],
)
def test_an_altered_certificate_fails(old, new):
    assert outcome(checker.parse(LOST.replace(old, new)))[0] == checker.FAILS


def test_a_won_position_is_not_lost():
    won = Position(((),) * 8, foundations=(13,) * 4)
    assert outcome(parsed(won, ()))[0] == checker.FAILS


def test_the_check_stops_at_its_limit():
    assert outcome(checker.parse(LOST), 100) == (checker.UNDECIDED, 100)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (LOST, "", "line 1: expected 'freecell-loss', not 'the end of the file'"),
        ("loss 1", "loss 3", "line 1: freecell-loss must be 1/2"),
        ("loss 1", "loss 2", "line 2: expected 'rules'"),
        ("loss 1", "loss 2\nrules wrapping", "line 2: 'wrapping' is not a rule"),
        ("loss 1", "loss 2\nrules auto-play-all auto-play-safe", "line 2: choose between"),
        ("loss 1", "loss 2\nrules take-back", "line 5: under these rules, all 26 kinds"),
        ("loss 1", "loss 2\nrules unlimited-runs", "line 5: under these rules, all 26 kinds"),
        (
            LOST,
            write_certificate(Position.deal(1), DECK, Rules(auto_play=AutoPlay.ALL)).replace("no", "yes"),
            "no move may be forced",
        ),
        ("cells 4", "\n\ncells 11", "line 4: cells must be 0/1/2/3/4/5/6/7/8/9/10"),
        ("cells 4", "cells 4 4", "line 2: cells must be"),
        ("cells 4\n", "", "line 2: expected 'cells', not 'start'"),
        ("7S5H", "7S5H" + " -" * 6, "line 3: expected the cards in cells, then 4 to 13 columns"),
        ("7S5H", "7S5", "line 3: '5' is not a card"),
        ("7S5H", "7S5\x1b", r"line 3: '5\\x1b' is not a card"),
        ("7S5H", "7S5HAH", "line 3: AH is listed twice"),
        ("KH", "", "line 3: KH is missing"),
        ("cells 4\nstart - AH", "cells 0\nstart AH ", r"line 3: more cards in cells \(1\) than cells \(0\)"),
        ("Tb", "TS", "line 4: 'TS' is not a kind"),
        ("force yes", "force", "line 5: force must be yes/no"),
        ("force yes", "force yes\nforce no", "line 6: nothing may follow"),
        ("force yes", " " * checker.MAX_BYTES, "too large"),
    ],
    ids=range(21),
)
def test_a_malformed_file_is_refused_with_the_line_and_the_cause(old, new, message):
    with pytest.raises(checker.MalformedError, match=message):
        checker.read(io.BytesIO(LOST.replace(old, new).encode()))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_it_reads_a_file_as_editors_save_it(encoding):
    saved = LOST.replace(" ", " \t").replace("\n", "\r\n\r\n").encode(encoding)
    assert checker.read(io.BytesIO(saved)) == checker.parse(LOST)


def test_the_board_that_it_prints_is_the_position():
    rng = random.Random(3)
    for _ in range(50):
        position = endgame(rng, Setup.of(free_cells=rng.randint(0, 8)), 0, 10)
        printed = Position.parse(checker.board(parsed(position, ())))
        assert (printed.columns, set(printed.cells)) == (position.columns, set(position.cells))


def test_it_runs_alone_with_only_the_standard_library(tmp_path):
    def run(text):
        command = [sys.executable, "-I", "-S", checker.__file__, "-"]
        return subprocess.run(command, input=text, text=True, capture_output=True, cwd=tmp_path)

    held = run(LOST.replace("cells 4", "cells 1"))
    assert (held.returncode, held.stdout.splitlines()[2]) == (0, ": AH 3D KD JC 6C JD KC")
    assert run(LOST.replace("cells 4", "cells 8")).returncode == 1
    malformed = run("cells 4")
    assert (malformed.returncode, "line 1" in malformed.stderr) == (2, True)
