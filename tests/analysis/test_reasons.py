import itertools
import random
from collections import Counter
from functools import partial

import pytest

from freecell_service.analysis import Purpose, get_hint
from freecell_service.analysis.reasons import explain
from freecell_service.game import (
    COLUMNS,
    STANDARD_SETUP,
    AutoPlay,
    Game,
    Goal,
    Pile,
    Position,
    Rules,
    Supermove,
    Variant,
    card_with_symbol,
    parse_moves,
    rank_of,
    suit_of,
)
from freecell_service.solver import Limits, SolutionKind, Verdict
from tests.analysis.searching import AMPLE, fresh
from tests.game.positions import endgame

ENDING = "Foundations: C-9 D-9 H-K S-K\n: TC KD QC\n: TD KC JC\n: QD\n: JD\n:\n:\n:\n:\n"


@pytest.mark.parametrize(
    ("line", "purpose", "explanation"),
    [
        ("1a 1b 1h", "FREE_CARD", "Move the Q♣ to a cell, to dig out the 10♣."),
        ("41 2a 2b 2h", "EMPTY_COLUMN", "Move the J♦ onto the Q♣, to empty column 4."),
        ("23 1a 1b 1h", "FREE_CARD", "Move the J♣ onto the Q♦, on the way to freeing the 10♣."),
        ("1a 3b", "EMPTY_COLUMN", "Move the Q♣ to a cell, on the way to emptying column 3."),
        (
            "15 5a",
            "EMPTY_COLUMN",
            "Move the Q♣ to an empty column, to use column 5 for a while and empty it again.",
        ),
        (
            "41 / 15v2 1a 1h",
            "FREE_CARD",
            "Move the Q♣ and the card on it to an empty column, to dig out the 10♣.",
        ),
        ("1a 1b / 23 1h", "FREE_CARD", "Move the J♣ onto the Q♦, before the 10♣ goes home."),
        ("2a 32 1b 1c / 1h", "SEND_HOME", "Move the 10♣ to the foundation."),
        (
            "1a 1b 2c 2d / 1h",
            "FINISH",
            "Move the 10♣ to the foundation: all the cards can go straight there.",
        ),
    ],
)
def test_the_sentences(line, purpose, explanation):
    played, _, planned = line.rpartition("/")
    position = Game.replay(Position.parse(ENDING), parse_moves(played)).position
    reason = explain(position, Game.replay(position, parse_moves(planned)).moves, Rules())
    assert (reason.purpose, reason.explanation) == (Purpose[purpose], explanation)


@pytest.mark.parametrize(
    ("goal", "line", "explanation"),
    [
        ("TC", "41 2a 2b 2h 1h 1c 1d 1h", "Move the J♦ onto the Q♣, on the way to freeing the 10♣."),
        ("TC", "41 14v2 1a 1h", "Move the J♦ onto the Q♣, to empty column 4."),
        ("TC", "2a 2b / 2h 1c 1d 1h", "Move the 10♦ to the foundation, on the way to freeing the 10♣."),
        ("JC", "1a 1b 2c / 1h c3 3h", "Move the 10♣ to the foundation."),
        ("JC", "1a 1b / 1h 2h", "Move the 10♣ to the foundation: such moves alone meet the goal."),
    ],
)
def test_a_reason_names_only_what_the_goal_needs(goal, line, explanation):
    played, _, planned = line.rpartition("/")
    position, rules = (
        Game.replay(Position.parse(ENDING), parse_moves(played)).position,
        Rules(goal=Goal(goal)),
    )
    assert (
        explain(position, Game.replay(position, parse_moves(planned), rules).moves, rules).explanation
        == explanation
    )


def test_a_column_that_stays_empty_is_no_gain():
    position = Position.parse(ENDING, fill="none")
    line = Game.replay(position, parse_moves("41 2a 2b 2h")).moves
    assert (
        explain(position, line, Rules()).explanation
        == "Move the J♦ onto the Q♣, on the way to freeing the 10♦."
    )


@pytest.mark.parametrize("auto_play", AutoPlay)
def test_what_a_hint_says_comes_true(solver, auto_play):
    purposes, rules = Counter(), Rules(auto_play=auto_play)
    for number in range(1, 4):
        start = fresh(number, rules).start
        line, turns = solver.solve(start, rules, AMPLE).moves, []
        for move in line:
            turns.append((turns[-1].position if turns else start).turn(move, rules))
        for played in range(len(line)):
            game = Game.replay(start, line[:played], rules)
            hint = get_hint(solver, game, AMPLE)
            purpose, card, explanation = hint.purpose, hint.purpose_card, hint.explanation
            purposes[purpose] += 1
            assert card_with_symbol(line[played].card) in explanation
            assert (purpose is Purpose.FINISH) == game.position.can_finish
            ahead = [move for turn in turns[played:] for move in (turn.move, *turn.automatic_moves)]
            home = next(index for index, move in enumerate(ahead) if move.destination is Pile.FOUNDATION)
            before_home = [game.position, *(turn.position for turn in turns[played:])]
            emptied = [
                move.card
                for move, position in zip(ahead[:home], before_home, strict=False)
                if move.source in COLUMNS and position.columns[move.source - 1][0] == move.card
            ]
            assert (purpose is Purpose.EMPTY_COLUMN) == bool(emptied)
            assert (purpose in (Purpose.FINISH, Purpose.SEND_HOME)) == (home == 0)
            assert card == (emptied[0] if emptied else ahead[home].card)
            assert emptied or rank_of(card) == game.position.foundations[suit_of(card)] + 1
    assert purposes.keys() >= {Purpose.FREE_CARD, Purpose.EMPTY_COLUMN}
    assert purposes[Purpose.SEND_HOME] or auto_play is AutoPlay.ALL


@pytest.mark.parametrize("auto_play", AutoPlay)
@pytest.mark.parametrize("variant", Variant)
def test_no_solution_parks_a_card_once_the_game_can_finish(solver, variant, auto_play):
    rng, finishes = random.Random(variant.name), 0
    starts = [Position.deal(number, variant=variant) for number in range(1, 25)]
    if variant is Variant.FREECELL:
        starts += [endgame(rng, STANDARD_SETUP, rng.randint(3, 10)) for _ in range(60)]
    for index, start in enumerate(starts):
        rules = Rules(rng.choice(list(Supermove)), auto_play)
        short = index == 0 and auto_play is AutoPlay.NONE
        result = solver.solve(start, rules, Limits(20_000), SolutionKind.SHORT if short else SolutionKind.ANY)
        positions = itertools.accumulate(result.moves, partial(Position.play, rules=rules), initial=start)
        for position, move in zip(positions, result.moves, strict=False):
            assert move.destination is Pile.FOUNDATION or not position.can_finish
        finishes += result.verdict is Verdict.SOLVABLE
    assert finishes >= 3
