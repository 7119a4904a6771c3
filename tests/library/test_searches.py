import itertools
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import freecell
from freecell_service import (
    AutoPlay,
    Goal,
    Position,
    Rules,
    Supermove,
    Verdict,
    analyze_moves,
    decide_deals,
    find_losing_move,
    hint,
    pick_deal,
    prove,
    rate,
    review,
    solve,
    verify,
)
from freecell_service.game import Setup
from freecell_service.proof.certificate import write_certificate
from tests.rpc.calls import HARD_DEAL, HARD_RULES


def play(position, moves, rules=Rules()):  # noqa: B008
    for move in moves:
        position = position.play(move, rules)
    return position


@pytest.mark.parametrize("rules", [Rules(), Rules(auto_play=AutoPlay.MICROSOFT)])
def test_solutions_win(rules):
    position = Position.deal(617).play("83", rules)
    for kind in ("any", "short"):
        assert play(position, solve(position, kind, rules=rules).moves, rules).is_won


def test_every_question_honours_a_goal():
    start, aces = Position.deal(24), Goal("AC AD AH AS")
    win = solve(start, "shortest", rules=Rules(goal=aces)).moves
    rules = Rules(goal=aces.within(len(win)))
    assert hint(start, win[:2], rules=rules, solution_kind="short").moves_to_win == len(win) - 2
    best, *_, worst = analyze_moves(start, rules=rules, solution_kind="short").moves
    assert (best.moves_to_win, worst.verdict) == (len(win), "unsolvable")
    assert find_losing_move(start, [worst.move], rules=rules).index == 0
    assert (review(start, win, rules=rules).won, review(start, win, rules=rules).par) == (True, len(win))
    assert solve(Position.deal(pick_deal("key", rules=rules).number), rules=rules).verdict == "solvable"
    with pytest.raises(ValueError, match="limit"):
        prove(start, rules=rules)
    with pytest.raises(ValueError, match="'any', 'short', not 'shortest'"):
        hint(start, solution_kind="shortest")


def test_rules_that_name_no_supermove_keep_the_variant_s():
    start = Position.deal(2, variant="beleaguered_castle")
    goal = Goal("5C 5D 5H 5S", max_moves=44)  # It takes 44 moves with runs, and 49 without.
    assert solve(start, rules=Rules(Supermove.STANDARD, goal=goal)).verdict is Verdict.SOLVABLE
    assert solve(start, rules=Rules(goal=goal)).verdict is Verdict.UNSOLVABLE
    table = decide_deals([2], variant="beleaguered_castle", rules=Rules(goal=goal))
    assert list(table["verdict"]) == ["unsolvable"]


@pytest.mark.parametrize("variant", ["freecell", "beleaguered_castle"])
def test_a_table_with_solutions_has_their_lengths(variant):
    rules = Rules(
        Supermove.SINGLE_CARD, AutoPlay.MICROSOFT, auto_play_at_start=True, goal=Goal("2S", max_moves=4)
    )
    starts = [Position.deal(number, variant=variant) for number in range(1, 21)]
    lengths = [len(solve(start, "short", rules=rules).moves) for start in starts]
    assert min(lengths) == 0 < max(lengths)
    for games, options in ((range(1, 21), {"variant": variant}), (starts, {})):
        assert list(decide_deals(games, solution_kind="short", rules=rules, **options)["moves"]) == lengths
        assert "moves" not in decide_deals(games, rules=rules, **options)


def test_a_shortest_solution_says_whether_it_is_proved():
    start = Position.deal(1)
    late = play(start, solve(start, "short").moves[:-30])
    proved, cut_off = solve(late, "shortest"), solve(start, "shortest", max_states=2000)
    assert (proved.shortest, proved.at_least) == (True, len(proved.moves))
    assert play(late, proved.moves).is_won
    assert (cut_off.verdict, cut_off.shortest, cut_off.stop_reason) == ("solvable", False, "state-limit")
    assert not solve(start, "none").shortest


