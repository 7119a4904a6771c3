"""The checker accepts no false certificate, and says what is wrong with a malformed one."""

import io
import random
import subprocess
import sys
from collections import Counter

import pytest

from freecell_service.game import DECK, Position, Setup
from freecell_service.proof import checker
from freecell_service.proof.certificate import write_certificate
from tests.proof.samples import LOST, any_kinds, parsed, small_position
from tests.solver.naive import can_be_won, endgame, successors, wander


def outcome(game, limit=checker.MAX_OUTLINES):
    return checker.check(game, limit, lambda _: None)


def test_deal_11982_is_lost_with_the_black_tens_remembered():
    assert outcome(checker.parse(LOST)) == (checker.HOLDS, 9_501)


def test_every_legal_move_is_a_move_of_the_outline_game():
    rng, changes = random.Random(1), 0
    for _ in range(50):
        kinds = any_kinds(rng)
        for position in wander(rng, small_position(rng, 0, 9), 12):
            game = parsed(position, kinds)._replace(force=False)
            now = checker.first_outline(game)
            real = {checker.first_outline(parsed(after, kinds)) for after in successors(position)} - {now}
            assert real <= set(checker.Moves(game, now)), write_certificate(position, kinds)
            changes += len(real)
    assert changes > 1500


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
        ("loss 1", "loss 2", "line 1: freecell-loss must be 1"),
        ("cells 4", "\n\ncells 9", "line 4: cells must be 0/1/2/3/4/5/6/7/8"),
        ("cells 4", "cells 4 4", "line 2: cells must be"),
        ("cells 4\n", "", "line 2: expected 'cells', not 'start'"),
        ("7S5H", "7S5H - - -", "line 3: expected the cards in cells, then 4 to 10 columns"),
        ("7S5H", "7S5", "line 3: '5' is not a card"),
        ("7S5H", "7S5\x1b", r"line 3: '5\\x1b' is not a card"),
        ("7S5H", "7S5HAH", "line 3: AH is listed twice"),
        ("KH", "", "line 3: KH is missing"),
        ("cells 4\nstart - AH", "cells 0\nstart AH ", r"line 3: more cards in cells \(1\) than cells \(0\)"),
        ("Tb", "TS", "line 4: 'TS' is not a kind"),
        ("force yes", "force", "line 5: force must be yes/no"),
        ("force yes", "force yes\nforce no", "line 6: a certificate has only five lines"),
        ("force yes", " " * checker.MAX_BYTES, "too large"),
    ],
    ids=range(15),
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
        printed = Position.from_text(checker.board(parsed(position, ())), position.setup)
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