def test_a_verdict_is_of_the_positions_own_game():
    assert solve(Position.deal(11982)).verdict is Verdict.UNSOLVABLE
    assert solve(Position.deal(11982, free_cells=5), "none").verdict is Verdict.SOLVABLE
    undecided = solve(Position.deal(11982), max_states=10)
    assert (undecided.verdict, undecided.stop_reason, undecided.moves) == (Verdict.UNKNOWN, "state-limit", ())


def test_a_hint_does_not_depend_on_earlier_calls():
    start = Position.deal(1941)
    line = solve(start).moves
    positions = [play(start, line[:played], Rules()) for played in range(30)]
    backwards = [hint(position) for position in reversed(positions)]
    assert [hint(position) for position in positions] == backwards[::-1]
    assert all(advice.explanation and advice.moves_to_win for advice in backwards)


def test_one_hint_after_another_wins():
    rules = Rules(supermove=Supermove.SINGLE_CARD, auto_play=AutoPlay.MICROSOFT)
    start, moves = Position.deal(800, variant="bakers_game"), ["5a", "5b", "5c", "5d", "15v1", "d5", "1d"]
    while len(moves) < 300 and (advice := hint(start, moves, rules=rules)).move:
        moves.append(advice.move)
    assert play(start, moves, rules).is_won


def test_a_certificate_with_uneven_columns_is_verified():
    cards = [name for column in Position.deal(1).names().columns for name in column]
    columns = [cards[start : start + 8] for start in range(0, 64, 8)]
    position = Position.from_names(columns, setup=Setup.of(free_cells=0))
    check = verify(prove(position).certificate)
    assert (check.holds, check.position) == (True, position)


def test_a_rating():
    rating = rate(11982)
    assert (rating.cells_at_least, rating.exact, rating.difficulty) == (5, True, "impossible")
    assert rating.score is None
    assert rate(617).score in range(1, 101)


def test_a_certificate_holds_for_its_own_position_only():
    lost = Position.deal(1, free_cells=1)
    certificate = prove(lost).certificate
    assert verify(certificate)
    assert verify(certificate).position == lost
    assert verify(certificate, max_outlines=1).holds is None
    assert not verify(certificate, max_outlines=1)
    assert verify(certificate.replace("cells 1", "cells 8")).holds is False
    assert prove(Position.deal(1)).certificate is None


def test_a_certificate_gives_its_position_whatever_the_shape_of_the_board():
    rows = itertools.zip_longest(*Position.deal(1).columns)
    like_rows = Position((*(tuple(card for card in row if card is not None) for row in rows), ()), ())
    assert verify(prove(like_rows).certificate).position == like_rows
    start = Position.deal(1)
    late = play(start, solve(start).moves[:-20])
    assert sum(late.foundations)
    check = verify(write_certificate(late, []))
    assert (check.holds, check.position.columns) == (False, late.columns)
    assert check.position.foundations == late.foundations


@pytest.mark.parametrize("threads", [1, 3])
def test_a_table_says_what_solve_says(threads):
    numbers = [*range(11950, 12050), -1, 617, 617]
    frame = pd.DataFrame(decide_deals(np.array(numbers), free_cells=3, max_states=500, threads=threads))
    answers = [solve(Position.deal(number, free_cells=3), "none", max_states=500) for number in numbers]
    assert list(frame.columns) == ["number", "verdict", "states"]
    assert list(frame.number) == numbers
    assert list(frame.verdict) == [answer.verdict.name.lower() for answer in answers]
    assert list(frame.states) == [answer.states for answer in answers]
    assert {"solvable", "unknown"} <= set(frame.verdict)
    assert pd.DataFrame(decide_deals([], threads=threads)).empty


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: solve(617), "Position.deal"),
        (lambda: solve(Position.deal(1), "best"), "'short'"),
        (lambda: solve(Position.deal(1), max_states=0), "max_states"),
        (lambda: rate(1, time_limit=float("nan")), "time_limit"),
        (lambda: rate(Position.deal(1, variant="seahaven")), "only FreeCell"),
        (lambda: rate(Position.deal(1).play("1a")), "all its cards"),
        (lambda: decide_deals([Position.deal(1)], free_cells=2), "its own game"),
        (lambda: Position.from_deck(["AS"] * 52), "repeated"),
        (lambda: verify("lost"), "line 1"),
        (lambda: rate(0), "8,589,934,591"),
        (lambda: decide_deals(range(5)), "8,589,934,591"),
        (lambda: decide_deals([2**70]), "8,589,934,591"),
        (lambda: decide_deals([1.5]), "integer"),
        (lambda: decide_deals(range(1, 2**33)), "freecell survey"),
        (lambda: decide_deals([1], variant="klondike"), "choose from"),
    ],
)
def test_a_mistake_is_named(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()


def test_threads_get_the_answers_that_one_does():
    positions = [Position.deal(number) for number in range(11900, 12000)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solve, positions)) == list(map(solve, positions))


@pytest.mark.parametrize(
    "endless",
    [
        lambda: [solve(Position.deal(HARD_DEAL, **HARD_RULES)) for _ in itertools.count()],
        lambda: decide_deals([HARD_DEAL] * 1000, **HARD_RULES),
        lambda: decide_deals([HARD_DEAL] * 1000, threads=2, **HARD_RULES),
    ],
)
def test_ctrl_c_stops_a_search_and_harms_no_later_one(endless):
    expected, threads = solve(Position.deal(617)), set(threading.enumerate())
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    ctrl_c = threading.Timer(0.2, signal.pthread_kill, (threading.get_ident(), signal.SIGINT))
    ctrl_c.start()
    with pytest.raises(KeyboardInterrupt):
        endless()
    ctrl_c.join()
    signal.signal(signal.SIGINT, usual)
    assert set(threading.enumerate()) <= threads
    assert solve(Position.deal(617)) == expected


def test_moves_are_judged_without_a_server():
    start = Position.deal(1)
    judged = review(start, "3a 6d 2b 5c 1a")
    assert [each.verdict for each in judged.moves] == ["solvable"] * 3 + ["unsolvable"]
    assert (judged.won, "already holds" in judged.violation) == (False, True)
    losing = find_losing_move(start, ["3a", "6d", "2b", "5c"])
    assert (losing.outcome, losing.index, str(losing.move)) == ("found", 3, "5c")
    verdicts = {str(each.move): each.verdict for each in analyze_moves(play(start, ["3a", "6d", "2b"])).moves}
    assert (verdicts["5c"], verdicts[str(losing.better)]) == ("unsolvable", "solvable")


def test_a_pick_is_the_servers(server_address):
    with freecell.Client(server_address) as client:
        assert pick_deal("a day").number == client.pick_deal("a day").number
        assert pick_deal("a day", min_score=90).score == client.pick_deal("a day", min_score=90).score


def test_any_layout_goes_where_a_number_does():
    columns = Position.deal(617).names().columns
    layout = Position.from_deck(columns[at % 8][at // 8] for at in range(52))
    assert (layout, rate(layout)) == (Position.deal(617), rate(617))
    positions = [layout, Position.deal(11982), Position.deal(11982, free_cells=5), Position.deal(-1)]
    table = pd.DataFrame(decide_deals(iter(positions)))
    assert table.number.tolist() == [0, 1, 2, 3]
    assert table.verdict.tolist() == ["solvable", "unsolvable"] * 2
    assert layout.play("1a").key == layout.play("1b").key != layout.key


def test_house_rules_reach_tables_and_proofs():
    assert decide_deals([217703], numbering="pysolfc")["verdict"].tolist() == ["unsolvable"]
    assert decide_deals([11982], rules=Rules(unlimited_runs=True))["verdict"].tolist() == ["solvable"]
    lost = Position.deal(135, variant="seahaven")
    check = verify(prove(lost, rules=Rules(take_back=True)).certificate)
    assert (check.holds, check.position.key, check.rules) == (
        True,
        lost.key,
        Rules(take_back=True),
    )


def test_without_rules_a_game_is_solved_by_its_variant_s():
    start = Position.deal(1, variant="streets_and_alleys", free_cells=3)
    assert {move.count for move in solve(start).moves} == {1}
    assert {move.count for move in solve(start, rules=Rules(Supermove.STANDARD)).moves} > {1}
